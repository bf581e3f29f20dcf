package io.pinwatch.frame;

import io.pinwatch.wire.Frame;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** A frame as bytes: "PW", the format version, then the zlib-compressed {@link Frame}. */
public final class Frames {
  /** The most that a frame may hold once decompressed. */
  public static final int MAX_BYTES = 16 << 20;

  public static final int MAX_THREADS = 65_536;
  public static final int MAX_JOBS = 4096;

  /** The HTTP header that says how many milliseconds ago the frame was sampled. */
  public static final String AGE_HEADER = "Pinwatch-Age";

  /** The HTTP header of a refusal that holds for old frames alone. */
  public static final String DEFERRED_HEADER = "Pinwatch-Deferred";

  private static final byte VERSION = 1;
  private static final byte[] HEADER = {'P', 'W', VERSION};

  private Frames() {}

  public static byte[] encode(Frame frame) {
    var bytes = new ByteArrayOutputStream();
    bytes.writeBytes(HEADER);
    try (var deflater = new Deflater(Deflater.BEST_SPEED);
        var compressed = new DeflaterOutputStream(bytes, deflater, 4096)) {
      compressed.write(frame.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static Frame decode(byte[] bytes) throws BadFrameException {
    return open(bytes).frame();
  }

  /** Reads a frame, and checks everything that the analysis relies on. */
  public static DecodedFrame open(byte[] bytes) throws BadFrameException {
    if (bytes.length < HEADER.length
        || bytes[0] != HEADER[0]
        || bytes[1] != HEADER[1]
        || bytes[2] == 0) {
      throw new BadFrameException("it does not start as a Pinwatch frame does", false, null);
    }
    try {
      NewerFormatException.check("it", Byte.toUnsignedInt(bytes[2]), VERSION);
    } catch (NewerFormatException e) {
      throw new BadFrameException(String.valueOf(e.getMessage()), false, e);
    }
    var compressed = new ByteArrayInputStream(bytes, HEADER.length, bytes.length - HEADER.length);
    try (var inflater = new Inflater();
        var inflating = new InflaterInputStream(compressed, inflater, 4096)) {
      byte[] plain = inflating.readNBytes(MAX_BYTES + 1);
      if (plain.length > MAX_BYTES) {
        throw new BadFrameException("it holds more than " + (MAX_BYTES >> 20) + " MiB", true, null);
      }
      if (FramePartCounter.isTooLarge(plain)) {
        throw new BadFrameException(
            "it has more than " + FramePartCounter.MOST_PARTS + " parts", true, null);
      }
      return FrameValidator.check(Frame.parseFrom(plain));
    } catch (IOException e) {
      throw new BadFrameException("it is cut short or damaged", false, e);
    } catch (IllegalArgumentException e) {
      throw new BadFrameException(String.valueOf(e.getMessage()), false, e);
    }
  }
}

package io.pinwatch.service.topics;

import io.pinwatch.frame.NewerFormatException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * The header of every record: the format's version, a time, and which part of a message it holds.
 *
 * @param time when the content was sampled or uploaded, in epoch milliseconds
 * @param message tells the parts of one message from those of others; 0 when there is one part
 */
public record Envelope(long time, long message, int part, int parts) {
  static final String HEADER = "pinwatch";
  private static final byte VERSION = 1;
  private static final int WHOLE_BYTES = 1 + Long.BYTES;
  private static final int PART_BYTES = WHOLE_BYTES + Long.BYTES + 2 * Integer.BYTES;

  public Headers toHeaders() {
    var bytes = ByteBuffer.allocate(parts == 1 ? WHOLE_BYTES : PART_BYTES);
    bytes.put(VERSION).putLong(time);
    if (parts > 1) {
      bytes.putLong(message).putInt(part).putInt(parts);
    }
    return new RecordHeaders().add(HEADER, bytes.array());
  }

  /** Throws IllegalArgumentException for a foreign record, or one of a newer format. */
  public static Envelope of(Headers headers) {
    Header header = headers.lastHeader(HEADER);
    if (header == null || header.value() == null || header.value().length < WHOLE_BYTES) {
      throw new IllegalArgumentException("the record was not written by Pinwatch");
    }
    var bytes = ByteBuffer.wrap(header.value());
    NewerFormatException.check("the record", Byte.toUnsignedInt(bytes.get()), VERSION);
    long time = bytes.getLong();
    return bytes.hasRemaining()
        ? new Envelope(time, bytes.getLong(), bytes.getInt(), bytes.getInt())
        : new Envelope(time, 0, 0, 1);
  }
}

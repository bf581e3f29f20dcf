package io.pinwatch.collector.delivery;

import com.google.protobuf.ByteString;
import io.pinwatch.frame.Frames;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Frames that could not be sent yet. When it or its disk is full, the oldest are dropped and
 * counted. A file holds one frame after its {@link ClockReading}, and gets its name once it is
 * whole.
 */
public final class Spool implements Closeable {
  /** An hour of frames of 288 KiB. Most nodes reach {@link #MOST_FRAMES} long before. */
  public static final int DEFAULT_MIB = 1024;

  /** Twelve hours. It bounds the heap, the inodes and the time to catch up. */
  static final int MOST_FRAMES = 12 * 3600;

  private static final long BLOCK_BYTES = 4096;
  private static final long MOST_STAMP_BYTES = 64;
  private static final String SUFFIX = ".frame";

  private final SpoolFolder folder;
  private final Path unfinished;
  private final long mostBytes;
  private final AtomicLong lastNumber;

  /** Each file's size on disk, by the number in its name. */
  private final TreeMap<Long, Long> sizes = new TreeMap<>();

  private long bytes;

  /**
   * Opens the folder, with whatever an earlier collector left in it.
   *
   * @throws IllegalArgumentException if it is in use, or of another format
   */
  public Spool(Path path, long mostBytes) throws IOException {
    this.folder = new SpoolFolder(path);
    this.unfinished = folder.resolve("frame.unfinished");
    this.mostBytes = mostBytes;
    folder.numbers("", SUFFIX).forEach(number -> enter(number, file(number).toFile().length()));
    this.lastNumber = new AtomicLong(sizes.isEmpty() ? 0 : sizes.lastKey());
    if (Files.deleteIfExists(unfinished)) {
      countDropped(1);
    }
    makeRoom(mostBytes, MOST_FRAMES);
  }

  /** Numbers a frame, without keeping it. Any thread may ask. */
  QueuedFrame wrap(byte[] frame, ClockReading sampled) {
    return new QueuedFrame(lastNumber.incrementAndGet(), sampled, ByteString.copyFrom(frame));
  }

  boolean isEmpty() {
    return sizes.isEmpty();
  }

  /** Those of earlier collectors too. Any thread may ask. */
  long dropped() {
    return folder.dropped();
  }

  void countDropped(long frames) {
    folder.countDropped(frames);
  }

  /** Says whether the frame is on the disk now. If not, it is the caller's to count. */
  boolean keep(QueuedFrame queued) {
    if (sizes.containsKey(queued.number())) {
      return true;
    }
    long size = onDisk(MOST_STAMP_BYTES + queued.frame().size());
    if (size > mostBytes) {
      return false;
    }
    makeRoom(mostBytes - size, MOST_FRAMES - 1);
    if (write(queued)) {
      return true;
    }
    // Only as much as this frame needs, since something else may take whatever is freed.
    makeRoom(bytes - size, MOST_FRAMES);
    return write(queued);
  }

  private boolean write(QueuedFrame queued) {
    try {
      var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(unfinished)));
      try (out) {
        out.writeUTF(queued.sampled().boot());
        out.writeLong(queued.sampled().uptime());
        out.writeLong(queued.sampled().wall());
        queued.frame().writeTo(out);
      }
      Files.move(unfinished, file(queued.number()), StandardCopyOption.ATOMIC_MOVE);
      enter(queued.number(), out.size());
      return true;
    } catch (IOException _) {
      boolean _ = unfinished.toFile().delete();
      return false;
    }
  }

  /** Null if there is none. It stays until it is removed. */
  @Nullable QueuedFrame oldest() {
    while (!sizes.isEmpty()) {
      long number = sizes.firstKey();
      try (var in =
          new DataInputStream(new BufferedInputStream(Files.newInputStream(file(number))))) {
        var sampled = new ClockReading(in.readUTF(), in.readLong(), in.readLong());
        // After a power cut the frame may be damaged. The server finds that out by its checksum.
        return new QueuedFrame(
            number, sampled, ByteString.copyFrom(in.readNBytes(Frames.MAX_BYTES)));
      } catch (IOException _) {
        dropOldest();
      }
    }
    return null;
  }

  /** Does nothing if the frame is not kept. */
  void remove(long number) {
    Long size = sizes.remove(number);
    if (size != null) {
      bytes -= size;
      // A file that stays behind is sent again after a restart, which changes no total.
      boolean _ = file(number).toFile().delete();
    }
  }

  private void makeRoom(long bytesToStay, int framesToStay) {
    while (!sizes.isEmpty() && (bytes > bytesToStay || sizes.size() > framesToStay)) {
      dropOldest();
    }
  }

  /** Counted first, so that a kill in between hides no loss. */
  private void dropOldest() {
    countDropped(1);
    remove(sizes.firstKey());
  }

  private void enter(long number, long length) {
    sizes.put(number, onDisk(length));
    bytes += onDisk(length);
  }

  private static long onDisk(long length) {
    return Math.ceilDiv(length, BLOCK_BYTES) * BLOCK_BYTES;
  }

  private Path file(long number) {
    return folder.resolve(number + SUFFIX);
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }
}

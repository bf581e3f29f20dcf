package io.pinwatch.collector.linux;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads kernel files into one buffer, through descriptors that stay open while the budget lasts.
 */
public final class ProcReader {
  public static final int CLOSED = -1;

  // Each open descriptor holds a page of kernel memory.
  private static final int MOST_DESCRIPTORS = 8192;
  private static final int RLIMIT_NOFILE = 7;
  private static final int LARGEST_FILE = 4 << 20;

  private final Libc libc = new Libc();
  private final Fields fields = new Fields();
  private ByteBuffer buffer = Libc.buffer(8192);
  private long address = Libc.address(buffer);
  private byte[] bytes = new byte[buffer.capacity()];
  private int spare;

  public ProcReader() {
    ByteBuffer limit = Libc.buffer(2 * Long.BYTES);
    libc.call("getrlimit", RLIMIT_NOFILE, Libc.address(limit));
    spare = (int) Math.min(MOST_DESCRIPTORS, limit.getLong(0) / 2);
  }

  /** A descriptor to keep, or {@link #CLOSED} if the file is gone or the budget is spent. */
  public int keep(String file) {
    int descriptor = spare > 0 ? libc.open(file) : CLOSED;
    spare -= descriptor == CLOSED ? 0 : 1;
    return descriptor;
  }

  /** Closes a kept descriptor, and returns {@link #CLOSED}. */
  public int release(int descriptor) {
    if (descriptor != CLOSED) {
      libc.close(descriptor);
      spare++;
    }
    return CLOSED;
  }

  /** The file's content until the next read; null if its thread has ended. */
  public @Nullable Fields read(int descriptor) {
    int length = libc.readFromStart(descriptor, address, bytes.length);
    while (length == bytes.length && length < LARGEST_FILE) {
      bytes = new byte[2 * length];
      buffer = Libc.buffer(bytes.length);
      address = Libc.address(buffer);
      length = libc.readFromStart(descriptor, address, bytes.length);
    }
    if (length <= 0) {
      return null;
    }
    buffer.get(0, bytes, 0, length);
    return fields.over(bytes, length);
  }

  public @Nullable Fields readOnce(String file) {
    int descriptor = libc.open(file);
    if (descriptor == CLOSED) {
      return null;
    }
    Fields content = read(descriptor);
    libc.close(descriptor);
    return content;
  }
}

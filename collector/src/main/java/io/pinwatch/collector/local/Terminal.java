package io.pinwatch.collector.local;

import io.pinwatch.collector.linux.Libc;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The terminal behind a standard stream. */
public record Terminal(int columns, int rows) {
  public static final int IN = 0;
  public static final int OUT = 1;
  public static final int ERR = 2;
  private static final int GET_WINDOW_SIZE = 0x5413;

  /** Null if the stream goes to a file or a pipe. */
  public static @Nullable Terminal on(int stream) {
    ByteBuffer size = Libc.buffer(8);
    if ((int) new Libc().call("ioctl", stream, GET_WINDOW_SIZE, Libc.address(size)) != 0) {
      return null;
    }
    return size.getShort(2) > 0
        ? new Terminal(size.getShort(2), size.getShort(0))
        : new Terminal(80, 24);
  }

  /** Whether this process's group gets the signals of its terminal's keys. */
  public static boolean isInForeground() {
    var libc = new Libc();
    int terminal = libc.open("/dev/tty");
    boolean foreground =
        terminal >= 0 && (int) libc.call("tcgetpgrp", terminal) == (int) libc.call("getpgrp");
    libc.close(terminal);
    return foreground;
  }
}

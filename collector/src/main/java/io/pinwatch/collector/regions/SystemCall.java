package io.pinwatch.collector.regions;

import io.pinwatch.collector.linux.Libc;
import java.io.IOException;
import java.util.Locale;

/** The C library's calls for sockets and shared memory, for any thread. */
enum SystemCall {
  SOCKET,
  BIND,
  LISTEN,
  ACCEPT4,
  GETSOCKOPT,
  SENDMSG,
  SHUTDOWN,
  MEMFD_CREATE,
  FTRUNCATE,
  FCNTL,
  PREAD,
  CLOSE;

  private static final ThreadLocal<Libc> LIBC = ThreadLocal.withInitial(Libc::new);

  int call(long... arguments) {
    return (int) LIBC.get().call(function(), arguments);
  }

  int orThrow(long... arguments) throws IOException {
    int result = call(arguments);
    if (result < 0) {
      Libc libc = LIBC.get();
      throw new IOException(function() + ": " + libc.describe(libc.errno()));
    }
    return result;
  }

  private String function() {
    return name().toLowerCase(Locale.ROOT);
  }
}

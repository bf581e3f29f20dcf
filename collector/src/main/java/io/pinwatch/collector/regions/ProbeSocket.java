package io.pinwatch.collector.regions;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Hands a table to each probe that connects. Nothing is ever read from a connection: the kernel
 * tells who called.
 */
final class ProbeSocket implements AutoCloseable {
  private static final short AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final int SOCK_CLOEXEC = 0x80000;
  private static final int SOL_SOCKET = 1;
  private static final int SO_PEERCRED = System.getProperty("os.arch").startsWith("ppc") ? 21 : 17;
  private static final int SCM_RIGHTS = 1;
  private static final int DONTWAIT_AND_NOSIGNAL = 0x40 | 0x4000;
  private static final int SHUT_RDWR = 2;
  private static final int LONGEST_PATH = 107;
  private static final int MOST_TABLES = 512;

  /** Between two callers, so that a flood of them costs little CPU time. */
  private static final Duration PAUSE = Duration.ofMillis(1);

  private final Path path;
  private final int listener;
  private final Queue<ProbedProcess> arrivals = new ArrayDeque<>();
  private final Thread thread;
  private int kept;
  private volatile boolean closed;

  ProbeSocket(Path path) throws IOException {
    if (path.toString().getBytes(UTF_8).length > LONGEST_PATH) {
      throw new IOException(path + " is too long for a socket, which allows " + LONGEST_PATH);
    }
    this.path = path;
    listener = SystemCall.SOCKET.orThrow(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment address = arena.allocate(Short.BYTES + LONGEST_PATH + 1, Short.BYTES);
      address.set(JAVA_SHORT, 0, AF_UNIX);
      address.setString(Short.BYTES, path.toString());
      Files.deleteIfExists(path);
      SystemCall.BIND.orThrow(listener, address.address(), address.byteSize());
      SystemCall.LISTEN.orThrow(listener, MOST_TABLES);
      // The folder's permissions decide who may call.
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
    } catch (IOException e) {
      SystemCall.CLOSE.call(listener);
      throw e;
    }
    thread = Thread.ofPlatform().daemon().name("probe-socket").start(this::serve);
  }

  /** The next process that has got a table. It is the caller's, who must release it. */
  synchronized @Nullable ProbedProcess poll() {
    return arrivals.poll();
  }

  synchronized void release(ProbedProcess process) {
    process.close();
    kept--;
  }

  private void serve() {
    while (!closed) {
      long connection = SystemCall.ACCEPT4.call(listener, 0, 0, SOCK_CLOEXEC);
      if (connection >= 0) {
        answer(connection);
        SystemCall.CLOSE.call(connection);
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  private void answer(long connection) {
    try (Arena arena = Arena.ofConfined()) {
      // The caller waits for its table, so it cannot end before it is identified.
      ProbeClient task = ProbeClient.of(callerOf(connection, arena));
      if (task != null) {
        admit(task, connection, arena);
      }
    } catch (IOException _) {
      // Out of descriptors or memory: this probe gets no table, and stays off.
    }
  }

  /** Under the lock, or a process could get its table and end before it is among the arrivals. */
  private synchronized void admit(ProbeClient task, long connection, Arena arena)
      throws IOException {
    if (kept >= MOST_TABLES) {
      return;
    }
    var table = new SharedTable();
    if (send(connection, table.descriptor(), arena)) {
      kept++;
      arrivals.add(new ProbedProcess(task, table));
    } else {
      table.close();
    }
  }

  private static int callerOf(long connection, Arena arena) throws IOException {
    MemorySegment credentials = arena.allocate(JAVA_INT, 3);
    MemorySegment length = arena.allocateFrom(JAVA_INT, (int) credentials.byteSize());
    SystemCall.GETSOCKOPT.orThrow(
        connection, SOL_SOCKET, SO_PEERCRED, credentials.address(), length.address());
    return credentials.get(JAVA_INT, 0);
  }

  private static boolean send(long connection, int descriptor, Arena arena) {
    MemorySegment iovec = arena.allocateFrom(JAVA_LONG, arena.allocate(1).address(), 1);
    MemorySegment cmsghdr = arena.allocate(JAVA_LONG, 3);
    cmsghdr.set(JAVA_LONG, 0, 20);
    cmsghdr.set(JAVA_INT, 8, SOL_SOCKET);
    cmsghdr.set(JAVA_INT, 12, SCM_RIGHTS);
    cmsghdr.set(JAVA_INT, 16, descriptor);
    MemorySegment msghdr =
        arena.allocateFrom(
            JAVA_LONG, 0, 0, iovec.address(), 1, cmsghdr.address(), cmsghdr.byteSize(), 0);
    return SystemCall.SENDMSG.call(connection, msghdr.address(), DONTWAIT_AND_NOSIGNAL) == 1;
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    SystemCall.SHUTDOWN.call(listener, SHUT_RDWR);
    try {
      thread.join();
      SystemCall.CLOSE.call(listener);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    arrivals.forEach(this::release);
    try {
      Files.deleteIfExists(path);
    } catch (IOException _) {
      // A socket that nobody listens on turns probes away just as well.
    }
  }
}

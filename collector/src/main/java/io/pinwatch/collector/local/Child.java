package io.pinwatch.collector.local;

import com.google.protobuf.ByteString;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.linux.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/**
 * A command, started as a shell would start it. ProcessBuilder would close the descriptors that MPI
 * launchers hand down, and reap the command before its last counters could be read.
 */
final class Child {
  private static final int SET_SIGNAL_DEFAULTS_AND_MASK = 0x04 | 0x08;
  private static final int BY_PID = 1;
  private static final int EXITED = 4;
  private static final int LEAVE_ZOMBIE = 0x1000000;
  private static final int CHILD_EXITED = 1;
  // Room for glibc's and musl's posix_spawnattr_t, posix_spawn_file_actions_t, sigset_t and
  // siginfo_t.
  private static final int STRUCT_BYTES = 512;

  private final int pid;
  private volatile boolean reaped;

  private Child(int pid) {
    this.pid = pid;
  }

  static Child start(Invocation command) {
    var libc = new Libc();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pid = arena.allocate(ValueLayout.JAVA_INT);
      long attributes = attributes(libc, arena);
      long actions = closingOwnFiles(libc, arena);
      long environment = strings(command.environment(), arena).address();
      List<ByteString> words = command.words();
      int error = Libc.ENOEXEC;
      for (int attempt = 0; attempt < 2 && error == Libc.ENOEXEC; attempt++) {
        MemorySegment arguments = strings(words, arena);
        error =
            (int)
                libc.call(
                    "posix_spawnp",
                    pid.address(),
                    arguments.get(ValueLayout.JAVA_LONG, 0),
                    actions,
                    attributes,
                    arguments.address(),
                    environment);
        // A script without a first line of "#!" is the shell's to run.
        words =
            Stream.concat(
                    Stream.of("/bin/sh", "-c", "exec \"$@\"", "sh").map(ByteString::copyFromUtf8),
                    words.stream())
                .toList();
      }
      if (error != 0) {
        boolean notOnPath = error == Libc.ENOENT && !command.program().contains("/");
        throw new CannotStartException(
            command.program() + ": " + (notOnPath ? "command not found" : libc.describe(error)),
            error == Libc.ENOENT ? 127 : 126);
      }
      return new Child(pid.get(ValueLayout.JAVA_INT, 0));
    }
  }

  /** Opens when the command has ended. It then stays a zombie, whose totals can still be read. */
  CountDownLatch whenEnded() {
    var ended = new CountDownLatch(1);
    Thread.ofPlatform()
        .name("child")
        .daemon()
        .start(
            () -> {
              waitForEnd(LEAVE_ZOMBIE);
              ended.countDown();
            });
    return ended;
  }

  void signal(int number) {
    if (!reaped) {
      new Libc().call("kill", pid, number);
    }
  }

  /**
   * Waits for its exit status, as a shell gives it: 128 plus the number of a signal that ended it.
   */
  int reap() {
    waitForEnd(LEAVE_ZOMBIE);
    reaped = true;
    ByteBuffer info = waitForEnd(0);
    return info.getInt(24) + (info.getInt(8) == CHILD_EXITED ? 0 : 128);
  }

  private ByteBuffer waitForEnd(int options) {
    var libc = new Libc();
    ByteBuffer info = Libc.buffer(STRUCT_BYTES);
    boolean interrupted;
    do {
      interrupted =
          (int) libc.call("waitid", BY_PID, pid, Libc.address(info), EXITED | options) != 0
              && libc.errno() == Libc.EINTR;
    } while (interrupted);
    return info;
  }

  private static long attributes(Libc libc, Arena arena) {
    long attributes = arena.allocate(STRUCT_BYTES, Long.BYTES).address();
    MemorySegment signals = arena.allocate(STRUCT_BYTES, Long.BYTES);
    libc.call("posix_spawnattr_init", attributes);
    libc.call("posix_spawnattr_setflags", attributes, SET_SIGNAL_DEFAULTS_AND_MASK);
    signals.set(ValueLayout.JAVA_LONG, 0, Signals.defaults(libc));
    libc.call("posix_spawnattr_setsigdefault", attributes, signals.address());
    signals.set(ValueLayout.JAVA_LONG, 0, Signals.blocked());
    libc.call("posix_spawnattr_setsigmask", attributes, signals.address());
    return attributes;
  }

  /**
   * The JVM opens its jars without close-on-exec. The launcher lists the descriptors that it had.
   */
  private static long closingOwnFiles(Libc libc, Arena arena) {
    long actions = arena.allocate(STRUCT_BYTES, Long.BYTES).address();
    libc.call("posix_spawn_file_actions_init", actions);
    List<String> inherited =
        List.of(System.getProperty("pinwatch.descriptors", "0 1 2").split(" ", -1));
    for (String descriptor : Host.list(Path.of("/proc/self/fd"))) {
      if (!inherited.contains(descriptor)) {
        libc.call("posix_spawn_file_actions_addclose", actions, Host.number(descriptor));
      }
    }
    return actions;
  }

  private static MemorySegment strings(List<ByteString> strings, Arena arena) {
    MemorySegment pointers = arena.allocate(ValueLayout.JAVA_LONG, strings.size() + 1L);
    for (int i = 0; i < strings.size(); i++) {
      MemorySegment string = arena.allocate(strings.get(i).size() + 1L);
      strings.get(i).copyTo(string.asByteBuffer());
      pointers.setAtIndex(ValueLayout.JAVA_LONG, i, string.address());
    }
    return pointers;
  }
}

package io.pinwatch.collector.local;

import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.linux.Libc;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;

/** Keeps Pinwatch out of the way of signals that are meant for its command. */
public final class Signals {
  /** What the launcher's {@code trap -p} printed: the JVM has replaced those handlers since. */
  private static final String IGNORED_AT_START = System.getProperty("pinwatch.traps", "");

  private static final int DEFAULT = 0;
  private static final int IGNORE = 1;

  /** With their numbers on x86-64 and aarch64. */
  private enum Signal {
    HUP(1),
    INT(2),
    QUIT(3),
    USR1(10),
    USR2(12),
    PIPE(13),
    ALRM(14),
    TERM(15),
    CHLD(17),
    URG(23),
    XFSZ(25);

    final int number;

    Signal(int number) {
      this.number = number;
    }

    boolean wasIgnored() {
      return IGNORED_AT_START.contains("'' SIG" + name());
    }
  }

  private static final List<Signal> STOPPING = List.of(Signal.INT, Signal.TERM, Signal.HUP);

  /** What schedulers send to warn a job, or to have it write a checkpoint. */
  private static final List<Signal> WARNING =
      List.of(Signal.USR1, Signal.USR2, Signal.ALRM, Signal.URG);

  private Signals() {}

  /** Runs the action in place of the JVM's shutdown. */
  public static void onStop(Runnable action) {
    STOPPING.forEach(signal -> handle(signal, action));
  }

  /** Hands signals on by number, but not Ctrl-C, which the terminal sends to the command too. */
  static void forward(IntConsumer toCommand, Runnable onStop) {
    WARNING.forEach(signal -> handle(signal, () -> toCommand.accept(signal.number)));
    for (Signal signal : STOPPING) {
      handle(
          signal,
          () -> {
            onStop.run();
            if (signal != Signal.INT || !Terminal.isInForeground()) {
              toCommand.accept(signal.number);
            }
          });
    }
  }

  /**
   * The bits of the signals that a command must start with at their defaults; it ignores the rest.
   */
  static long defaults(Libc libc) {
    long ignored = ownMask("SigIgn");
    // While it is ignored, the kernel throws the command's exit status away.
    libc.call("signal", Signal.CHLD.number, DEFAULT);
    for (Signal signal : List.of(Signal.QUIT, Signal.PIPE, Signal.XFSZ)) {
      // This also keeps Ctrl-\ from printing the JVM's threads into the command's output.
      libc.call("signal", signal.number, IGNORE);
      long bit = 1L << (signal.number - 1);
      ignored = signal.wasIgnored() ? ignored | bit : ignored & ~bit;
    }
    return ~ignored;
  }

  /** The JVM leaves its first thread, and so the mask that it started with, alone. */
  static long blocked() {
    return ownMask("SigBlk");
  }

  /**
   * Java's only way to handle a signal draws a warning that cannot be suppressed, unless reflected.
   */
  private static void handle(Signal signal, Runnable action) {
    if (signal.wasIgnored()) {
      return;
    }
    InvocationHandler calling =
        (_, _, _) -> {
          action.run();
          return null;
        };
    try {
      Class<?> type = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      type.getMethod("handle", type, handler)
          .invoke(
              null,
              type.getConstructor(String.class).newInstance(signal.name()),
              Proxy.newProxyInstance(
                  Signals.class.getClassLoader(), new Class<?>[] {handler}, calling));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this Java runtime lacks the module jdk.unsupported", e);
    }
  }

  private static long ownMask(String field) {
    String status = Objects.requireNonNull(Host.text(Path.of("/proc/self/status")));
    int at = status.indexOf("\n" + field + ":\t") + field.length() + 3;
    return Long.parseUnsignedLong(status, at, at + 16, 16);
  }
}

package io.pinwatch.collector.trace;

import io.pinwatch.collector.linux.Libc;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings that decide whether this process may open perf events. They tell the cause of a
 * refusal, which the error number alone does not.
 *
 * @param paranoid the sysctl; null if the kernel has no perf events
 * @param capabilities the effective ones; none in a user namespace, where they do not count
 * @param filtered whether a seccomp filter is in force
 */
record PerfRights(@Nullable Integer paranoid, long capabilities, boolean filtered) {
  static final long SYS_ADMIN = 1L << 21;
  static final long PERFMON = 1L << 38;
  static final int ENOSYS = 38;

  private static final Pattern CAPABILITIES = Pattern.compile("\nCapEff:\\s*(\\p{XDigit}{1,16})");

  /** Reads the settings through a function that gives the text of a file under /proc. */
  static PerfRights read(Function<String, @Nullable String> proc) {
    String paranoid = proc.apply("sys/kernel/perf_event_paranoid");
    String status = Objects.requireNonNullElse(proc.apply("self/status"), "");
    String users = proc.apply("self/uid_map");
    Matcher capabilities = CAPABILITIES.matcher(status);
    boolean capable = (users == null || users.endsWith(" 4294967295")) && capabilities.find();
    return new PerfRights(
        paranoid == null ? null : Integer.valueOf(paranoid),
        capable ? Long.parseUnsignedLong(capabilities.group(1), 16) : 0,
        status.contains("\nSeccomp:\t2"));
  }

  /** The cause and the remedy of a failed {@code perf_event_open} for the given thread. */
  String explain(int error, String errorText, int tid) {
    if (error == ENOSYS && paranoid == null) {
      return "this kernel has no perf events; it needs CONFIG_PERF_EVENTS";
    }
    // The kernel's own checks give EACCES. Filters give EPERM, or pretend that the call is unknown.
    if (filtered && (error == Libc.EPERM || error == ENOSYS)) {
      return "a seccomp filter refuses perf_event_open; allow that call in the seccomp profile of the container or service";
    }
    if (paranoid == null || (error != Libc.EACCES && error != Libc.EPERM)) {
      return "perf_event_open failed: " + errorText;
    }
    boolean monitors = (capabilities & (SYS_ADMIN | PERFMON)) != 0;
    boolean wholePu = tid == PerfEvent.ALL_THREADS;
    if (paranoid > 2 && (capabilities & SYS_ADMIN) == 0) {
      return "the sysctl kernel.perf_event_paranoid is "
          + paranoid
          + ", at which Debian's and Ubuntu's kernels refuse perf events without CAP_SYS_ADMIN; set it to 2"
          + (wholePu && !monitors ? " and give Pinwatch CAP_PERFMON" : "");
    }
    if (wholePu && !monitors && paranoid > 0) {
      return "perf events for a whole node need CAP_PERFMON, or the sysctl kernel.perf_event_paranoid at 0";
    }
    if (tid > 0 && !monitors) {
      return "perf events for another user's process, or a privileged one, need CAP_PERFMON";
    }
    return "a security module refuses perf_event_open; allow it in the SELinux policy or AppArmor profile";
  }
}

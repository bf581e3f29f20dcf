package io.pinwatch.collector.execution;

import io.pinwatch.collector.linux.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells why a thread sleeps, by the kernel function in which it does: see {@code
 * wait-channels.txt}. These files can wait for a process that hangs in exec.
 */
final class WaitChannels {
  /** Sockets, terminals and some others share this function. */
  private static final String SHARED = "wait_woken";

  private static final Map<Pattern, SleepReason> RULES = rules();

  /** A kernel has only some hundreds of functions that sleep. */
  private static final Map<String, Optional<SleepReason>> SEEN = new ConcurrentHashMap<>();

  private WaitChannels() {}

  static @Nullable SleepReason[] read(Path proc, int[] pidsAndTids) {
    @Nullable SleepReason[] reasons = new SleepReason[pidsAndTids.length / 2];
    for (int i = 0; i < reasons.length; i++) {
      reasons[i] = read(proc.resolve(pidsAndTids[2 * i] + "/task/" + pidsAndTids[2 * i + 1]));
    }
    return reasons;
  }

  /** Null if the thread runs or has ended, or the kernel does not tell. */
  static @Nullable SleepReason read(Path thread) {
    String channel = Host.text(thread.resolve("wchan"));
    if (channel == null || channel.equals("0") || channel.isEmpty()) {
      return null;
    }
    if (channel.equals(SHARED)) {
      return waitsForSocket(thread) ? SleepReason.NETWORK : SleepReason.OTHER;
    }
    Optional<SleepReason> listed = SEEN.computeIfAbsent(channel, WaitChannels::lookUp);
    if (listed.isPresent()) {
      return listed.get();
    }
    String stat = Objects.requireNonNullElse(Host.text(thread.resolve("stat")), "");
    return stat.startsWith(") D", stat.lastIndexOf(')')) ? SleepReason.DISK : SleepReason.OTHER;
  }

  private static Optional<SleepReason> lookUp(String channel) {
    // The compiler adds suffixes such as .constprop.0.
    String function = channel.split("\\.", 2)[0];
    for (Map.Entry<Pattern, SleepReason> rule : RULES.entrySet()) {
      if (rule.getKey().matcher(function).matches()) {
        return Optional.of(rule.getValue());
      }
    }
    return Optional.empty();
  }

  /** The calls that sleep in the shared function all have a descriptor as their first argument. */
  private static boolean waitsForSocket(Path thread) {
    String[] call =
        Objects.requireNonNullElse(Host.text(thread.resolve("syscall")), "").split(" ", 3);
    try {
      return call.length == 3
          && Files.readSymbolicLink(thread.resolve("fd/" + Long.decode(call[1])))
              .toString()
              .startsWith("socket:");
    } catch (IOException | NumberFormatException _) {
      return false;
    }
  }

  private static Map<Pattern, SleepReason> rules() {
    var rules = new LinkedHashMap<Pattern, SleepReason>();
    for (String[] row : DataFile.rows("wait-channels.txt")) {
      rules.put(Pattern.compile(row[0]), DataFile.constant(SleepReason.class, row[1]));
    }
    return rules;
  }
}

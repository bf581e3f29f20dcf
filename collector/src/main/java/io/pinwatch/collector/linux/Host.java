package io.pinwatch.collector.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.topology.PuSet;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The machine that is sampled. Tests hand in a fixture's folder, clock and masks.
 *
 * @param root holds {@code proc}, {@code sys} and {@code var/log/pods}
 * @param clock nanoseconds since boot, the clock of the kernel's start times
 * @param masks a thread's affinity mask by its id; null if it has ended
 */
public record Host(Path root, LongSupplier clock, IntFunction<@Nullable PuSet> masks) {

  /** This machine, for use by one thread at a time. */
  public static Host local() {
    var libc = new Libc();
    return new Host(
        Path.of("/"), () -> libc.nanos(Libc.CLOCK_BOOTTIME), new AffinityReader(libc)::of);
  }

  public int ownPid() {
    String stat = Objects.requireNonNullElse(text(proc().resolve("self/stat")), "");
    return number(stat.split(" ", 2)[0]);
  }

  public String name() {
    return Objects.requireNonNullElse(text(proc().resolve("sys/kernel/hostname")), "localhost");
  }

  public String bootId() {
    return Objects.requireNonNullElse(text(proc().resolve("sys/kernel/random/boot_id")), "unknown");
  }

  public Path proc() {
    return root.resolve("proc");
  }

  /**
   * A small file of the kernel's, or null if it cannot be read: no data is not a failure. It is
   * trimmed of NULs too, with which some kernels end their sysfs files.
   */
  public static @Nullable String text(Path file) {
    try (var in = new FileInputStream(file.toFile())) {
      return new String(in.readAllBytes(), UTF_8).trim();
    } catch (IOException _) {
      return null;
    }
  }

  /** The names in a folder; none if it cannot be read. */
  public static List<String> list(Path folder) {
    String[] names = folder.toFile().list();
    return names == null ? List.of() : Arrays.asList(names);
  }

  /** A name that is a number, such as a pid; else -1. */
  public static int number(@Nullable String text) {
    if (text == null || text.isEmpty() || text.length() > 9) {
      return -1;
    }
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return -1;
      }
    }
    return Integer.parseInt(text);
  }
}

package io.pinwatch.bench.measure;

import io.pinwatch.collector.linux.Libc;
import io.pinwatch.system.Program;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the kernel says that a process uses. */
public record Meter(ProcessHandle process) {
  public static Meter of(Program program) {
    return new Meter(program.process().toHandle());
  }

  /** The CPU time since a moment. */
  public record Lap(Meter meter, double cpuSeconds, long nanoTime) {
    public double cores() {
      return (meter.cpuSeconds() - cpuSeconds) / ((System.nanoTime() - nanoTime) / 1e9);
    }
  }

  public Lap lap() {
    return new Lap(this, cpuSeconds(), System.nanoTime());
  }

  /** From the process's CPU clock, which is exact and counts the threads that have ended. */
  public double cpuSeconds() {
    var libc = new Libc();
    ByteBuffer clock = Libc.buffer(Integer.BYTES);
    if ((int) libc.call("clock_getcpuclockid", process.pid(), Libc.address(clock)) != 0) {
      throw new IllegalStateException("process " + process.pid() + " has ended");
    }
    return libc.nanos(clock.getInt(0)) / 1e9;
  }

  /** Of the living threads only. Threads whose names differ in digits count as one. */
  public Map<String, Double> cpuSecondsByThread() throws IOException {
    var seconds = new TreeMap<String, Double>();
    for (Path task : list("task")) {
      try {
        String nanos = Files.readString(task.resolve("schedstat")).split(" ", 2)[0];
        String name = Files.readString(task.resolve("comm")).strip().replaceAll("[-#]?\\d+$", "");
        seconds.merge(name, Long.parseLong(nanos) / 1e9, Double::sum);
      } catch (IOException _) {
        // The thread has just ended.
      }
    }
    return seconds;
  }

  public double residentMib() throws IOException {
    return mib("VmRSS:");
  }

  public double peakResidentMib() throws IOException {
    return mib("VmHWM:");
  }

  public int descriptors() throws IOException {
    return list("fd").size();
  }

  private double mib(String field) throws IOException {
    String line =
        Files.readAllLines(file("status")).stream()
            .filter(each -> each.startsWith(field))
            .findFirst()
            .orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
  }

  private List<Path> list(String folder) throws IOException {
    try (var entries = Files.list(file(folder))) {
      return entries.toList();
    }
  }

  private Path file(String name) {
    return Path.of("/proc", Long.toString(process.pid()), name);
  }
}

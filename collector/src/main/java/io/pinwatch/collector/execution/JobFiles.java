package io.pinwatch.collector.execution;

import io.pinwatch.collector.linux.Libc;
import io.pinwatch.collector.trace.CodeMapping;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Reads, off the sampling thread, what one job can make hang: its maps, files and sleeps. Past its
 * limits on files, symbols and CPU time, a job's further files are known by their names alone.
 */
public final class JobFiles {
  private static final int MOST_FILES = 4096;
  private static final int LONGEST_PATH = 512;
  private static final int MOST_RANGES = 65_536;

  // Reading symbols may take this much CPU time, and a hundredth of the job's time.
  private static final long FIRST_CPU = Duration.ofSeconds(3).toNanos();

  private static final ThreadLocal<Libc> LIBC = ThreadLocal.withInitial(Libc::new);

  final BackgroundReads reads;

  private final Path proc;
  private final SymbolCache cache;
  private final Map<String, CodeFile> files = new HashMap<>();
  private final Map<@Nullable CodeRule, CodeFile> byNameAlone = new HashMap<>();

  // Only the reads use these, one after the other.
  private final long started = System.nanoTime();
  private long cpu;
  private int ranges;

  JobFiles(Path proc, SymbolCache cache, BackgroundReads reads) {
    this.proc = proc;
    this.cache = cache;
    this.reads = reads;
  }

  /** Why each thread sleeps; null for one that does not. Pids and tids stand in pairs. */
  public @Nullable Future<@Nullable SleepReason[]> readSleeps(int[] threads) {
    return reads.submit(() -> WaitChannels.read(proc, threads));
  }

  /** The result is empty if the process has ended, or may not be read. */
  @Nullable Future<AddressSpace> readMaps(int pid) {
    return reads.submit(
        () -> {
          var space = new AddressSpace();
          MapsFile.read(
              proc.resolve(pid + "/maps"), mapping -> space.map(mapping, fileOf(mapping)));
          return space;
        });
  }

  /** The mapping's file; null for code that was generated at run time. */
  synchronized @Nullable CodeFile fileOf(CodeMapping mapping) {
    String path = mapping.path();
    if (mapping.inode() == 0 && !path.equals("[vdso]")) {
      return null;
    }
    String key = mapping.inode() + path;
    CodeFile file = files.get(key);
    if (file == null && files.size() < MOST_FILES && path.length() <= LONGEST_PATH) {
      file = new CodeFile(path, mapping.inode());
      files.put(key, file);
    }
    return file != null ? file : byNameAlone.computeIfAbsent(CodeFile.ruleOf(path), CodeFile::new);
  }

  /** The file's symbols. If they are not there yet, it has them read and returns null. */
  @Nullable FileSymbols symbols(CodeFile file, int pid) {
    if (file.symbols == null && file.reading == null) {
      file.reading = reads.submit(() -> readSymbols(file, pid));
    } else if (file.reading != null && file.reading.isDone()) {
      file.symbols = file.reading.resultNow();
      file.reading = null;
    }
    return file.symbols;
  }

  private FileSymbols readSymbols(CodeFile file, int pid) {
    if (ranges > MOST_RANGES || cpu > FIRST_CPU + (System.nanoTime() - started) / 100) {
      return FileSymbols.NONE;
    }
    Libc libc = LIBC.get();
    long before = libc.nanos(Libc.CLOCK_THREAD_CPU);
    FileSymbols symbols =
        Objects.requireNonNullElse(cache.read(libc, pid, file.path, file.inode), FileSymbols.NONE);
    cpu += libc.nanos(Libc.CLOCK_THREAD_CPU) - before;
    ranges += symbols.size();
    return symbols;
  }
}

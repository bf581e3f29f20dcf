package io.pinwatch.collector.execution;

import io.pinwatch.collector.trace.CodeMapping;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads, off the sampling thread, what one job can make hang: its maps, files and sleeps. */
public final class JobFiles {
  private static final int MOST_FILES = 2048;

  final BackgroundReads reads;

  private final Path proc;
  private final SymbolCache cache;
  private final Map<String, CodeFile> files = new HashMap<>();

  JobFiles(Path proc, SymbolCache cache, BackgroundReads reads) {
    this.proc = proc;
    this.cache = cache;
    this.reads = reads;
  }

  /** Why each thread sleeps; null for one that does not. Pids and tids stand in pairs. */
  public @Nullable Future<@Nullable SleepReason[]> readSleeps(int[] threads) {
    return reads.submit(() -> WaitChannels.read(proc, threads));
  }

  @Nullable Future<List<CodeMapping>> readMaps(int pid) {
    return reads.submit(() -> MapsFile.read(proc.resolve(pid + "/maps")));
  }

  /** The mapping's file; null for code that was generated at run time. */
  @Nullable CodeFile fileOf(CodeMapping mapping) {
    if (mapping.inode() == 0 && !mapping.path().equals("[vdso]")) {
      return null;
    }
    CodeFile file = files.get(mapping.path());
    if (file == null || file.inode != mapping.inode()) {
      if (files.size() >= MOST_FILES) {
        files.clear();
      }
      file = new CodeFile(mapping.path(), mapping.inode());
      files.put(file.path, file);
    }
    return file;
  }

  /** The file's symbols. If they are not there yet, it has them read and returns null. */
  @Nullable FileSymbols symbols(CodeFile file, int pid) {
    if (file.symbols == null && file.reading == null) {
      file.reading =
          reads.submit(
              () ->
                  Objects.requireNonNullElse(
                      cache.read(pid, file.path, file.inode), FileSymbols.NONE));
    } else if (file.reading != null && file.reading.isDone()) {
      file.symbols = file.reading.resultNow();
      file.reading = null;
    }
    return file.symbols;
  }
}

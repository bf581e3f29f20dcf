package io.pinwatch.collector.execution;

import java.nio.file.Path;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** What the {@link JobFiles} of a node share: their threads, and the symbols already read. */
public final class NodeFiles implements AutoCloseable {
  private static final int THREADS = 16;

  private final Path proc;
  private final SymbolCache cache;
  private final Map<Object, JobFiles> jobs = new WeakHashMap<>();

  // Each thread costs memory, so there is only one until a read hangs.
  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          1,
          1,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().name("job-files").daemon().factory());

  public NodeFiles(Path proc) {
    this.proc = proc;
    this.cache = new SymbolCache(proc);
    pool.setMaximumPoolSize(THREADS);
  }

  /** The job's files, which are kept for as long as the object that stands for the job. */
  public JobFiles of(Object job) {
    return jobs.computeIfAbsent(job, _ -> new JobFiles(proc, cache, new BackgroundReads(pool)));
  }

  /** Keeps one thread more than are still busy with reads of earlier frames. */
  public void beginFrame() {
    pool.setCorePoolSize(Math.min(THREADS, pool.getActiveCount() + 1));
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}

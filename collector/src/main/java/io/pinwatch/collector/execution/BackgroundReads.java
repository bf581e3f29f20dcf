package io.pinwatch.collector.execution;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs one job's reads that can hang, one after the other, on a pool that all jobs share. A job
 * that hangs them holds one thread of the pool, and no more.
 */
final class BackgroundReads {
  private static final int MOST_WAITING = 4096;
  private static final long HANGS_AFTER = Duration.ofSeconds(5).toNanos();

  private final Executor pool;
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private boolean running;

  /** When the current read began, or the job began to wait for a thread. */
  private long since;

  BackgroundReads(Executor pool) {
    this.pool = pool;
  }

  /** The result may never come. Null if too many reads wait already. */
  synchronized <T> @Nullable Future<T> submit(Callable<T> read) {
    if (waiting.size() >= MOST_WAITING) {
      return null;
    }
    var task = new FutureTask<>(read);
    waiting.add(task);
    if (!running) {
      running = true;
      since = System.nanoTime();
      pool.execute(this::run);
    }
    return task;
  }

  /** Waits until all reads are done, or until the deadline of {@link System#nanoTime}. */
  synchronized void await(long deadline) {
    try {
      while (running && !hangs() && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  synchronized boolean hangs() {
    return running && System.nanoTime() - since > HANGS_AFTER;
  }

  private void run() {
    for (Runnable task = next(); task != null; task = next()) {
      task.run();
    }
  }

  private synchronized @Nullable Runnable next() {
    running = !waiting.isEmpty();
    since = System.nanoTime();
    if (!running) {
      notifyAll();
    }
    return waiting.poll();
  }
}

package io.pinwatch.analysis.jobs;

import io.pinwatch.report.html.Excerpt;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Keeps requests for runs from taking the heap that the analysis needs. Few load at once, and
 * downloads that are being sent share a part of the heap. A request that finds no room gets a 503.
 */
@Singleton
public class RequestLimiter {
  private static final int LOADING_AT_ONCE = 2;

  /** Each holds a worker thread, and the other replicas' questions need those too. */
  private static final int MOST_WAITING = 32;

  private static final int BYTES_FOR_A_ROW = 250;
  private static final int PARTS_OF_HEAP = 10;

  private final Semaphore pages = new Semaphore(LOADING_AT_ONCE, true);
  private final Semaphore downloads = new Semaphore(LOADING_AT_ONCE, true);

  /** An upload is read in one piece, of up to 64 MiB. */
  private final Semaphore uploads = new Semaphore(1, true);

  /** Apart, so that slow readers of large jobs do not keep out the answers about ordinary ones. */
  private final Semaphore smallRows;

  private final Semaphore largeRows;
  private final int capacity;
  private final Duration patience;

  @Inject
  RequestLimiter() {
    this(Runtime.getRuntime().maxMemory(), Duration.ofSeconds(20));
  }

  RequestLimiter(long heapBytes, Duration patience) {
    this.capacity = Math.clamp(heapBytes / PARTS_OF_HEAP / BYTES_FOR_A_ROW, 1, Integer.MAX_VALUE);
    this.smallRows = new Semaphore(capacity);
    this.largeRows = new Semaphore(capacity);
    this.patience = patience;
  }

  /** Loads and renders the page of these jobs when its turn has come. */
  public <T> T page(List<String> ids, Supplier<T> work) {
    return inTurn(ids, pages, work);
  }

  <T> T download(List<String> ids, Supplier<T> work) {
    return inTurn(ids, downloads, work);
  }

  private <T> T inTurn(List<String> ids, Semaphore usual, Supplier<T> work) {
    Semaphore turns = ids.stream().anyMatch(Jobs::isUpload) ? uploads : usual;
    if (turns.getQueueLength() >= MOST_WAITING || !await(turns)) {
      throw HttpErrors.busy();
    }
    try {
      return work.get();
    } finally {
      turns.release();
    }
  }

  private boolean await(Semaphore turns) {
    try {
      return turns.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Takes room for so many rows, or all of it if they need more. The result gives it back. */
  Runnable reserve(long rows) {
    Semaphore room = rows > Excerpt.MOST_ROWS ? largeRows : smallRows;
    int taken = Math.clamp(rows, 1, capacity);
    if (!room.tryAcquire(taken)) {
      throw HttpErrors.busy();
    }
    return () -> room.release(taken);
  }
}

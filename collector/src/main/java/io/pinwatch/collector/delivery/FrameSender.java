package io.pinwatch.collector.delivery;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Delivers frames on threads of its own, so that neither a slow server nor a slow disk delays a
 * sample. Live frames go first, and the spool is caught up on in between. A frame touches the disk
 * only if the server does not take it at once.
 */
public final class FrameSender implements AutoCloseable {
  private static final int MOST_WAITING = 64;
  // How long a frame may be in memory alone, where a kill would lose it.
  private static final long PATIENCE_NANOS = Duration.ofMillis(250).toNanos();
  // At most 50 old frames a second.
  private static final long CATCH_UP_NANOS = Duration.ofMillis(20).toNanos();
  private static final Duration LAST_DELIVERY = Duration.ofSeconds(3);
  private static final QueuedFrame STOP =
      new QueuedFrame(-1, new ClockReading("", 0, 0), ByteString.EMPTY);

  private final IngestClient ingest;
  private final Spool spool;
  private final Consumer<String> log;
  private final ClockReading.Clock clock = new ClockReading.Clock();
  private final BlockingQueue<QueuedFrame> live = new LinkedBlockingQueue<>();
  private final AtomicLong overflow = new AtomicLong();
  private final Backoff allFrames = new Backoff();
  private final Backoff oldFrames = new Backoff();
  private final ExecutorService poster =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("poster").daemon().factory());
  private final Thread thread;
  private volatile long closeBy = System.nanoTime() + Long.MAX_VALUE / 2;
  private String trouble = "";
  private boolean toldOfLoss;

  /** Takes the spool over, and closes it in the end. */
  public FrameSender(IngestClient ingest, Spool spool, Consumer<String> log) {
    this.ingest = ingest;
    this.spool = spool;
    this.log = log;
    this.thread = Thread.ofPlatform().name("sender").daemon().start(this::run);
  }

  /** Never blocks. */
  public void send(byte[] frame) {
    if (live.size() < MOST_WAITING) {
      live.add(spool.wrap(frame, clock.now()));
    } else {
      overflow.incrementAndGet();
    }
  }

  /** The frames that were given up on, for as long as the spool has existed. */
  public long dropped() {
    return spool.dropped();
  }

  private void run() {
    try (spool) {
      while (true) {
        QueuedFrame next = live.poll(nanosToCatchUp(), NANOSECONDS);
        if (STOP.equals(next)) {
          break;
        } else if (next == null) {
          catchUp();
        } else if (allFrames.nanosLeft() > 0 || !deliver(next)) {
          putAside(next);
        }
        if (overflow.get() > 0) {
          spool.countDropped(overflow.getAndSet(0));
        }
      }
      while (!isOverdue() && nanosToCatchUp() == CATCH_UP_NANOS) {
        catchUp();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      poster.shutdownNow();
    }
  }

  private long nanosToCatchUp() {
    return spool.isEmpty()
        ? Long.MAX_VALUE
        : Math.max(CATCH_UP_NANOS, Math.max(allFrames.nanosLeft(), oldFrames.nanosLeft()));
  }

  private void catchUp() throws InterruptedException {
    QueuedFrame old = spool.oldest();
    if (old == null) {
      return;
    }
    if (deliver(old)) {
      oldFrames.succeeded();
    } else if (oldFrames.nanosLeft() == 0) {
      // So that an old frame at which the server keeps failing does not hold the live ones up.
      oldFrames.failed(Duration.ZERO);
    }
    toldOfLoss &= !spool.isEmpty();
  }

  /** Says whether the frame is dealt with. */
  private boolean deliver(QueuedFrame queued) throws InterruptedException {
    switch (post(queued)) {
      case IngestClient.Accepted() -> {
        allFrames.succeeded();
        report("");
      }
      case IngestClient.Rejected(String reason) -> {
        spool.countDropped(1);
        report(reason + "; such frames are dropped");
      }
      case IngestClient.Deferred(Duration retryAfter) -> {
        oldFrames.failed(retryAfter);
        return false;
      }
      case IngestClient.Unavailable(String reason, Duration retryAfter) -> {
        allFrames.failed(retryAfter);
        report(reason + "; frames are kept, and sent later");
        return false;
      }
    }
    spool.remove(queued.number());
    return true;
  }

  private IngestClient.Answer post(QueuedFrame queued) throws InterruptedException {
    Future<IngestClient.Answer> answer =
        poster.submit(() -> ingest.post(queued, queued.sampled().millisBefore(clock.now())));
    for (boolean first = true; !isOverdue(); first = false) {
      try {
        return answer.get(PATIENCE_NANOS, NANOSECONDS);
      } catch (TimeoutException _) {
        if (first) {
          keep(queued);
        }
        secureWaiting();
      } catch (ExecutionException e) {
        return new IngestClient.Unavailable("cannot post a frame: " + e.getCause(), Duration.ZERO);
      }
    }
    return new IngestClient.Unavailable("the server has not answered in time", LAST_DELIVERY);
  }

  /** The newest frame stays in line too, so that a slow server gets it before the old ones. */
  private void secureWaiting() {
    while (live.size() > 1) {
      putAside(live.remove());
    }
    QueuedFrame newest = live.peek();
    if (newest != null && !STOP.equals(newest)) {
      keep(newest);
    }
  }

  private void putAside(QueuedFrame queued) {
    if (!keep(queued)) {
      spool.countDropped(1);
    }
  }

  private boolean keep(QueuedFrame queued) {
    long before = spool.dropped();
    boolean kept = spool.keep(queued);
    if (!toldOfLoss && (!kept || spool.dropped() > before)) {
      log.accept("the spool is full, or its disk cannot be written; the oldest frames are dropped");
      toldOfLoss = true;
    }
    return kept;
  }

  /** Each trouble is told once, and so is its end. */
  private void report(String now) {
    if (!now.equals(trouble)) {
      log.accept(now.isEmpty() ? "frames arrive again" : now);
      trouble = now;
    }
  }

  private boolean isOverdue() {
    return System.nanoTime() - closeBy > 0;
  }

  /** Gives the frames a moment to go out. The rest stay in the spool. */
  @Override
  public void close() {
    closeBy = System.nanoTime() + LAST_DELIVERY.toNanos();
    live.add(STOP);
    try {
      thread.join(LAST_DELIVERY.multipliedBy(2));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}

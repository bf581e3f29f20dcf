package io.pinwatch.collector.delivery;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Delivers frames on a thread of its own, so that a slow server never delays a sample. Live frames
 * go first. While the server is unavailable they go to the spool, which is caught up on in between.
 */
public final class Courier implements AutoCloseable {
  private static final int MOST_WAITING = 64;
  private static final long FIRST_PAUSE_MILLIS = 500;
  private static final long LONGEST_PAUSE_MILLIS = 15_000;
  // At most 50 old frames a second, so that a cluster which catches up does not swamp the server.
  private static final long CATCH_UP_MILLIS = 20;
  private static final Duration LAST_DELIVERY = Duration.ofSeconds(3);

  private record Live(Parcel parcel, long nanoTime) {}

  private static final Live STOP = new Live(new Parcel(ByteString.EMPTY, 0), 0);

  private final Ingest ingest;
  private final Spool spool;
  private final Consumer<String> log;
  private final BlockingQueue<Live> live = new LinkedBlockingQueue<>();
  private final AtomicLong refused = new AtomicLong();
  private final Thread thread;
  private volatile long droppedBySpool;
  private long pauseMillis;
  private long retryAt = System.nanoTime();
  private String trouble = "";

  public Courier(Ingest ingest, Spool spool, Consumer<String> log) {
    this.ingest = ingest;
    this.spool = spool;
    this.log = log;
    this.thread = Thread.ofPlatform().name("courier").daemon().start(this::deliver);
  }

  /** Never blocks. */
  public void send(byte[] frame) {
    if (live.size() < MOST_WAITING) {
      live.add(
          new Live(
              new Parcel(ByteString.copyFrom(frame), System.currentTimeMillis()),
              System.nanoTime()));
    } else {
      refused.incrementAndGet();
    }
  }

  /** The frames that will never arrive. */
  public long dropped() {
    return refused.get() + droppedBySpool;
  }

  private void deliver() {
    try {
      while (true) {
        Live next =
            spool.isEmpty()
                ? live.take()
                : live.poll(Math.max(CATCH_UP_MILLIS, millisToRetry()), TimeUnit.MILLISECONDS);
        if (STOP.equals(next)) {
          return;
        } else if (next != null) {
          if (millisToRetry() > 0
              || !post(next.parcel(), (System.nanoTime() - next.nanoTime()) / 1_000_000)) {
            spool.add(next.parcel());
          }
        } else if (millisToRetry() <= 0) {
          Parcel old = spool.oldest();
          if (old != null && post(old, Math.max(0, System.currentTimeMillis() - old.sampledAt()))) {
            spool.removeOldest();
          }
        }
        droppedBySpool = spool.dropped();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Says whether the frame is dealt with. */
  private boolean post(Parcel parcel, long ageMillis) {
    return switch (ingest.post(parcel, ageMillis)) {
      case Ingest.Accepted() -> {
        pauseMillis = 0;
        report("");
        yield true;
      }
      case Ingest.Rejected(String reason) -> {
        refused.incrementAndGet();
        report(reason + "; such frames are dropped");
        yield true;
      }
      case Ingest.Unavailable(String reason, Duration retryAfter) -> {
        pauseMillis = Math.clamp(2 * pauseMillis, FIRST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
        // With jitter, the nodes of a cluster do not all come back at once.
        long pause =
            retryAfter.toMillis()
                + ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis);
        retryAt = System.nanoTime() + pause * 1_000_000;
        report(reason + "; frames are kept, and sent later");
        yield false;
      }
    };
  }

  private long millisToRetry() {
    return (retryAt - System.nanoTime()) / 1_000_000;
  }

  /** Each trouble is told once, and so is its end. */
  private void report(String now) {
    if (!now.equals(trouble)) {
      log.accept(now.isEmpty() ? "frames arrive again" : now);
      trouble = now;
    }
  }

  /** Gives the waiting frames a moment to go out, or into the spool. */
  @Override
  public void close() {
    live.add(STOP);
    try {
      thread.join(LAST_DELIVERY);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}

package io.pinwatch.standalone.demo;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Real threads, placed well or badly. Each runs as a process, until its standard input closes. */
@SuppressWarnings("ThreadPriorityCheck") // Polling with yield is the fault that it shows.
public enum DemoWorkload {
  STACKED("four busy threads on one PU") {
    @Override
    void start(int first, int second) {
      for (int i = 0; i < 4; i++) {
        worker(first, () -> compute(SLICE));
      }
    }
  },
  POLLING("two threads that both look busy, while one mostly polls for the other") {
    @Override
    void start(int first, int second) {
      worker(first, () -> compute(SLICE));
      worker(
          second,
          () -> {
            long end = System.nanoTime() + 10 * SLICE;
            compute(SLICE);
            while (System.nanoTime() < end) {
              Thread.yield();
            }
          });
    }
  },
  HOPPING("a busy thread that is bound to another core 50 times a second") {
    @Override
    void start(int first, int second) {
      worker(
          first,
          () -> {
            compute(SLICE);
            ThreadBinder.bindTo(second);
            compute(SLICE);
            ThreadBinder.bindTo(first);
          });
    }
  },
  UNEVEN("two pinned threads, one with a quarter of the other's work") {
    @Override
    void start(int first, int second) {
      worker(first, () -> compute(SLICE));
      worker(
          second,
          () -> {
            compute(SLICE);
            LockSupport.parkNanos(3 * SLICE);
          });
    }
  },
  PINNED("two busy threads on a core each, which should raise nothing") {
    @Override
    void start(int first, int second) {
      worker(first, () -> compute(SLICE));
      worker(second, () -> compute(SLICE));
    }
  };

  private static final long SLICE = Duration.ofMillis(20).toNanos();

  /** Keeps the compiler from dropping the work. */
  private static volatile long result;

  final String description;

  DemoWorkload(String description) {
    this.description = description;
  }

  /** Starts its threads on two PUs of different cores. */
  abstract void start(int first, int second);

  /** Takes the workload's name and its two PUs. */
  public static void main(String[] args) throws IOException {
    valueOf(args[0]).start(Integer.parseInt(args[1]), Integer.parseInt(args[2]));
    System.in.transferTo(OutputStream.nullOutputStream());
  }

  private static void worker(int pu, Runnable round) {
    Runnable work =
        () -> {
          ThreadBinder.bindTo(pu);
          while (true) {
            round.run();
          }
        };
    Thread.ofPlatform().daemon().name("worker").start(work);
  }

  private static void compute(long nanos) {
    long end = System.nanoTime() + nanos;
    while (System.nanoTime() < end) {
      long number = result;
      for (int i = 0; i < 10_000; i++) {
        number = number * 31 + i;
      }
      result = number;
    }
  }
}

package io.pinwatch.collector;

import io.pinwatch.collector.delivery.FrameSender;
import io.pinwatch.collector.delivery.IngestClient;
import io.pinwatch.collector.delivery.Spool;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.linux.Libc;
import io.pinwatch.collector.sampling.Sampler;
import io.pinwatch.collector.trace.PerfSources;
import io.pinwatch.frame.Frames;
import io.pinwatch.wire.Coverage;
import io.pinwatch.wire.Frame;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** The node agent: samples once a second, and delivers the frames. */
public final class Collector implements AutoCloseable {
  private static final long PERIOD_NANOS = Duration.ofSeconds(1).toNanos();
  // However many threads the node has, sampling takes at most a tenth of a PU.
  private static final int REST_PER_WORK = 9;
  private static final long LONGEST_REST_NANOS = Duration.ofSeconds(10).toNanos();

  private final Sampler sampler;
  private final UnaryOperator<Frame> decorator;
  private final FrameSender frameSender;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final CompletableFuture<Void> finished = new CompletableFuture<>();
  private Coverage told = Coverage.getDefaultInstance();

  private Collector(Sampler sampler, UnaryOperator<Frame> decorator, FrameSender frameSender) {
    this.decorator = decorator;
    this.sampler = sampler;
    this.frameSender = frameSender;
  }

  /**
   * Starts to collect. What goes wrong later is told on standard error.
   *
   * @param decorator may add to each frame before it is sent
   * @throws IOException if the spool's folder cannot be written
   * @throws IllegalArgumentException if the server is no URL, the watched process does not exist,
   *     or the spool is in use or of another format
   */
  public static Collector start(CollectorSettings settings, UnaryOperator<Frame> decorator)
      throws IOException {
    Host host = Host.local();

    var ingest = new IngestClient(settings.server(), settings.token());

    String node = settings.node() == null ? host.name() : settings.node();
    var sampler =
        new Sampler(host, settings.scope(), PerfSources.ofNode(), settings.cluster(), node);
    var collector =
        new Collector(
            sampler,
            decorator,
            new FrameSender(
                ingest,
                new Spool(settings.spool(), (long) settings.spoolMib() << 20),
                Collector::log));
    Thread.ofPlatform().name("sampler").start(collector::run);
    return collector;
  }

  /** Waits until the collector is closed, or the watched process tree has ended. */
  public void await() {
    finished.join();
  }

  private void run() {
    try (sampler;
        frameSender) {
      var libc = new Libc();
      long next = System.nanoTime();
      do {
        long before = libc.nanos(Libc.CLOCK_THREAD_CPU);
        send(decorator.apply(sampler.sample()));
        long rest =
            Math.min(
                LONGEST_REST_NANOS, REST_PER_WORK * (libc.nanos(Libc.CLOCK_THREAD_CPU) - before));
        next = Math.max(next + PERIOD_NANOS, System.nanoTime() + Math.max(rest, PERIOD_NANOS / 2));
      } while (!sampler.isOver()
          && !stopping.await(next - System.nanoTime(), TimeUnit.NANOSECONDS));
    } catch (InterruptedException | RuntimeException | Error failure) {
      finished.completeExceptionally(failure);
    }
    finished.complete(null);
  }

  private void send(Frame frame) {
    Coverage coverage = frame.getCoverage();
    if (!coverage.getBlindReason().equals(told.getBlindReason())
        && !coverage.getBlindReason().isEmpty()) {
      log(coverage.getBlindReason());
    }
    told = coverage;
    long dropped = frameSender.dropped();
    frameSender.send(
        Frames.encode(
            dropped == 0
                ? frame
                : frame.toBuilder()
                    .setCoverage(coverage.toBuilder().setDroppedFrames(dropped))
                    .build()));
  }

  private static void log(String message) {
    System.err.println("pinwatch: " + message);
  }

  @Override
  public void close() {
    stopping.countDown();
    await();
  }
}

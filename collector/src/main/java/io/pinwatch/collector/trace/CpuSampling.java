package io.pinwatch.collector.trace;

import io.pinwatch.collector.linux.Libc;
import io.pinwatch.topology.PuSet;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Samples what threads execute, in the best {@link Mode} that the kernel allows. */
public final class CpuSampling implements AutoCloseable {
  // Nanoseconds between samples. They come from the golden ratio, so that samples spread evenly
  // over the loop of a program that repeats every 10 or 20 ms, or at any other round period.
  static final long NODE_PERIOD = 46_180_000;
  static final long JOB_PERIOD = 16_180_000;

  private static final int ALL_RINGS_BYTES = 2 << 20;
  private static final int SMALLEST_RING = 32 << 10;
  private static final int LARGEST_RING = 128 << 10;
  private static final int MOST_THREADS = 512;

  /** Which events are open. */
  public enum Mode {
    /** One for each PU. It needs privilege, and its cost does not depend on the job. */
    PER_PU,
    /** One for each PU, which the command's threads inherit. Each of their switches pays for it. */
    INHERITED,
    /** One for each thread that is attached. Each switch of those threads pays for it. */
    PER_THREAD,
    OFF
  }

  private final Libc libc = new Libc();
  private final long period;
  private final boolean wholeNode;

  // Both are keyed by PU, or by thread.
  private final Map<Integer, PerfEvent> events = new HashMap<>();
  private final Map<Integer, SampleRing> rings = new HashMap<>();

  private Mode mode = Mode.PER_PU;
  private boolean seesKernel = true;
  private PuSet pus = PuSet.EMPTY;
  private boolean lossy;
  private String refusal = "";

  private CpuSampling(long period, boolean wholeNode) {
    this.period = period;
    this.wholeNode = wholeNode;
  }

  /** Samples every PU that {@link #follow} is told of. */
  static CpuSampling ofNode(long period) {
    return new CpuSampling(period, true);
  }

  /** Samples, on the given PUs, the programs that the calling thread starts from now on. */
  static CpuSampling ofChildren(PuSet pus) {
    var sampling = new CpuSampling(JOB_PERIOD, false);
    sampling.start(pus, Mode.INHERITED);
    return sampling;
  }

  static CpuSampling none(String reason) {
    var sampling = new CpuSampling(NODE_PERIOD, false);
    sampling.mode = Mode.OFF;
    sampling.refusal = reason;
    return sampling;
  }

  public Mode mode() {
    return mode;
  }

  /** Nanoseconds of a thread's CPU time for each sample. */
  public long period() {
    return period;
  }

  /** If not, the kernel drops each sample that finds the thread in the kernel. */
  public boolean seesKernel() {
    return seesKernel;
  }

  /** Why the mode is {@link Mode#OFF}. */
  public String refusal() {
    return refusal;
  }

  /** Whether the last drain lost records. */
  public boolean wasLossy() {
    return lossy;
  }

  /** Whether the thread is sampled wherever it runs. */
  public boolean covers(int tid, @Nullable PuSet mask) {
    return switch (mode) {
      case PER_PU, INHERITED -> wholeNode || mask == null || mask.without(pus).isEmpty();
      case PER_THREAD -> events.containsKey(tid);
      case OFF -> false;
    };
  }

  /** Hands on everything up to the given time. */
  public void drain(long now, SampleListener listener) {
    Ring.drain(rings.values(), now, listener);
    lossy = false;
    for (SampleRing ring : rings.values()) {
      lossy |= ring.lossy;
    }
  }

  /**
   * Samples a thread from now on, in {@link Mode#PER_THREAD}.
   *
   * @throws IOException saying why it cannot be sampled
   */
  public void attach(int tid) throws IOException {
    if (events.containsKey(tid)) {
      return;
    }
    if (events.size() >= MOST_THREADS) {
      throw new IOException(
          "more than " + MOST_THREADS + " threads are busy, and sampling all needs CAP_PERFMON");
    }
    open(tid, EventAttributes.samples(period, seesKernel), tid, PerfEvent.ANY_PU, SMALLEST_RING);
  }

  /** Closes the events whose thread, or PU, passes the test. */
  public void detach(IntPredicate which) {
    for (int key : events.keySet().toArray(Integer[]::new)) {
      if (which.test(key)) {
        rings.remove(key);
        Objects.requireNonNull(events.remove(key)).close(libc);
      }
    }
  }

  /** Keeps up with the PUs that are online. */
  void follow(PuSet online) {
    if (!wholeNode || mode != Mode.PER_PU || online.equals(pus)) {
      return;
    }
    // A PU that goes offline takes its event with it.
    detach(pu -> !online.contains(pu));
    start(online, Mode.PER_THREAD);
  }

  /** Frees the command's threads of the inherited events. They can then be attached one by one. */
  void stopInheriting() {
    if (mode == Mode.INHERITED) {
      close();
      mode = Mode.PER_THREAD;
    }
  }

  private void start(PuSet wanted, Mode unprivileged) {
    pus = wanted;
    if (!tryToOpen(Mode.PER_PU, true)
        && !tryToOpen(unprivileged, true)
        && !tryToOpen(unprivileged, false)) {
      mode = Mode.OFF;
    }
  }

  private boolean tryToOpen(Mode wanted, boolean inKernelToo) {
    mode = wanted;
    seesKernel = inKernelToo;
    EventAttributes attributes = EventAttributes.samples(period, inKernelToo);
    try {
      if (wanted == Mode.PER_THREAD) {
        // This only asks whether such events are allowed.
        PerfEvent.open(libc, attributes, PerfEvent.THIS_THREAD, PerfEvent.ANY_PU, 0).close(libc);
      } else if (wanted == Mode.INHERITED) {
        openPus(attributes.inherited(), PerfEvent.THIS_THREAD);
      } else {
        openPus(attributes, PerfEvent.ALL_THREADS);
      }
      return true;
    } catch (IOException refused) {
      // A node's collector should be given the rights for whole PUs, so that refusal is kept.
      if (!wholeNode || wanted == Mode.PER_PU) {
        refusal = String.valueOf(refused.getMessage());
      }
      close();
      return false;
    }
  }

  private void openPus(EventAttributes attributes, int tid) throws IOException {
    int ringBytes =
        Math.clamp(
            Integer.highestOneBit(ALL_RINGS_BYTES / pus.size()), SMALLEST_RING, LARGEST_RING);
    for (int pu = pus.next(0); pu >= 0; pu = pus.next(pu + 1)) {
      try {
        if (!events.containsKey(pu)) {
          open(pu, attributes, tid, pu, ringBytes);
        }
      } catch (IOException refused) {
        // Where other PUs are open, this one has just gone offline or memory is short. Leaving it
        // out of the set has it tried again.
        if (!wholeNode || events.isEmpty()) {
          throw refused;
        }
        pus = pus.without(PuSet.only(pu));
      }
    }
  }

  private void open(int key, EventAttributes attributes, int tid, int pu, int ringBytes)
      throws IOException {
    PerfEvent event = PerfEvent.open(libc, attributes, tid, pu, ringBytes);
    events.put(key, event);
    rings.put(key, new SampleRing(event.memory(), event.pageSize(), Architecture.current()));
  }

  @Override
  public void close() {
    detach(_ -> true);
  }
}

package io.pinwatch.collector.trace;

import com.carrotsearch.hppc.IntArrayList;
import io.pinwatch.collector.linux.Libc;
import io.pinwatch.topology.PuSet;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The kernel's record of which thread ran where. Tracing costs the watched programs time, so a PU
 * that switches too often is closed, and tried again later. An inherited trace cannot be reopened,
 * and costs each switch while any of its events is left, so it is closed as a whole.
 */
public final class SwitchTrace implements AutoCloseable {
  private static final int ALL_RINGS_BYTES = 8 << 20;
  private static final int SMALLEST_RING = 64 << 10;
  private static final int LARGEST_RING = 512 << 10;
  private static final int RLIMIT_MEMLOCK = 8;
  private static final long FIRST_PAUSE = Duration.ofMinutes(1).toNanos();
  private static final long LONGEST_PAUSE = Duration.ofMinutes(16).toNanos();
  private static final String TOO_COSTLY =
      "threads switch or start so often that tracing them would slow them by more than 0.5%";
  private static final String LOSSY = "threads switched faster than the trace's buffer holds";

  private static final class PuTrace {
    @Nullable PerfEvent event;
    @Nullable SwitchRing ring;
    TraceBudget budget = new TraceBudget();
    long retryAt;
    long pause = FIRST_PAUSE;
  }

  private final Libc libc = new Libc();
  private final boolean inherited;
  private final Map<Integer, PuTrace> puTraces = new TreeMap<>();

  private PuSet wanted = PuSet.EMPTY;
  private PuSet covered = PuSet.EMPTY;
  private String gapReason = "";
  private boolean over;
  private long drainedAt;

  private SwitchTrace(boolean inherited) {
    this.inherited = inherited;
  }

  /** Traces every PU that {@link #follow} is told of. */
  static SwitchTrace ofNode() {
    return new SwitchTrace(false);
  }

  /** Traces, on the given PUs, the programs that the calling thread starts from now on. */
  static SwitchTrace ofChildren(PuSet pus, long now) {
    var trace = new SwitchTrace(true);
    trace.open(pus, now);
    return trace;
  }

  static SwitchTrace none(String reason) {
    var trace = new SwitchTrace(false);
    trace.giveUp(reason);
    return trace;
  }

  /** Opens the PUs that have come online, or whose pause is over. */
  void follow(PuSet online, long now) {
    if (!inherited && !over && !online.equals(covered)) {
      open(online, now);
    }
  }

  /** Hands on everything up to the given time. */
  public void drain(long now, TraceListener listener) {
    var rings = new ArrayList<SwitchRing>(puTraces.size());
    for (PuTrace puTrace : puTraces.values()) {
      if (puTrace.ring != null) {
        rings.add(puTrace.ring);
      }
    }
    Ring.drain(rings, now, listener);
    var whole = new IntArrayList(rings.size());
    for (SwitchRing ring : rings) {
      if (ring.lossy) {
        gapReason = over ? gapReason : LOSSY;
      } else {
        whole.add(ring.pu);
      }
      book(ring, now, rings.size());
    }
    covered = PuSet.of(whole.toArray());
    drainedAt = now;
    if (!inherited && !over && covered.equals(wanted)) {
      gapReason = "";
    }
  }

  /** The PUs that were traced without a gap between the last two drains. */
  public PuSet covered() {
    return covered;
  }

  /** Why some time was not traced; empty if all was. */
  public String gapReason() {
    return gapReason;
  }

  /** Whether it is closed for good. */
  boolean isOver() {
    return over;
  }

  private void book(SwitchRing ring, long now, int events) {
    PuTrace puTrace = Objects.requireNonNull(puTraces.get(ring.pu));
    if (puTrace.budget.spend(
        ring.switches, inherited ? ring.forks * events : 0, ring.busyNanos, now - drainedAt)) {
      return;
    }
    if (inherited) {
      giveUp(TOO_COSTLY);
    } else {
      gapReason = TOO_COSTLY;
      shut(puTrace);
      puTrace.retryAt = now + puTrace.pause;
      puTrace.pause = Math.min(LONGEST_PAUSE, 2 * puTrace.pause);
    }
  }

  private void open(PuSet pus, long now) {
    // A PU that goes offline takes its event with it.
    wanted.without(pus).stream()
        .mapToObj(puTraces::remove)
        .filter(Objects::nonNull)
        .forEach(this::shut);
    wanted = pus;
    drainedAt = now;
    int ringBytes =
        Math.clamp(
            Integer.highestOneBit(ALL_RINGS_BYTES / pus.size()), SMALLEST_RING, largestRing());
    for (int pu = pus.next(0); pu >= 0 && !over; pu = pus.next(pu + 1)) {
      PuTrace puTrace = puTraces.computeIfAbsent(pu, _ -> new PuTrace());
      if (puTrace.event == null && now >= puTrace.retryAt) {
        try {
          PerfEvent event = openEvent(pu, ringBytes);
          puTrace.event = event;
          puTrace.ring = new SwitchRing(pu, event.memory(), event.pageSize(), now);
          puTrace.budget = new TraceBudget();
        } catch (IOException refused) {
          gapReason = String.valueOf(refused.getMessage());
          puTrace.retryAt = now + LONGEST_PAUSE;
          if (inherited) {
            giveUp(gapReason);
          }
        }
      }
    }
  }

  private PerfEvent openEvent(int pu, int ringBytes) throws IOException {
    EventAttributes attributes = EventAttributes.switches();
    return inherited
        ? PerfEvent.open(libc, attributes.inherited(), PerfEvent.THIS_THREAD, pu, ringBytes)
        : PerfEvent.open(libc, attributes, PerfEvent.ALL_THREADS, pu, ringBytes);
  }

  /**
   * The largest rings take all the memory that the kernel lets a user lock for perf events. The
   * rings of samples then count against the process's own limit, which may be too low for them.
   */
  private int largestRing() {
    ByteBuffer limit = Libc.buffer(2 * Long.BYTES);
    libc.call("getrlimit", RLIMIT_MEMLOCK, Libc.address(limit));
    boolean ample = Long.compareUnsigned(limit.getLong(0), ALL_RINGS_BYTES / 2) >= 0;
    return ample ? LARGEST_RING : LARGEST_RING / 2;
  }

  private void giveUp(String reason) {
    gapReason = reason;
    over = true;
    close();
  }

  private void shut(PuTrace puTrace) {
    if (puTrace.event != null) {
      puTrace.event.close(libc);
      puTrace.event = null;
      puTrace.ring = null;
    }
  }

  @Override
  public void close() {
    puTraces.values().forEach(this::shut);
  }
}

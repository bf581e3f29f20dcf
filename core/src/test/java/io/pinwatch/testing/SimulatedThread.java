package io.pinwatch.testing;

import io.pinwatch.topology.PuSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A thread that runs, waits and moves at set rates. Times are seconds on its node's clock. */
public final class SimulatedThread {
  private record Phase(double from, double to, double runs, double waits) {}

  final int tid;
  String name;
  PuSet mask;
  double born;
  double dies = Double.POSITIVE_INFINITY;
  int pu;
  int otherPu = -1;
  int hops;
  private final List<Phase> phases = new ArrayList<>();

  SimulatedThread(int tid, String name, PuSet mask, double born) {
    this.tid = tid;
    this.name = name;
    this.mask = mask;
    this.born = born;
  }

  public SimulatedThread named(String name) {
    this.name = name;
    return this;
  }

  public SimulatedThread on(int pu) {
    this.pu = pu;
    return this;
  }

  public SimulatedThread pinned(int pu) {
    mask = PuSet.only(pu);
    return on(pu);
  }

  public SimulatedThread mask(String pus) {
    mask = PuSet.parse(pus);
    return this;
  }

  public SimulatedThread lives(double from, double to) {
    born = from;
    dies = to;
    return this;
  }

  /** Moves between its PU and another this often a second, and is seen on each in turn. */
  public SimulatedThread hops(int otherPu, int perSecond) {
    this.otherPu = otherPu;
    this.hops = perSecond;
    return this;
  }

  public SimulatedThread runs(double share) {
    return runs(share, 0);
  }

  public SimulatedThread runs(double share, double waits) {
    return during(0, Double.POSITIVE_INFINITY, share, waits);
  }

  public SimulatedThread during(double from, double to, double runs, double waits) {
    phases.add(new Phase(from, to, runs, waits));
    return this;
  }

  long cpu(double until) {
    return millis(until, Phase::runs);
  }

  long waited(double until) {
    return millis(until, Phase::waits);
  }

  private long millis(double until, ToDoubleFunction<Phase> rate) {
    double seconds = 0;
    for (Phase phase : phases) {
      seconds +=
          rate.applyAsDouble(phase)
              * Math.max(
                  0, Math.min(Math.min(until, dies), phase.to()) - Math.max(born, phase.from()));
    }
    return Math.round(seconds * 1000);
  }
}

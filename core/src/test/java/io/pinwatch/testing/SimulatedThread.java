package io.pinwatch.testing;

import io.pinwatch.run.ThreadCounter;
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

  private record Split(double from, double to, ThreadCounter counter, double share) {}

  private final List<Split> splits = new ArrayList<>();
  ThreadCounter sleepsOn;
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

  /** Samples find this share of its CPU time there, and the rest useful. */
  public SimulatedThread spends(double share, ThreadCounter counter) {
    return spends(0, Double.POSITIVE_INFINITY, share, counter);
  }

  public SimulatedThread spends(double from, double to, double share, ThreadCounter counter) {
    splits.add(new Split(from, to, counter, share));
    return this;
  }

  public SimulatedThread sleepsOn(ThreadCounter reason) {
    sleepsOn = reason;
    return this;
  }

  /** At 20 for each second of CPU time. */
  long samples(ThreadCounter counter, double until) {
    double millis = counter == ThreadCounter.USEFUL ? (double) cpu(until) : 0;
    for (Split split : splits) {
      double spent =
          split.share() * (cpu(Math.min(until, split.to())) - cpu(Math.min(until, split.from())));
      millis += counter == ThreadCounter.USEFUL ? -spent : counter == split.counter() ? spent : 0;
    }
    return Math.round(millis / 50);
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

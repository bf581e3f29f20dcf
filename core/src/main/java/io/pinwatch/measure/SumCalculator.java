package io.pinwatch.measure;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntDoubleHashMap;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.Step;
import java.util.List;
import java.util.Objects;

/**
 * Turns threads into sums that add up across nodes. A sum leaves out the threads that lack its
 * terms.
 */
public final class SumCalculator {
  private final ThreadGroups groups;
  private final ThreadUsage usage;
  private final IntDoubleHashMap processEnds = new IntDoubleHashMap();
  private final IntDoubleHashMap processStarts = new IntDoubleHashMap();

  public SumCalculator(ThreadGroups groups) {
    this.groups = groups;
    this.usage = groups.usage();
    int[] threads = groups.threads();
    // A process's threads mostly stand together, so the maps are touched once for each run of them.
    for (int from = 0, to = 0; from < threads.length; from = to) {
      int process = usage.process[threads[from]];
      double start = processStarts.getOrDefault(process, Double.POSITIVE_INFINITY);
      double end = processEnds.get(process);
      for (; to < threads.length && usage.process[threads[to]] == process; to++) {
        start = Math.min(start, usage.start[threads[to]]);
        end = Math.max(end, usage.start[threads[to]] + usage.life[threads[to]]);
      }
      processStarts.put(process, start);
      processEnds.put(process, end);
    }
  }

  public double processStart(int thread) {
    return processStarts.get(usage.process[thread]);
  }

  public double processEnd(int thread) {
    return processEnds.get(usage.process[thread]);
  }

  /** The measures of the job on this node. */
  public ActivitySums.Builder ofNode() {
    Activity activity = groups.activity();
    ActivitySums.Builder measures =
        sums(activity.span())
            .setNodes(1)
            .setTraits(activity.traits())
            .setAllocatedCores(activity.place().cores());
    return measures.hasCpu()
        ? measures.setCpu(measures.getCpu() + activity.load().unseen())
        : measures;
  }

  /** The measures of threads that are one process. */
  public ActivitySums ofProcess() {
    int thread = groups.threads()[0];
    return sums(processEnd(thread) - processStart(thread)).build();
  }

  public PeerSums peers(int[] threads) {
    double processLife = 0;
    for (int thread : threads) {
      processLife += processEnd(thread) - processStart(thread);
    }
    return PeerSums.newBuilder()
        .setCpu(Spreads.of(threads.length, i -> usage.cpu[threads[i]]))
        .setUseful(Spreads.of(threads.length, i -> usage.of(ThreadCounter.USEFUL)[threads[i]]))
        .setWait(orZero(ThreadUsage.sum(usage.wait, threads)))
        .setLife(orZero(ThreadUsage.sum(usage.life, threads)))
        .setProcessLife(orZero(processLife))
        .build();
  }

  private ActivitySums.Builder sums(double wall) {
    int[] all = groups.threads();
    int[] workers = groups.workers();
    var measures =
        ActivitySums.newBuilder()
            .setProcesses(processEnds.size())
            .setThreads(all.length)
            .setWorkers(workers.length)
            .setBusiest(groups.busiest())
            .setDemand(
                ThreadUsage.sum(usage.cpu, workers)
                    + fraction(workers, usage.wait, usage.cpu).getPart())
            .setActivity(fraction(all, usage.cpu, usage.life))
            .setStability(fraction(all, usage.samePu, usage.life))
            .setMoving(fraction(workers, usage.of(ThreadCounter.MIGRATIONS), usage.life))
            .setPinned(pinned(workers));
    Fraction waits = fraction(workers, usage.wait, usage.cpu);
    measures.setWaiting(waits.toBuilder().setWhole(waits.getPart() + waits.getWhole()));
    if (groups.activity().timed()) {
      ThreadCounter.SHOWN.forEach(
          counter -> CounterSums.add(measures, counter, usage.sumOfKnown(counter, all)));
      // With no thread at all, the CPU time is known to be 0.
      CounterSums.add(measures, ThreadCounter.CPU, 0);
    }
    if (!Double.isNaN(wall)) {
      measures.setWall(wall);
    }
    Team main = groups.mainTeam();
    if (main != null) {
      measures.setTeam(peers(main.members()));
    }
    groups.steps().forEach((name, ranks) -> measures.addSteps(step(name, ranks)));
    return measures;
  }

  private Step step(String name, List<Team> ranks) {
    var members = new IntArrayList();
    Team busiest = ranks.getFirst();
    for (Team rank : ranks) {
      members.add(rank.members());
      busiest = rank.cpu() > busiest.cpu() ? rank : busiest;
    }
    PeerSums threads = peers(members.toArray());
    return Step.newBuilder()
        .setName(name)
        .setThreads(threads)
        .setRanks(
            threads.toBuilder()
                .setCpu(Spreads.of(ranks.size(), i -> ranks.get(i).cpu()))
                .setUseful(
                    Spreads.of(
                        ranks.size(),
                        i ->
                            ThreadUsage.sum(
                                usage.of(ThreadCounter.USEFUL), ranks.get(i).members()))))
        .setBusiestRank(Objects.requireNonNull(busiest.process().rank()))
        .build();
  }

  private Fraction pinned(int[] workers) {
    Topology topology = groups.activity().place().topology();
    int known = 0;
    int pinned = 0;
    for (int worker : workers) {
      PuSet mask = usage.mask[worker];
      if (mask != null) {
        known++;
        pinned += topology.withinOneCore(mask) ? 1 : 0;
      }
    }
    return Fraction.newBuilder().setPart(pinned).setWhole(known).build();
  }

  private static Fraction fraction(int[] threads, double[] parts, double[] wholes) {
    double part = 0;
    double whole = 0;
    for (int thread : threads) {
      if (!Double.isNaN(parts[thread] + wholes[thread])) {
        part += parts[thread];
        whole += wholes[thread];
      }
    }
    return Fraction.newBuilder().setPart(part).setWhole(whole).build();
  }

  private static double orZero(double value) {
    return Double.isNaN(value) ? 0 : value;
  }
}

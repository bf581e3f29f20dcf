package io.pinwatch.measure;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntDoubleHashMap;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.ProgramInfo;
import io.pinwatch.wire.Spread;
import io.pinwatch.wire.Step;
import java.util.ArrayList;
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
            .setAllocatedCores(groups.grantedCores());
    if (activity.span() > 0) {
      measures.setAllocatedCoreSeconds(measures.getAllocatedCores() * activity.span());
    }
    if (measures.hasCpu()) {
      CounterSums.add(measures, ThreadCounter.CPU, activity.load().unseen());
    }
    Team main = groups.mainTeam();
    return main == null ? measures : measures.setProgram(programOf(main.process()));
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
        .setSamples((long) ThreadUsage.sum(threads, thread -> usage.samples[thread]))
        .setMpi(ThreadUsage.orZero(usage.sumOfKnown(ThreadCounter.MPI, threads)))
        .setWait(ThreadUsage.orZero(ThreadUsage.sum(usage.wait, threads)))
        .setLife(ThreadUsage.orZero(ThreadUsage.sum(usage.life, threads)))
        .setProcessLife(ThreadUsage.orZero(processLife))
        .build();
  }

  private ActivitySums.Builder sums(double wall) {
    int[] all = groups.threads();
    int[] workers = groups.workers();
    var measures =
        ActivitySums.newBuilder()
            .setProcesses(processEnds.size())
            .setThreads(all.length)
            .setWorkers(groups.workersAtOnce())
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
    var steps = new ArrayList<Step>();
    groups.steps().forEach((name, ranks) -> steps.add(step(name, ranks)));
    return measures.addAllSteps(SumMerger.busiest(steps));
  }

  private Step step(String name, List<Team> ranks) {
    var members = new IntArrayList();
    Team busiest = ranks.getFirst();
    for (Team rank : ranks) {
      members.add(rank.members());
      busiest = work(rank) > work(busiest) ? rank : busiest;
    }
    PeerSums threads = peers(members.toArray());
    List<Team> others =
        ranks.stream().filter(rank -> !Objects.equals(rank.process().rank(), 0)).toList();
    return Step.newBuilder()
        .setName(name)
        .setProgram(programOf(busiest.process()))
        .setUsefulOfOthers(useful(others))
        .setForeignLibrary(foreignLibrary(busiest.process()))
        .setThreads(threads)
        .setRanks(
            threads.toBuilder()
                .setCpu(Spreads.of(ranks.size(), i -> ranks.get(i).cpu()))
                .setUseful(useful(ranks)))
        .setBusiestRank(Objects.requireNonNull(busiest.process().rank()))
        .build();
  }

  private double work(Team team) {
    return ThreadUsage.sum(team.members(), usage::work);
  }

  private Spread useful(List<Team> ranks) {
    return Spreads.of(
        ranks.size(), i -> ThreadUsage.sum(usage.of(ThreadCounter.USEFUL), ranks.get(i).members()));
  }

  private static ProgramInfo programOf(ProcessInfo process) {
    return ProgramInfo.newBuilder()
        .setLabel(process.program())
        .setApplication(Application.of(process).name())
        .build();
  }

  private static String foreignLibrary(ProcessInfo rank) {
    boolean openMpi = rank.hasAnyOf("open-mpi");
    boolean foreign =
        openMpi != rank.hasAnyOf("mpich")
            && switch (rank.launcher()) {
              case OPEN_MPI -> !openMpi;
              case MPICH, INTEL_MPI -> openMpi;
              default -> false;
            };
    return foreign ? (openMpi ? Launcher.OPEN_MPI : Launcher.MPICH).name() : "";
  }

  private Fraction pinned(int[] workers) {
    Topology topology = groups.activity().allocation().topology();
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
}

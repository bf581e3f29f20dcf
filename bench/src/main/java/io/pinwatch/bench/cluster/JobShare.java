package io.pinwatch.bench.cluster;

import io.pinwatch.frame.LongTable;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.Distance;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.Scheduler;
import io.pinwatch.wire.Switches;
import java.util.List;

/** A job's share of one node: an MPI rank in each of its slots, with a thread for each PU. */
final class JobShare {
  private static final List<String> PROGRAMS =
      List.of("gmx_mpi", "vasp_std", "lmp", "wrf.exe", "python3", "simpleFoam", "pw.x");
  private static final String HELPER = "async-progress";
  private static final int USERS = 200;
  private static final int ROAMING_STRIDE = 37;

  final JobPlan job;
  private final Hardware hardware;
  private final long seed;
  private final int workers;
  private final long since;
  private final String program;
  private final JobSample header;

  /** The uptime is the node's at the cluster's first frame, in milliseconds. */
  JobShare(JobPlan job, int node, Hardware hardware, long uptime) {
    this.job = job;
    this.hardware = hardware;
    seed = Noise.seed(job.number(), node);
    workers = hardware.pusPerSlot - (roams() ? 0 : hardware.pusPerSlot / 16);
    since = (uptime + Math.round(job.born() * 1000)) / 10 * 10;
    program = PROGRAMS.get(job.number() % PROGRAMS.size());
    header = header(node);
  }

  private JobSample header(int node) {
    var sample =
        JobSample.newBuilder()
            .setIdentity(
                JobIdentity.newBuilder()
                    .setId(job.id())
                    .setUser("user" + job.number() % USERS)
                    .setScheduler(Scheduler.SLURM))
            .setSince(since)
            .setDeclaredNodes(job.nodes())
            .setDeclaredPus(threads());
    sample
        .addEnvironmentsBuilder()
        .putVariables("SLURM_JOB_ID", job.id())
        .putVariables("SLURM_STEP_ID", "0")
        .putVariables("SLURM_JOB_NUM_NODES", Integer.toString(job.nodes()))
        .putVariables("SLURM_CPUS_ON_NODE", Integer.toString(threads()))
        .putVariables("SLURM_CPUS_PER_TASK", Integer.toString(hardware.pusPerSlot))
        .putVariables("OMP_NUM_THREADS", Integer.toString(workers))
        .putVariables("OMP_PROC_BIND", Boolean.toString(job.habit() == JobPlan.Habit.PINNED));
    PuSet allocation = PuSet.EMPTY;
    for (int rank = 0; rank < job.slots(); rank++) {
      allocation = allocation.or(hardware.mask(job.firstSlot() + rank));
      sample
          .addProcessesBuilder()
          .setPid(tid(rank, 0))
          .setParentPid(tid(0, 0) - 7)
          .setStart(since)
          .setName(program)
          .setStep("0")
          .setRank((node - job.firstNode()) * job.slots() + rank);
    }
    return sample.setAllocation(allocation.toString()).build();
  }

  private boolean roams() {
    return job.habit() == JobPlan.Habit.ROAMING;
  }

  int threads() {
    return job.slots() * hardware.pusPerSlot;
  }

  /** Ranks start together, so their threads' ids interleave. */
  private int tid(int rank, int index) {
    int first = 1000 + Noise.below(4_000_000, seed, -1);
    return first
        + index * job.slots()
        + (rank + Noise.below(job.slots(), ~seed, index)) % job.slots();
  }

  private ThreadReading counters(int row, int second) {
    return ThreadReading.of(job, Noise.seed(seed, row), row % hardware.pusPerSlot, workers, second);
  }

  JobSample sample(int second) {
    var rows = new ThreadRows(threads());
    LongTable<ThreadColumn> table = rows.table();
    var switches = Switches.newBuilder().setCoverage(1);
    long life = Math.round((second - job.born()) * 1000);
    long cpu = 0;
    for (int row = 0; row < threads(); row++) {
      int rank = row / hardware.pusPerSlot;
      int index = row % hardware.pusPerSlot;
      int slot = job.firstSlot() + rank;
      ThreadReading now = counters(row, second);
      int pu = roams() ? roamedTo(row, second, 0) : hardware.pu(slot, now.place());
      boolean pinned = index < workers && job.habit() == JobPlan.Habit.PINNED;
      PuSet wide = roams() ? hardware.topology.online() : hardware.mask(slot);
      rows.add(index < workers ? program : HELPER, pinned ? PuSet.only(pu) : wide, pu);
      table.set(row, ThreadColumn.PROCESS, rank);
      table.set(row, ThreadColumn.TID, tid(rank, index));
      table.set(row, ThreadColumn.START, since);
      table.set(row, ThreadColumn.END, ThreadRows.UNKNOWN);
      rows.counters().set(row, ThreadCounter.CPU, now.cpu());
      rows.counters().set(row, ThreadCounter.WAIT, now.waited());
      rows.counters().set(row, ThreadCounter.MIGRATIONS, now.migrations());
      table.set(
          row,
          ThreadColumn.LONGEST_STAY,
          now.migrations() == 0 ? life : Math.min(life, 1000 + Noise.below(9000, seed, row)));
      cpu += now.cpu();
      if (roams()) {
        traceRoaming(switches, row, second);
      } else if (!pinned && index < workers && job.livesIn(second - 1)) {
        trace(switches, row, slot, counters(row, second - 1), now);
      }
    }
    return header.toBuilder()
        .setCpu(cpu / 1000)
        .setThreads(rows.encode())
        .setSwitches(switches)
        .build();
  }

  /** Its PU so many moves before a second ends. A prime stride reaches every PU. */
  private int roamedTo(int row, int second, int movesBefore) {
    int moves = ((int) job.habit().movesPerSecond) * (second + 1) - movesBefore;
    return (row + ROAMING_STRIDE * moves) % hardware.pus;
  }

  private void traceRoaming(Switches.Builder switches, int row, int second) {
    int moves = (int) job.habit().movesPerSecond;
    for (int move = 0; move < moves; move++) {
      switches
          .addSplitThread(row)
          .addSplitPu(roamedTo(row, second, move))
          .addSplitMicros(1 + Noise.below(2_000_000 / moves, seed + row, moves * second + move));
    }
    switches.addMoveThread(row).addMoveDistance(Distance.CORE.index()).addMoveCount(moves);
  }

  private void trace(
      Switches.Builder switches, int row, int slot, ThreadReading before, ThreadReading now) {
    if (before.place() == now.place()) {
      return;
    }
    int one = hardware.pu(slot, Math.min(before.place(), now.place()));
    int other = hardware.pu(slot, Math.max(before.place(), now.place()));
    int used = (int) (now.cpu() - before.cpu());
    int onOne = 1 + Noise.below(used - 1, now.cpu(), row);
    switches
        .addSplitThread(row)
        .addSplitPu(one)
        .addSplitMicros(onOne)
        .addSplitThread(row)
        .addSplitPu(other)
        .addSplitMicros(used - onOne)
        .addMoveThread(row)
        .addMoveDistance(hardware.topology.distance(one, other).index())
        .addMoveCount((int) (now.migrations() - before.migrations()));
  }

  Totals totals() {
    Totals totals = Totals.NONE;
    for (int row = 0; row < threads(); row++) {
      ThreadReading last = counters(row, job.lastSecond());
      totals = totals.plus(new Totals(1, last.cpu() / 1e6, last.waited() / 1e6, last.migrations()));
    }
    return totals;
  }
}

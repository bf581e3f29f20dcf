package io.pinwatch.live.node;

import io.pinwatch.frame.LongTable;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.topology.Distance;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.Switches;
import java.util.Arrays;

/**
 * Posts one job's sample to its thread totals, and notes in an interval what rose since the frame
 * before.
 */
final class SampleMerger {
  // Start times are rounded down to ticks, and a thread born during a sample waits for the next.
  private static final long SLACK = 50;
  private static final float TRACED = 0.9f;

  private final ThreadTotals totals;
  private final LongTable<ThreadColumn> table;
  private final JobSample job;
  private final ThreadRows sampled;
  private final Switches switches;
  private final Topology topology;
  private final long uptime;
  private final boolean newest;
  private final double coverage;
  private final Interval interval;
  private int nextSplit;
  private int nextMove;

  /** The CPU time that was new to the thread totals. */
  double posted;

  /**
   * Prepares a posting.
   *
   * @param newest no later frame has been posted
   */
  SampleMerger(ThreadTotals totals, Sample sample, boolean newest, Interval interval) {
    this.totals = totals;
    this.table = totals.table();
    this.job = sample.job();
    this.sampled = sample.threads();
    this.switches = job.getSwitches();
    this.coverage = switches.getCoverage() * sample.busy().traced;
    this.topology = TopologyCoding.lookUp(sample.frame().getMachine());
    this.uptime = interval.to;
    this.newest = newest;
    this.interval = interval;
  }

  void post() {
    int[] processes = new int[job.getProcessesCount()];
    Arrays.fill(processes, -1);
    LongTable<ThreadColumn> source = sampled.table();
    table.reserve(source.size());
    int row = -1;
    for (int index = 0; index < source.size(); index++) {
      row = totals.find(source, index, row + 1);
      if (row < 0 && totals.hasFolded(uptime)) {
        continue;
      }
      int process = source.getInt(index, ThreadColumn.PROCESS);
      if (processes[process] < 0) {
        ProcessSample sample = job.getProcesses(process);
        if (sample.hasRegions()) {
          sample = sample.toBuilder().clearRegions().build();
        }
        processes[process] =
            totals
                .processTable()
                .enter(
                    sample, job.getEnvironments(sample.getEnvironment()).getVariablesMap(), newest);
      }
      if (row < 0) {
        row =
            totals.add(
                source.get(index, ThreadColumn.TID),
                source.get(index, ThreadColumn.START),
                processes[process]);
      }
      postThread(source, index, row);
    }
  }

  private void postThread(LongTable<ThreadColumn> source, int index, int row) {
    // A rise counts as a rate only if the thread totals knew the thread when the interval began.
    boolean continuous =
        interval.hasLength() && table.get(row, ThreadColumn.END) >= interval.from - SLACK;
    long end = source.get(index, ThreadColumn.END);
    int previousPu = table.getInt(row, ThreadColumn.LAST_PU);
    int lastPu = source.getInt(index, ThreadColumn.LAST_PU);
    if (uptime >= table.get(row, ThreadColumn.END)) {
      totals.describe(row, sampled.name(index), sampled.mask(index), lastPu);
    }
    table.raise(row, ThreadColumn.END, end == ThreadRows.UNKNOWN ? uptime : end);
    table.raise(row, ThreadColumn.LONGEST_STAY, source.get(index, ThreadColumn.LONGEST_STAY));
    long cpu = table.raise(row, ThreadColumn.CPU, source.get(index, ThreadColumn.CPU));
    long wait = raiseOptional(source, index, row, ThreadColumn.WAIT);
    long migrations = raiseOptional(source, index, row, ThreadColumn.MIGRATIONS);
    continuous &= table.get(row, ThreadColumn.END) >= interval.from;
    double millis = cpu / 1000.0;
    int onlyPu = place(index, row, lastPu, cpu, continuous);
    posted += millis;
    interval.traced += continuous ? millis * coverage : 0;
    if (!continuous) {
      return;
    }
    long coreChanges = 0;
    long numaChanges = 0;
    for (;
        nextMove < switches.getMoveThreadCount() && switches.getMoveThread(nextMove) <= index;
        nextMove++) {
      if (switches.getMoveThread(nextMove) == index) {
        int distance = switches.getMoveDistance(nextMove);
        int count = switches.getMoveCount(nextMove);
        interval.moves[distance] += count;
        coreChanges += distance >= Distance.CORE.index() ? count : 0;
        numaChanges += distance >= Distance.NUMA.index() ? count : 0;
      }
    }
    if (coverage < TRACED) {
      Distance seen =
          previousPu < 0 || lastPu < 0 || previousPu == lastPu
              ? Distance.SMT
              : topology.distance(previousPu, lastPu);
      // The kernel's counter includes hops between SMT siblings, so the samples must bear it out.
      if (seen != Distance.SMT || !topology.hasSmt()) {
        coreChanges = Math.max(coreChanges, migrations);
      }
      numaChanges = Math.max(numaChanges, seen.index() >= Distance.NUMA.index() ? 1 : 0);
    }
    interval.addThread(row, cpu, wait, onlyPu);
    interval.addMoves(row, migrations, coreChanges, numaChanges);
  }

  private long raiseOptional(
      LongTable<ThreadColumn> source, int index, int row, ThreadColumn column) {
    long before = Math.max(0, table.get(row, column));
    table.raise(row, column, source.get(index, column));
    return Math.max(0, table.get(row, column) - before);
  }

  /** Splits new CPU time as the trace saw it, or else puts it on the last PU and returns that. */
  private int place(int index, int row, int lastPu, long cpu, boolean continuous) {
    if (cpu == 0) {
      return -1;
    }
    PuTimes times = continuous ? totals.placed() : totals.guessed();
    while (nextSplit < switches.getSplitThreadCount()
        && switches.getSplitThread(nextSplit) < index) {
      nextSplit++;
    }
    int end = nextSplit;
    double micros = 0;
    for (; end < switches.getSplitThreadCount() && switches.getSplitThread(end) == index; end++) {
      micros += switches.getSplitMicros(end);
    }
    // Rounding the running sum makes the parts add up exactly.
    double seen = 0;
    long given = 0;
    for (int split = nextSplit; split < end; split++) {
      seen += switches.getSplitMicros(split);
      long part = Math.round(cpu * (seen / micros)) - given;
      given += part;
      times.add(row, switches.getSplitPu(split), part);
      if (continuous) {
        interval.addSplit(row, switches.getSplitPu(split), part);
      }
    }
    if (end > nextSplit || lastPu < 0) {
      return -1;
    }
    times.add(row, lastPu, cpu);
    return lastPu;
  }
}

package io.pinwatch.live.node;

import io.pinwatch.frame.LongTable;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.live.node.ThreadTotals.Field;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.Distance;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.Switches;
import java.util.Arrays;

/**
 * Adds one sample to the totals of its threads, and notes in an interval what rose since the last.
 */
final class SampleMerger {
  // Start times are rounded down to ticks, and a thread born during a sample waits for the next.
  private static final long SLACK = 50;
  private static final float TRACED = 0.9f;

  private final ThreadTotals totals;
  private final LongTable<Field> table;
  private final JobSample job;
  private final ThreadRows sampled;
  private final ThreadCounter[] counters;
  private final Switches switches;
  private final Topology topology;
  private final long uptime;
  private final boolean newest;
  private final double coverage;
  private final Interval interval;
  private int nextSplit;
  private int nextMove;

  /** The milliseconds of CPU time that the totals did not have yet. */
  double newCpu;

  /**
   * Prepares to merge.
   *
   * @param newest no later frame has been merged
   */
  SampleMerger(ThreadTotals totals, Sample sample, boolean newest, Interval interval) {
    this.totals = totals;
    this.table = totals.table();
    this.job = sample.job();
    this.sampled = sample.threads();
    this.counters = sampled.counters().present().toArray(ThreadCounter[]::new);
    this.switches = job.getSwitches();
    this.coverage = switches.getCoverage() * sample.busy().traced;
    this.topology = TopologyCoding.lookUp(sample.frame().getMachine());
    this.uptime = interval.to;
    this.newest = newest;
    this.interval = interval;
  }

  void merge() {
    int[] processes = new int[job.getProcessesCount()];
    Arrays.fill(processes, -1);
    LongTable<ThreadColumn> source = sampled.table();
    table.reserve(source.size());
    totals.counters().expect(source.size());
    int row = -1;
    for (int index = 0; index < source.size(); index++) {
      row =
          totals.find(
              source.get(index, ThreadColumn.TID), source.get(index, ThreadColumn.START), row + 1);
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
      mergeThread(source, index, row);
    }
  }

  private void mergeThread(LongTable<ThreadColumn> source, int index, int row) {
    long lastSeen = table.get(row, Field.LAST_SEEN);
    long end = source.get(index, ThreadColumn.END);
    int previousPu = table.getInt(row, Field.LAST_PU);
    int lastPu = source.getInt(index, ThreadColumn.LAST_PU);
    if (uptime >= lastSeen) {
      totals.describe(row, sampled.name(index), sampled.mask(index), lastPu);
    }
    table.raise(row, Field.LAST_SEEN, end == ThreadRows.UNKNOWN ? uptime : end);
    table.raise(row, Field.LONGEST_STAY, source.get(index, ThreadColumn.LONGEST_STAY));
    // A rise counts as a rate only if the thread was known when the interval began.
    boolean continuous =
        interval.hasLength()
            && lastSeen >= interval.from - SLACK
            && table.get(row, Field.LAST_SEEN) >= interval.from;
    long cpu = 0;
    long migrations = 0;
    for (ThreadCounter counter : counters) {
      long rise =
          totals.merge(row, counter, sampled.counters().get(index, counter), uptime >= lastSeen);
      cpu = counter == ThreadCounter.CPU ? rise : cpu;
      migrations = counter == ThreadCounter.MIGRATIONS ? rise : migrations;
      interval.add(row, counter, continuous ? rise : 0);
    }
    place(index, row, lastPu, cpu, continuous);
    newCpu += cpu / 1000.0;
    if (continuous) {
      interval.traced += cpu / 1000.0 * coverage;
      countMoves(index, row, migrations, previousPu, lastPu);
    }
  }

  private void countMoves(int index, int row, long migrations, int previousPu, int lastPu) {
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
    interval.add(row, ThreadCounter.CORE_CHANGES, coreChanges);
    interval.add(row, ThreadCounter.NUMA_CHANGES, numaChanges);
  }

  /** Splits new CPU time as the trace saw it, or else puts it on the last PU. */
  private void place(int index, int row, int lastPu, long cpu, boolean continuous) {
    if (cpu == 0) {
      return;
    }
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
      addPuTime(row, switches.getSplitPu(split), part, continuous);
    }
    if (end == nextSplit && lastPu >= 0) {
      addPuTime(row, lastPu, cpu, continuous);
    }
  }

  private void addPuTime(int row, int pu, long micros, boolean continuous) {
    (continuous ? totals.placed() : totals.guessed()).add(row, pu, micros);
    if (continuous) {
      interval.addPuTime(row, pu, micros);
    }
  }
}

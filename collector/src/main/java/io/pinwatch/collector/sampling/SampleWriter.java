package io.pinwatch.collector.sampling;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import io.pinwatch.collector.execution.ThreadActivity;
import io.pinwatch.collector.jobs.Variables;
import io.pinwatch.collector.linux.Libc;
import io.pinwatch.frame.Dictionary;
import io.pinwatch.frame.LongTable;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.Distance;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Environment;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.Switches;
import java.util.Arrays;
import java.util.Map;

/** Writes the processes and threads of one job into its sample. */
final class SampleWriter {
  private static final long MILLISECOND = 1_000_000;
  private static final long PAGE_BYTES = new Libc().call("getpagesize");

  private final JobSample.Builder sample;
  private final long now;
  private final PuSet covered;
  private final PuSet online;
  private final ThreadQuota quota;
  private final ThreadRows rows;
  private final Switches.Builder switches = Switches.newBuilder();
  private final Dictionary<Map<String, String>> environments = new Dictionary<>();
  private long newCpu;
  private long tracedCpu;

  /**
   * Starts a sample.
   *
   * @param covered the PUs that were traced throughout the frame
   */
  SampleWriter(
      JobSample.Builder sample,
      int threads,
      long now,
      PuSet covered,
      PuSet online,
      ThreadQuota quota) {
    this.sample = sample;
    this.rows = new ThreadRows(threads);
    this.now = now;
    this.covered = covered;
    this.online = online;
    this.quota = quota;
  }

  void add(WatchedProcess process) {
    ProcessThreads threads = process.threads;
    boolean anyTraced = !threads.timeOnPu.isEmpty();
    int[] tracedIndex = new int[anyTraced ? threads.table.size() : 0];
    int before = rows.size();
    var active = new IntObjectHashMap<ThreadActivity>();
    for (int row = 0; row < threads.table.size(); row++) {
      // A thread that /proc has not shown yet is sent when it has, unless it ends first.
      boolean known =
          threads.table.get(row, ThreadField.READ_AT) != 0
              || (threads.hasEnded(row) && threads.table.get(row, ThreadField.START) != 0);
      boolean sent = known && quota.admits(threads.table.get(row, ThreadField.CPU));
      boolean traced = sent && addThread(threads, row);
      ThreadActivity activity = threads.activities.get(row);
      if (sent && activity != null) {
        active.put(rows.size() - 1, activity);
      }
      if (anyTraced) {
        tracedIndex[row] = traced ? rows.size() - 1 : -1;
      }
    }
    if (rows.size() > before) {
      process.published = true;
      addProcess(process);
      addActivities(process, before, active);
      if (anyTraced) {
        addSwitches(threads, tracedIndex);
      }
    }
  }

  void finish() {
    environments
        .values()
        .forEach(
            variables ->
                sample.addEnvironments(Environment.newBuilder().putAllVariables(variables)));
    float coverage = newCpu > 0 ? (float) tracedCpu / newCpu : 0;
    sample.setThreads(rows.encode()).setSwitches(switches.setCoverage(Math.min(1, coverage)));
  }

  private void addProcess(WatchedProcess process) {
    Map<String, String> environment = process.launch.environment();
    var entry =
        ProcessSample.newBuilder()
            .setPid(process.pid)
            .setParentPid(process.parentPid)
            .setStart(Math.min(process.start, now / MILLISECOND))
            .setName(process.name)
            .setForked(process.forked)
            .setMemoryMib(roundedMib(process.residentPages))
            .setEnvironment(environments.indexOf(Variables.shared(environment)));
    if (process.code != null) {
      entry.addAllRuntimes(process.code.runtimes());
    }
    if (!process.unsampledReason.isEmpty()) {
      sample.setUnsampledReason(process.unsampledReason);
    }
    Integer rank = Variables.rank(environment);
    if (rank != null) {
      entry.setRank(rank).setStep(Variables.step(environment));
    }
    sample.addProcesses(entry);
  }

  /** Says whether the trace covered the thread throughout the frame. */
  private boolean addThread(ProcessThreads threads, int row) {
    LongTable<ThreadField> table = threads.table;
    PuSet mask = threads.masks.get(row);
    boolean traced =
        table.get(row, ThreadField.TRACED_PU) >= 0
            && (mask == null
                ? !covered.isEmpty()
                : covered.equals(online) || mask.and(online).without(covered).isEmpty());
    boolean ended = threads.hasEnded(row);
    long until = ended ? Math.min(now, table.get(row, ThreadField.END)) : now;
    if (!traced) {
      table.set(row, ThreadField.TRACED_PU, -1);
      table.set(row, ThreadField.PREEMPTED_AT, 0);
      table.raise(row, ThreadField.STAY_FROM, table.get(row, ThreadField.MOVED) * until);
    }
    table.set(row, ThreadField.MOVED, 0);
    table.raise(row, ThreadField.LONGEST_STAY, until - table.get(row, ThreadField.STAY_FROM));
    long cpu = total(table, row, ThreadField.CPU, ThreadField.TAIL_CPU, ended);
    long used = table.raise(row, ThreadField.PUBLISHED_CPU, cpu);
    newCpu += used;
    tracedCpu += traced ? used : 0;

    int index = rows.add(threads.names.get(row), mask, table.getInt(row, ThreadField.LAST_PU));
    LongTable<ThreadColumn> out = rows.table();
    out.set(index, ThreadColumn.PROCESS, sample.getProcessesCount());
    out.set(index, ThreadColumn.TID, table.get(row, ThreadField.TID));
    out.set(
        index, ThreadColumn.START, Math.min(now, table.get(row, ThreadField.START)) / MILLISECOND);
    out.set(index, ThreadColumn.END, ended ? until / MILLISECOND : ThreadRows.UNKNOWN);
    rows.counters().set(index, ThreadCounter.CPU, micros(cpu));
    rows.counters()
        .set(
            index,
            ThreadCounter.WAIT,
            micros(total(table, row, ThreadField.WAIT, ThreadField.TAIL_WAIT, ended)));
    rows.counters()
        .set(
            index,
            ThreadCounter.MIGRATIONS,
            total(table, row, ThreadField.MIGRATIONS, ThreadField.TAIL_MIGRATIONS, ended));
    out.set(
        index,
        ThreadColumn.LONGEST_STAY,
        Math.min(now, table.get(row, ThreadField.LONGEST_STAY)) / MILLISECOND);
    if (table.get(row, ThreadField.MIGRATIONS_READ_AT) != 0) {
      rows.counters()
          .set(
              index,
              ThreadCounter.INVOLUNTARY_SWITCHES,
              table.get(row, ThreadField.INVOLUNTARY_SWITCHES));
    }
    return traced;
  }

  /** Most threads have always been quiet, so their counts are set all at once. */
  private void addActivities(
      WatchedProcess process, int first, IntObjectHashMap<ThreadActivity> active) {
    if (process.sampled) {
      ThreadActivity.writeNoSamples(rows.counters(), first, rows.size());
    }
    for (var thread : active) {
      if (process.sampled) {
        thread.value.writeSamples(rows.counters(), thread.key);
      }
      thread.value.writeSleeps(rows.counters(), thread.key);
    }
  }

  private void addSwitches(ProcessThreads threads, int[] tracedIndex) {
    for (long key : sorted(threads.timeOnPu)) {
      int row = (int) (key >> Integer.SIZE);
      int micros = (int) Math.min(Integer.MAX_VALUE, threads.timeOnPu.get(key) / 1000);
      if (tracedIndex[row] >= 0 && micros > 0 && ranElsewhere(threads, row, (int) key)) {
        switches.addSplitThread(tracedIndex[row]).addSplitPu((int) key).addSplitMicros(micros);
      }
    }
    for (long key : sorted(threads.moves)) {
      int index = tracedIndex[(int) (key >> Integer.SIZE)];
      if (index >= 0) {
        switches
            .addMoveThread(index)
            .addMoveDistance((int) key)
            .addMoveCount((int) threads.moves.get(key));
      }
    }
  }

  /** A thread that stayed on its last PU needs no split. */
  private static boolean ranElsewhere(ProcessThreads threads, int row, int pu) {
    for (int distance = 0; distance < Distance.ALL.size(); distance++) {
      if (threads.moves.containsKey(ProcessThreads.key(row, distance))) {
        return true;
      }
    }
    return pu != threads.table.get(row, ThreadField.LAST_PU);
  }

  private static long[] sorted(LongLongHashMap map) {
    long[] keys = map.keys().toArray();
    Arrays.sort(keys);
    return keys;
  }

  /**
   * A thread's counters vanish when it ends, so the trace supplies what came after the last read.
   */
  private static long total(
      LongTable<ThreadField> table, int row, ThreadField counter, ThreadField tail, boolean ended) {
    long counted = table.get(row, counter);
    return counted < 0 ? ThreadRows.UNKNOWN : counted + (ended ? table.get(row, tail) : 0);
  }

  /** Rounded up to a power of two. A process that has ended has none. */
  private static int roundedMib(long pages) {
    int mib = Math.clamp(Math.ceilDiv(pages * PAGE_BYTES, 1 << 20), 0, 1 << 30);
    return mib <= 1 ? mib : Integer.highestOneBit(mib - 1) << 1;
  }

  private static long micros(long nanos) {
    return nanos < 0 ? ThreadRows.UNKNOWN : nanos / 1000;
  }
}

package io.pinwatch.testing;

import io.pinwatch.frame.LongTable;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.Quota;
import io.pinwatch.wire.Scheduler;
import io.pinwatch.wire.Switches;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A job's part on a {@link SimulatedNode}. Threads are added to the process that was added last.
 */
public final class SimulatedJob {
  private final JobSample.Builder header = JobSample.newBuilder();
  private final Topology topology;
  private final List<Integer> owners = new ArrayList<>();
  final List<SimulatedThread> threads = new ArrayList<>();
  final int from;
  final int to;
  private boolean traced;
  private boolean sampled;
  private Quota quota;
  private int nextTid;

  SimulatedJob(String id, String user, Topology topology, int from, int to) {
    this.topology = topology;
    this.from = from;
    this.to = to;
    header
        .setIdentity(JobIdentity.newBuilder().setId(id).setUser(user).setChosen(true))
        .setSince(from * 1000L);
  }

  public SimulatedJob with(Consumer<JobSample.Builder> change) {
    change.accept(header);
    return this;
  }

  /** Under a scheduler, or none, and not named by its owner. */
  public SimulatedJob under(Scheduler scheduler) {
    header.getIdentityBuilder().setScheduler(scheduler).setChosen(false);
    return this;
  }

  public SimulatedJob traced() {
    traced = true;
    return this;
  }

  /** It is known what its threads execute. */
  public SimulatedJob sampled() {
    sampled = true;
    return this;
  }

  /** Changes the process that was added last. */
  public SimulatedJob that(Consumer<ProcessSample.Builder> change) {
    change.accept(header.getProcessesBuilder(header.getProcessesCount() - 1));
    return this;
  }

  public SimulatedJob loads(String... runtimes) {
    return that(process -> process.addAllRuntimes(List.of(runtimes)));
  }

  public SimulatedJob limitedTo(double pus, int throttledOfTenPeriods, boolean onAncestor) {
    quota =
        Quota.newBuilder()
            .setLimitPus(pus)
            .setThrottledPeriods(throttledOfTenPeriods)
            .setOnAncestor(onAncestor)
            .build();
    return this;
  }

  /** Its first thread is its main thread. Variables are given as NAME=VALUE. */
  public SimulatedJob process(
      int pid, int parentPid, String name, Integer rank, String... variables) {
    var process =
        ProcessSample.newBuilder()
            .setPid(pid)
            .setParentPid(parentPid)
            .setName(name)
            .setStart(from * 1000L)
            .setEnvironment(header.getEnvironmentsCount());
    header.addProcesses(rank == null ? process : process.setRank(rank));
    var environment = header.addEnvironmentsBuilder();
    Stream.of(variables)
        .map(variable -> variable.split("=", 2))
        .forEach(pair -> environment.putVariables(pair[0], pair[1]));
    nextTid = pid;
    return this;
  }

  public SimulatedThread thread() {
    if (header.getProcessesCount() == 0) {
      process(1000, 1, "solver", null);
    }
    int process = header.getProcessesCount() - 1;
    threads.add(
        new SimulatedThread(
            nextTid++, header.getProcesses(process).getName(), topology.online(), from));
    owners.add(process);
    return threads.getLast();
  }

  public SimulatedJob threads(int count, ObjIntConsumer<SimulatedThread> plan) {
    IntStream.range(0, count).forEach(index -> plan.accept(thread(), index));
    return this;
  }

  JobSample sample(int second) {
    var rows = new ThreadRows(threads.size());
    var switches = Switches.newBuilder().setCoverage(traced ? 1 : 0);
    long cpu = 0;
    for (int i = 0; i < threads.size(); i++) {
      SimulatedThread thread = threads.get(i);
      cpu += thread.cpu(second);
      if (thread.born <= second && thread.dies > second - 1) {
        int row = addRow(rows, thread, owners.get(i), second);
        for (ThreadCounter counter : ThreadCounter.ALL) {
          if (sampled && counter.unit == ThreadCounter.Unit.CPU_SAMPLES) {
            rows.counters().set(row, counter, thread.samples(counter, second));
          } else if (thread.sleepsOn != null && counter.unit == ThreadCounter.Unit.SLEEP_SAMPLES) {
            rows.counters().set(row, counter, counter == thread.sleepsOn ? second : 0);
          }
        }
        if (traced && thread.hops > 0 && thread.born < second) {
          switches
              .addSplitThread(row)
              .addSplitPu(thread.pu)
              .addSplitMicros(1)
              .addSplitThread(row)
              .addSplitPu(thread.otherPu)
              .addSplitMicros(1);
          switches
              .addMoveThread(row)
              .addMoveDistance(topology.distance(thread.pu, thread.otherPu).index())
              .addMoveCount(thread.hops);
        }
      }
    }
    var sample = header.clone().setCpu(cpu).setThreads(rows.encode()).setSwitches(switches);
    if (quota != null) {
      long throttled = quota.getThrottledPeriods() * second;
      sample.addQuotas(
          quota.toBuilder()
              .setPeriods(10L * second)
              .setThrottledPeriods(throttled)
              .setThrottled(50 * throttled));
    }
    return sample.build();
  }

  private static int addRow(ThreadRows rows, SimulatedThread thread, int process, int second) {
    int pu = thread.hops > 0 && second % 2 == 1 ? thread.otherPu : thread.pu;
    int row = rows.add(thread.name, thread.mask.size() == 1 ? PuSet.only(pu) : thread.mask, pu);
    long start = Math.round(thread.born * 1000);
    long until = Math.round(Math.min(second, thread.dies) * 1000);
    LongTable<ThreadColumn> table = rows.table();
    table.set(row, ThreadColumn.PROCESS, process);
    table.set(row, ThreadColumn.TID, thread.tid);
    table.set(row, ThreadColumn.START, start);
    table.set(row, ThreadColumn.END, thread.dies <= second ? until : ThreadRows.UNKNOWN);
    rows.counters().set(row, ThreadCounter.CPU, 1000 * thread.cpu(second));
    rows.counters().set(row, ThreadCounter.WAIT, 1000 * thread.waited(second));
    rows.counters().set(row, ThreadCounter.MIGRATIONS, thread.hops * (until - start) / 1000);
    table.set(
        row,
        ThreadColumn.LONGEST_STAY,
        thread.hops > 0 ? Math.min(until - start, 1000 / thread.hops) : until - start);
    return row;
  }
}

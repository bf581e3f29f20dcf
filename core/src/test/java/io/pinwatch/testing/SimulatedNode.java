package io.pinwatch.testing;

import com.google.protobuf.ByteString;
import io.pinwatch.frame.Column;
import io.pinwatch.frame.Deltas;
import io.pinwatch.frame.Machines;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.run.Pu;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.Environment;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessSample;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A node whose jobs have known totals: busy threads, pinned evenly to the first few PUs. */
public final class SimulatedNode {
  private record Job(String id, String user, int threads, int pus, int from, int to) {}

  private final String name;
  private final int pus;
  private final ByteString machine;
  private final List<Job> jobs = new ArrayList<>();

  public SimulatedNode(String name, int pus) {
    this.name = name;
    this.pus = pus;
    List<Pu> all = IntStream.range(0, pus).mapToObj(pu -> new Pu(pu, pu, 0, 0, 0, null)).toList();
    this.machine = Machines.encode(new Topology(all, PuSet.EMPTY));
  }

  /**
   * The job is in the frames of these seconds, both included. It uses pus × (to − from) seconds.
   */
  public SimulatedNode runs(String id, String user, int threads, int pus, int from, int to) {
    jobs.add(new Job(id, user, threads, pus, from, to));
    return this;
  }

  public Frame frame(int second) {
    var frame =
        Frame.newBuilder()
            .setCluster("test")
            .setNode(name)
            .setBootId("boot")
            .setNumber(second)
            .setUptime(second * 1000L)
            .setMachine(machine);
    Deltas.encode(pus, pu -> busy(pu, second), frame::addPuBusy);
    jobs.stream()
        .filter(job -> job.from() <= second && second <= job.to())
        .forEach(job -> frame.addJobs(sample(job, second)));
    return frame.build();
  }

  private long busy(int pu, int second) {
    return jobs.stream()
        .filter(job -> pu < job.pus())
        .mapToLong(job -> 1000L * (Math.clamp(second, job.from(), job.to()) - job.from()))
        .sum();
  }

  private static JobSample sample(Job job, int second) {
    long start = job.from() * 1000L;
    long life = second * 1000L - start;
    long cpu = life * job.pus() / job.threads();
    var rows = new ThreadRows(job.threads());
    for (int thread = 0; thread < job.threads(); thread++) {
      int pu = thread % job.pus();
      int row = rows.add("solver", PuSet.only(pu), pu);
      rows.table().set(row, Column.PROCESS, 0);
      rows.table().set(row, Column.TID, 1000L + thread);
      rows.table().set(row, Column.START, start);
      rows.table().set(row, Column.END, ThreadRows.UNKNOWN);
      rows.table().set(row, Column.CPU, cpu);
      rows.table().set(row, Column.WAIT, life - cpu);
      rows.table().set(row, Column.MIGRATIONS, 0);
      rows.table().set(row, Column.LONGEST_STAY, life);
    }
    return JobSample.newBuilder()
        .setIdentity(JobIdentity.newBuilder().setId(job.id()).setUser(job.user()).setChosen(true))
        .setSince(start)
        .setCpu(cpu * job.threads())
        .addEnvironments(Environment.getDefaultInstance())
        .addProcesses(ProcessSample.newBuilder().setPid(1000).setStart(start).setName("solver"))
        .setThreads(rows.encode())
        .build();
  }
}

package io.pinwatch.testing;

import com.google.protobuf.ByteString;
import io.pinwatch.frame.PuBusy;
import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A node whose jobs have known totals, and which gives the frame of any second. */
public final class SimulatedNode {
  private final String name;
  private final Topology topology;
  private final ByteString machine;
  private final List<SimulatedJob> jobs = new ArrayList<>();
  private final Map<Integer, Double> neighbours = new HashMap<>();

  public SimulatedNode(String name, int pus) {
    this(name, Topologies.flat(pus));
  }

  public SimulatedNode(String name, Topology topology) {
    this.name = name;
    this.topology = topology;
    this.machine = TopologyCoding.encode(topology);
  }

  /** The job is in the frames of these seconds, both included. */
  public SimulatedJob job(String id, String user, int from, int to) {
    jobs.add(new SimulatedJob(id, user, topology, from, to));
    return jobs.getLast();
  }

  /** A job that starts in second 1, and does not end. */
  public SimulatedJob job() {
    return job("job", "ada", 1, Integer.MAX_VALUE);
  }

  /** Busy threads, pinned evenly to the first few PUs. They use pus × (to − from) seconds. */
  public SimulatedNode runs(String id, String user, int threads, int pus, int from, int to) {
    double share = (double) pus / threads;
    job(id, user, from, to)
        .threads(
            threads,
            (thread, index) -> thread.pinned(index % pus).runs(share, 1 - share).lives(from, to));
    return this;
  }

  /** Something that is no job takes this share of a PU. */
  public SimulatedNode neighbour(int pu, double share) {
    neighbours.put(pu, share);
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
    long[] busy = new long[topology.pus().size()];
    neighbours.forEach((pu, share) -> busy[pu] += Math.round(share * second * 1000));
    for (SimulatedJob job : jobs) {
      job.threads.forEach(thread -> busy[thread.pu] += thread.cpu(Math.min(second, job.to)));
      if (job.from <= second && second <= job.to) {
        frame.addJobs(job.sample(second));
      }
    }
    return frame.setPuBusy(PuBusy.encode(busy.length, pu -> busy[pu])).build();
  }
}

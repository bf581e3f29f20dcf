package io.pinwatch.faults;

import io.pinwatch.collector.delivery.FrameSender;
import io.pinwatch.collector.delivery.IngestClient;
import io.pinwatch.collector.delivery.Spool;
import io.pinwatch.frame.Frames;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Coverage;
import io.pinwatch.wire.Frame;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Nodes that run jobs of known cost, and deliver a frame a second through the collector's own
 * sender and spool. Every fourth spool is on the small disk.
 */
final class SimulatedCluster implements AutoCloseable {
  static final String USER = "ada";

  /** Runs on every node, stops computing when the other jobs have ended, and never ends. */
  static final String LASTING_JOB = "lasting";

  private static final int NODES = 24;
  private static final int LONGEST_JOB = 30;

  record Node(
      String name, SimulatedNode model, Path spool, boolean onSmallDisk, FrameSender frameSender) {}

  /** On each of its nodes, its threads share the PUs evenly from one second to another. */
  record Job(String id, List<Node> nodes, int threads, int pus, int from, int to) {}

  private final List<Node> nodes = new ArrayList<>();
  private final List<Job> jobs = new ArrayList<>();
  private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
  private int second;

  /** The jobs' last second is the one given. The nodes go on until they are closed. */
  SimulatedCluster(Path folder, TestDeployment rig, long seed, int seconds) throws IOException {
    for (int i = 0; i < NODES; i++) {
      String name = "node" + i;
      boolean small = i % 4 == 0;
      Path spool = small ? rig.disk().resolve(name) : folder.resolve("spools").resolve(name);
      var frameSender =
          new FrameSender(
              new IngestClient(URI.create(rig.ingestSite().url()), TestDeployment.TOKEN),
              new Spool(spool, (long) Spool.DEFAULT_MIB << 20),
              _ -> {});
      var model = new SimulatedNode(name, 4);
      model
          .job(LASTING_JOB, USER, 0, Integer.MAX_VALUE)
          .thread()
          .pinned(3)
          .during(0, seconds, 1, 0);
      nodes.add(new Node(name, model, spool, small, frameSender));
    }
    schedule(new Random(seed), seconds);
    var _ = ticker.scheduleAtFixedRate(this::sample, 0, 1, TimeUnit.SECONDS);
  }

  /** Many jobs are in two or three frames only, so that no later frame makes up for a lost one. */
  private void schedule(Random random, int seconds) {
    int[] freeFrom = new int[NODES];
    for (int now = 1; now < seconds; now++) {
      int from = now;
      var free =
          new ArrayList<>(
              IntStream.range(0, NODES).filter(i -> freeFrom[i] <= from).boxed().toList());
      Collections.shuffle(free, random);
      while (!free.isEmpty()) {
        List<Integer> chosen = free.subList(0, Math.min(free.size(), 1 + random.nextInt(3)));
        int to =
            Math.min(seconds, from + 1 + random.nextInt(random.nextBoolean() ? 2 : LONGEST_JOB));
        var job =
            new Job(
                "job" + jobs.size(),
                chosen.stream().map(nodes::get).toList(),
                2 << random.nextInt(3),
                1 + random.nextInt(2),
                from,
                to);
        job.nodes()
            .forEach(node -> node.model().runs(job.id(), USER, job.threads(), job.pus(), from, to));
        jobs.add(job);
        chosen.forEach(i -> freeFrom[i] = to + 1);
        chosen.clear();
      }
    }
  }

  private void sample() {
    for (Node node : nodes) {
      Coverage coverage =
          Coverage.newBuilder().setDroppedFrames(node.frameSender().dropped()).build();
      Frame frame = node.model().frame(second).toBuilder().setCoverage(coverage).build();
      node.frameSender().send(Frames.encode(frame));
    }
    second++;
  }

  List<Node> nodes() {
    return nodes;
  }

  List<Job> jobs() {
    return jobs;
  }

  @Override
  public void close() {
    ticker.close();
    nodes.parallelStream().forEach(node -> node.frameSender().close());
  }
}

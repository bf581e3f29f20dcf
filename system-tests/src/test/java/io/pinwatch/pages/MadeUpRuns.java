package io.pinwatch.pages;

import io.pinwatch.findings.Diagnosis;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Counters;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Pu;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.run.ThreadRun;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Runs on machines larger than a test has. */
public final class MadeUpRuns {
  private static final double WALL_SECONDS = 60;
  private static final int STACKED = 8;

  private MadeUpRuns() {}

  /**
   * One rank on each node, whose PUs are in two packages. Threads take the PUs in turn, except that
   * the first eight of the last node share PU 0.
   */
  public static Run stacked(int nodes, int threads, int pus) {
    var random = new Random(1);
    int cores = pus / 2;
    List<Pu> machine =
        IntStream.range(0, pus)
            .mapToObj(
                pu -> {
                  int socket = pu % cores * 2 / cores;
                  return new Pu(pu, pu % cores, socket, socket, socket, null);
                })
            .toList();
    List<Node> parts =
        IntStream.range(0, nodes)
            .mapToObj(
                node -> {
                  List<ThreadRun> team =
                      IntStream.range(0, threads)
                          .mapToObj(
                              at -> thread(at, node == nodes - 1 && at < STACKED, pus, random))
                          .toList();
                  return Node.unmeasured(
                      "node" + node, machine, List.of(ProcessRun.unmeasured(1000, node, team)));
                })
            .toList();
    return Diagnosis.ofReport(
        Run.unmeasured("solver", Configuration.UNKNOWN, parts, List.of()), Thresholds.DEFAULTS);
  }

  private static ThreadRun thread(int number, boolean stacked, int pus, Random random) {
    int pu = stacked ? 0 : number % pus;
    double cpu = stacked ? WALL_SECONDS / 16 : WALL_SECONDS * random.nextDouble(0.9, 1);
    double wait = stacked ? WALL_SECONDS - cpu : random.nextDouble(0.01);
    return new ThreadRun(
        1000 + number,
        "solver",
        null,
        Counters.NONE
            .with(ThreadCounter.CPU, cpu)
            .with(ThreadCounter.WAIT, wait)
            .with(ThreadCounter.MIGRATIONS, 0),
        null,
        WALL_SECONDS,
        cpu / WALL_SECONDS,
        random.nextDouble(0.1),
        random.nextDouble(0.1),
        WALL_SECONDS,
        Integer.toString(pu),
        List.of(new PuShare(pu, 1)));
  }
}

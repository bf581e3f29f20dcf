package io.pinwatch.report;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Run;
import java.nio.charset.StandardCharsets;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs for tests, written as saved runs so that they do not depend on the records' order. */
public final class SampleRuns {
  /** A first-format document with every part of the model. Later releases must keep reading it. */
  public static final String FULL =
      """
      {"format_version":1,"runs":[{"name":"solver",
      "job":{"id":"41","state":"running","user":"u1","started_at":1700000000000,"sampled_at":1700000009000},
      "placement":"exact","notes":["A note."],
      "configuration":{"run_command":"./solver","environment":{"OMP_NUM_THREADS":"2"}},
      "metrics":{"nodes":1,"processes":1,"threads":2,"wall_seconds":9.0,"cpu_seconds":9.0,"migrations":3,
      "load_balance":0.9,"migrations_by_distance":{"core":3}},"rolling":{},
      "nodes":[{"name":"n1","allocation":"0-1","metrics":{},
      "pus":[{"pu":0,"core":0,"package":0,"share":1.0},{"pu":1,"core":1,"package":0,"share":0.0}],
      "processes":[{"pid":10,"rank":0,"metrics":{},"threads":[
      {"tid":10,"name":"solver","cpu_seconds":5.0,"wait_seconds":4.0,"max_same_pu_seconds":9.0,"allowed_pus":"0","pus":[{"pu":0,"share":1.0}]},
      {"tid":11,"name":"solver","cpu_seconds":4.0,"wait_seconds":5.0,"allowed_pus":"0","pus":[{"pu":0,"share":1.0}]}]}]}],
      "regions":[{"function":"step","location":"a.c:7","threads":2,"kind":"parallel","wall_seconds":8.0,"wait_seconds":4.35E-7}],
      "findings":[{"kind":"oversubscription","cause":"narrow-mask","severity":"critical",
      "summary":"2 threads share PU 0.","fix":"Run it with `taskset -c 0-1`.","evidence":{"wait_ratio":0.5},"wasted_core_seconds":9.0}],
      "timeline":[{"seconds":1.0,"wait_ratio":0.5}]}]}"""
          .replace("\n", "");

  private SampleRuns() {}

  /**
   * One process whose threads, numbered from 100, each ran for 10 s on the PU that they are given.
   */
  public static Run placed(int threads, int pus, IntUnaryOperator puOfThread) {
    String machine =
        IntStream.range(0, pus)
            .mapToObj(pu -> "{\"pu\":%d,\"core\":%d}".formatted(pu, pu))
            .collect(Collectors.joining(","));
    String members =
        IntStream.range(0, threads)
            .mapToObj(
                at ->
                    "{\"tid\":%d,\"cpu_seconds\":10,\"pus\":[{\"pu\":%d,\"share\":1}]}"
                        .formatted(100 + at, puOfThread.applyAsInt(at)))
            .collect(Collectors.joining(","));
    return of(
        """
        {"format_version":1,"runs":[{"name":"placed","nodes":[{"name":"n1","pus":[%s],
        "processes":[{"pid":100,"threads":[%s]}]}]}]}"""
            .formatted(machine, members));
  }

  /** A run with a region that scales perfectly and one that always takes a second. */
  public static Run scaled(int threads) {
    return of(
        """
        {"format_version":1,"runs":[{"name":"t%d","metrics":{"workers":%1$d,"wall_seconds":%s},"regions":[
        {"function":"solve","threads":%1$d,"wall_seconds":%s},
        {"function":"reduce","location":"b.c:9","threads":%1$d,"wall_seconds":1}]}]}"""
            .formatted(threads, 1 + 80.0 / threads, 80.0 / threads));
  }

  public static Run of(String document) {
    return RunJson.read("run.json", document.getBytes(StandardCharsets.UTF_8)).getFirst();
  }

  /** Two ranks on two granted cores for 10 s. Both are busy, but the second mostly waits in MPI. */
  public static Run unevenRanks() {
    String rank =
        """
    {"pid":1%d,"rank":%1$d,"metrics":{"workers":1,"wall_seconds":10,"cpu_seconds":9,"useful_seconds":%d,"mpi_seconds":%d},
    "threads":[{"tid":1%1$d,"cpu_seconds":9,"useful_seconds":%2$d,"mpi_seconds":%3$d,"gc_seconds":0}]}""";
    return of(
        """
    {"format_version":1,"runs":[{"name":"lmp","placement":"exact","metrics":{"workers":2,"wall_seconds":10,"allocated_core_seconds":20,
    "cpu_seconds":18,"useful_seconds":10,"mpi_seconds":8,"load_balance":1,"useful_load_balance":0.556},
    "nodes":[{"name":"n","allocation":"0-1","processes":[{"pid":9,"rank":0,"metrics":{"wall_seconds":10,"cpu_seconds":0.01}},%s,%s]}],
    "findings":[{"cause":"ranks","severity":"critical","summary":"s","fix":"f","wasted_core_seconds":8,"expected_speedup":1.67}]}]}"""
            .formatted(rank.formatted(0, 9, 0), rank.formatted(1, 1, 8)));
  }
}

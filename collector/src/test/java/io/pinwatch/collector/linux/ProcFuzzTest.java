package io.pinwatch.collector.linux;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.collector.jobs.BatchJob;
import io.pinwatch.collector.jobs.Variables;
import io.pinwatch.testing.FuzzTarget;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Reads the input as each kind of file under /proc. */
class ProcFuzzTest extends FuzzTarget {
  private final ProcReader reader = new ProcReader();

  @Override
  protected List<byte[]> seeds() {
    return texts(
        "7 (a) b) S 1 7 7 0 -1 4194304 9 0 0 0 25 3 1 0 20 -5 4 0 5000 1 100 18446744073709551615"
            + " 3 4 5 0 0 0 0 0 0 0 0 0 17 3 0 0 0 0 0 6 7 8 9 10 11 12 0\n",
        "cpu  9 9 9 9\ncpu0 10 1 2 500 7 3 4 9 0 0\ncpu1 10 1 2 500 7 3 4 9 0 0\nprocesses 88\n",
        "PMI_RANK=3\0SLURM_CPUS_ON_NODE=8\0SLURM_STEP_NUM_TASKS=4\0SLURM_JOB_NUM_NODES=2\0"
            + ("OMP_PLACES=" + "é😀".repeat(130) + "\0KEY=hush\0"));
  }

  @Override
  protected void check(byte[] input) throws IOException {
    var stat = new Stat();
    if (stat.parse(new Fields().over(input, input.length))) {
      assertThat(stat.lastPu).isBetween(0, PuSet.MAX_PUS - 1);
    }
    Map<String, String> parsed = Variables.parse(input);
    BatchJob batch = BatchJob.of(parsed, "n1");
    assertThat(batch == null || batch.binding().next(PuSet.MAX_PUS) < 0).isTrue();
    checkEnvironment(Variables.kept(parsed));
    checkNodeCounters(input);
  }

  private static void checkEnvironment(Map<String, String> variables) {
    assertThat(variables).doesNotContainKey("KEY");
    assertThat(variables.values()).allMatch(value -> value.codePoints().count() <= 256);
    Integer rank = Variables.rank(variables);
    assertThat(rank == null || rank >= 0).isTrue();
  }

  private void checkNodeCounters(byte[] input) throws IOException {
    Path root = asFiles(input, List.of("proc/stat"));
    Path cpus = root.resolve("sys/devices/system/cpu");
    if (!Files.exists(cpus)) {
      Files.writeString(Files.createDirectories(cpus).resolve("online"), "0");
    }
    try (var counters = new NodeCounters(new Host(root, () -> 0, _ -> null), reader)) {
      counters.read();
      var frame = Frame.newBuilder();
      counters.addTo(frame);
      assertThat(frame.getPuBusy().isEmpty()).isFalse();
    }
  }
}

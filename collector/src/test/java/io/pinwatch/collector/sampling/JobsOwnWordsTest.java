package io.pinwatch.collector.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.collector.linux.FakeHost;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;

/** A refused frame would blind the whole node, so nothing that a job may choose can cause one. */
class JobsOwnWordsTest {
  @Property(tries = 60, seed = "2")
  void theFrameIsAcceptedWhateverAJobCallsThings(
      @ForAll @StringLength(max = 15) @CharRange(from = 1, to = 255) String name,
      @ForAll @StringLength(max = 80) String cgroup,
      @ForAll @StringLength(max = 3000) String value)
      throws IOException {
    var host = new FakeHost(Files.createTempDirectory("host"));
    String[] variables =
        Stream.of(
                "PINWATCH_JOB",
                "PMIX_NAMESPACE",
                "PMI_RANK",
                "OMP_PLACES",
                "SLURM_CPUS_ON_NODE",
                "PINWATCH_MUTE")
            .map(variable -> variable + "=" + value)
            .toArray(String[]::new);
    host.process(100, 1, name, 54_321, "/user.slice/" + cgroup, variables);
    host.process(
        200,
        1,
        name,
        54_321,
        "/pbs/jobid/7" + cgroup,
        "PBS_JOBID=" + value,
        "PBS_JOBNAME=" + value);
    host.process(
        300,
        1,
        name,
        54_321,
        "/",
        "LSB_JOBID=" + value,
        "LSB_JOBINDEX=1",
        "LSB_MCPU_HOSTS=" + value);
    host.process(400, 1, name, 54_321, "/", "FLUX_ENCLOSING_ID=" + value);
    try (var sampling = new Sampling(host, new Scope.Everything())) {
      assertThat(sampling.next().getJobsList()).isNotEmpty();
    } finally {
      host.remove("");
    }
  }
}

package io.pinwatch.collector.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.collector.linux.FakeHost;
import io.pinwatch.wire.JobSample;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose a job is, whatever it puts in its variables and in the names of its cgroups. */
class OwnershipTest {
  private static final String ML = "pod1234abcd-0000-1111-2222-333344445555";
  private static final String HR = "pod9999abcd-0000-1111-2222-333344445555";
  private static final String ML_2 = "pod5555abcd-0000-1111-2222-333344445555";
  private static final String DOCKER = "/docker/" + "ab".repeat(32);

  private static final int ADA = 54_321;

  @TempDir Path root;
  private FakeHost host;

  @BeforeEach
  void createHost() {
    host = new FakeHost(root);
    host.write("var/log/pods/ml_train_" + ML.substring(3) + "/0.log", "");
    host.write("var/log/pods/ml_worker_" + ML_2.substring(3) + "/0.log", "");
    host.write("var/log/pods/hr_pay_" + HR.substring(3) + "/0.log", "");
  }

  private List<String> owners() {
    return Sampling.jobsOf(host, new Scope.Everything()).stream()
        .map(JobSample::getIdentity)
        .map(job -> job.getId() + "|" + job.getNamespace() + "|" + job.getUser())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID", "PINWATCH_JOB"})
  void aVariableJoinsThePodsOfOneNamespaceAndNothingElse(String variable) {
    host.process(100, 1, "a", ADA, "/", variable + "=7");
    host.process(200, 1, "a", ADA, "/kubepods/" + ML + "/c", variable + "=7");
    host.process(201, 1, "a", 0, "/kubepods/" + ML_2 + "/c", variable + "=7");
    host.process(300, 1, "a", ADA, "/kubepods/" + HR + "/c", variable + "=7");
    host.process(400, 1, "a", ADA, DOCKER, variable + "=7");
    host.process(500, 1, "a", ADA, "/kubepods/pod" + "c".repeat(32), variable + "=7");

    assertThat(owners())
        .containsExactly(
            "7||" + ADA, "7|ml|", "7|hr|", "7||container:" + ADA, "7||pod:" + "c".repeat(32));
  }

  @Test
  void aPodKeepsItsNamespaceWhateverCgroupsItMakes() {
    String pod = "/kubepods/" + ML + "/c";
    host.process(100, 1, "a", ADA, pod + "/system.slice/slurmstepd.scope/job_9/step_0/user");
    host.process(200, 1, "a", ADA, pod + "/pbs/jobid/8");
    host.process(300, 1, "a", ADA, pod + "/kubepods/" + HR);
    host.process(301, 1, "a", ADA, pod + "/user@54321.service" + DOCKER);

    assertThat(owners()).containsExactly("9|ml|", "8|ml|", "train|ml|");
  }

  @Test
  void nothingEntersANamespaceByNamingACgroupAfterAPod() {
    host.process(100, 1, "a", ADA, "/user.slice/user-54321.slice/user@54321.service/" + HR);
    host.process(200, 1, "a", ADA, "/slurm/uid_54321/job_9/step_0/" + HR);
    host.process(300, 1, "a", ADA, DOCKER + "/kubepods/" + HR);

    assertThat(owners())
        .containsExactly(
            "pod-9999abcd000011112222333344445555||" + ADA, "9||" + ADA, "docker-abababababab||");
    assertThat(Sampling.jobsOf(host, new Scope.Everything()))
        .extracting(JobSample::getPod)
        .containsOnly("");
  }

  @Test
  void theContainerThatHoldsTheCollectorCountsAsTheMachine() {
    host.write("proc/self/cgroup", "0::" + DOCKER);
    host.process(100, 1, "a", ADA, DOCKER, "SLURM_JOB_ID=7");
    host.process(200, 1, "a", ADA, DOCKER + "/kubepods/" + HR);
    host.process(300, 1, "daemon", 0, DOCKER);

    assertThat(owners()).containsExactly("7||" + ADA, "pay|hr|");
  }
}

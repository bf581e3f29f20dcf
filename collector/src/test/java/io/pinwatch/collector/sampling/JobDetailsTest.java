package io.pinwatch.collector.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.collector.linux.FakeHost;
import io.pinwatch.run.Job;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessSample;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the scheduler calls a job. */
class JobDetailsTest {
  private static final int ADA = 54_321;

  @TempDir Path root;
  private FakeHost host;

  @BeforeEach
  void createHost() {
    host = new FakeHost(root);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          12       | SLURM_JOB_ID=12;SLURM_JOB_NAME=md;SLURM_JOB_ACCOUNT=bio;SLURM_JOB_PARTITION=long;SLURM_ARRAY_JOB_ID=9;SLURM_ARRAY_TASK_ID=3
          9[3].pbs | PBS_JOBID=9[3].pbs;PBS_JOBNAME=md;PBS_ACCOUNT=bio;PBS_QUEUE=long
          9[3]     | LSB_JOBID=9;LSB_JOBINDEX=3;LSB_JOBNAME=md[3];LSB_PROJECT_NAME=bio;LSB_QUEUE=long
          """)
  void anArraysElementReachesTheRunWithItsDetails(String id, String variables) {
    host.process(100, 1, "solver", ADA, "/", variables.split(";", -1));
    try (var sampling = new Sampling(host, new Scope.Everything())) {
      assertThat(sampling.next().getJobs(0).getIdentity().getId()).isEqualTo(id);
      assertThat(sampling.run.job())
          .extracting(Job::name, Job::account, Job::partition, Job::arrayId, Job::arrayIndex)
          .containsExactly("md", "bio", "long", "9", "3");
    }
  }

  @Test
  void neitherLsfsCommandLineNorAPathLeavesTheNode() {
    host.process(
        100,
        1,
        "solver",
        ADA,
        "/",
        "LSB_JOBID=9",
        "LSB_JOBINDEX=0",
        "LSB_JOBNAME=solver --password hush",
        "I_MPI_ROOT=/home/hush");

    JobSample job = Sampling.onlyJobOf(host);

    assertThat(job.getIdentity().getId()).isEqualTo("9");
    assertThat(job.toString()).contains("I_MPI_ROOT").doesNotContain("hush");
  }

  @Test
  void aBatchScriptIsNoRankButItsStepsTasksAre() {
    host.process(100, 1, "script", ADA, "/", "SLURM_JOB_ID=1", "SLURM_PROCID=0");
    host.process(
        101, 1, "shell", ADA, "/", "SLURM_JOB_ID=1", "SLURM_PROCID=0", "SLURM_STEP_ID=4294967290");
    host.process(102, 1, "task", ADA, "/", "SLURM_JOB_ID=1", "SLURM_PROCID=0", "SLURM_STEP_ID=0");

    assertThat(Sampling.onlyJobOf(host).getProcessesList())
        .extracting(ProcessSample::hasRank)
        .containsExactly(false, false, true);
  }

  @Test
  void whatAnyProcessMutesIsMutedForTheJob() {
    host.process(100, 1, "script", ADA, "/", "PINWATCH_JOB=j");
    host.process(
        101, 100, "a", ADA, "/", "PINWATCH_JOB=j", "PINWATCH_MUTE=Imbalance, narrow-mask,<b>");
    host.process(102, 100, "b", ADA, "/", "PINWATCH_JOB=j", "PINWATCH_MUTE=quota,imbalance");

    assertThat(Sampling.onlyJobOf(host).getDetails().getMuted())
        .isEqualTo("imbalance,narrow-mask,quota");
  }

  @ParameterizedTest
  @CsvSource({
    "web-api-7d9c6b5f4d-x2k9p, A=1, web-api",
    "backup-29012345-x2k9p, A=1, backup",
    "train-3-x2k9p, A=1, train-3",
    "train-3-x2k9p, JOB_COMPLETION_INDEX=3, train",
    "db-12, A=1, db",
    "my-shell, A=1, ''"
  })
  void aPodsWorkloadComesFromItsName(String pod, String variable, String workload) {
    host.write("var/log/pods/ml_" + pod + "_" + "c".repeat(32) + "/0.log", "");
    host.process(100, 1, "a", ADA, "/kubepods/pod" + "c".repeat(32), variable);

    assertThat(Sampling.onlyJobOf(host).getDetails().getWorkload()).isEqualTo(workload);
  }
}

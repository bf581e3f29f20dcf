package io.pinwatch.collector.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pinwatch.collector.linux.FakeHost;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessSample;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each scheduler has granted, on a machine whose PUs n and n + 4 are one core. */
class GrantTest {
  private static final int ADA = 54_321;

  @TempDir Path root;
  private FakeHost host;

  @BeforeEach
  void createHost() {
    host = new FakeHost(root);
  }

  private static String grant(JobSample job) {
    return job.getGrantUnknown()
        ? "unknown"
        : "%d of %s, %d per CPU"
            .formatted(job.getDeclaredPus(), job.getAllocation(), job.getPusPerCpu());
  }

  private void batchScript(String name, int cpus, String mask) {
    host.process(90, 1, "slurmstepd", 0, "/");
    host.process(100, 90, name, ADA, "/", "SLURM_JOB_ID=1", "SLURM_CPUS_ON_NODE=" + cpus);
    host.masks.put(100, PuSet.parse(mask));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LSB_JOBID=1                                                 | unknown
          LSB_JOBID=1;LSB_DJOB_NUMPROC=1                              | 1 of 0-7, 0 per CPU
          LSB_JOBID=1;LSB_DJOB_NUMPROC=5;LSB_MCPU_HOSTS=n0 3 n1.lab 2 | 2 of 0-7, 0 per CPU
          LSB_JOBID=1;LSB_DJOB_NUMPROC=5;LSB_MCPU_HOSTS=a 3 b 2       | unknown
          LSB_JOBID=1;LSB_DJOB_NUMPROC=1;LSB_BIND_CPU_LIST=1,5        | 2 of 1,5, 2 per CPU
          LSB_JOBID=1;LSB_BIND_CPU_LIST=junk                          | unknown
          PBS_JOBID=1.head                                            | unknown
          PBS_JOBID=1.head;NCPUS=3                                    | 3 of 0-7, 0 per CPU
          PBS_JOBID=1.head;PBS_NUM_PPN=2                              | 2 of 0-7, 0 per CPU
          FLUX_JOB_ID=f1                                              | unknown
          SLURM_JOB_ID=1                                              | unknown
          PINWATCH_JOB=1;NCPUS=3                                      | 0 of 0-7, 0 per CPU
          """)
  void fromVariables(String variables, String expected) {
    host.write("proc/sys/kernel/hostname", "n1");
    host.process(100, 1, "solver", ADA, "/", variables.split(";", -1));

    assertThat(grant(Sampling.onlyJobOf(host))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          slurm_script | 4 | 0-1,4-5 | 4 of 0-1,4-5, 1 per CPU
          bash         | 2 | 0-1,4-5 | 4 of 0-1,4-5, 2 per CPU
          slurm_script | 4 | 0-7     | 4 of 0-7, 0 per CPU
          slurm_script | 4 | 0       | 4 of 0-7, 0 per CPU
          solver       | 1 | 3       | 1 of 0-7, 0 per CPU
          """)
  void fromTheMaskOfSlurmsBatchScript(String name, int cpus, String mask, String expected) {
    batchScript(name, cpus, mask);

    assertThat(grant(Sampling.onlyJobOf(host))).isEqualTo(expected);
  }

  @Test
  void whatTheJobDoesToItsAffinityChangesNothing() {
    batchScript("slurm_script", 2, "0,4");
    try (var sampling = new Sampling(host, new Scope.Everything())) {
      sampling.next();
      host.masks.put(100, PuSet.parse("1-3"));
      host.totals(100, 90, "bash", 1, 1, 0);
      host.process(
          101,
          100,
          "solver",
          ADA,
          "/",
          "SLURM_JOB_ID=1",
          "SLURM_CPU_BIND_TYPE=mask_cpu:",
          "SLURM_CPU_BIND_LIST=0xE");

      JobSample job = sampling.until(frame -> frame.getJobs(0).getProcessesCount() == 2).getJobs(0);

      assertThat(grant(job)).isEqualTo("2 of 0,4, 1 per CPU");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"0x11,0x22 | 4 of 0-1,4-5, 1 per CPU", "0x11 | 4 of 0-7, 0 per CPU"})
  void aStepsBindingCountsOnceItCoversTheJobsCpus(String masks, String expected) {
    host.process(
        100,
        1,
        "solver",
        ADA,
        "/",
        "SLURM_JOB_ID=1",
        "SLURM_CPUS_ON_NODE=2",
        "SLURM_JOB_CPUS_PER_NODE=4(x3)",
        "SLURM_CPU_BIND_TYPE=mask_cpu:",
        "SLURM_CPU_BIND_LIST=" + masks);

    assertThat(grant(Sampling.onlyJobOf(host))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | 0-1,4-5 | 0-1,4-5 | 4 of 0-1,4-5, 2 per CPU
          4 | 0-7     | 0-7     | 8 of 0-7, 2 per CPU
          4 | ''      | 0-7     | 4 of 0-7, 0 per CPU
          2 | 0-7     | 0-7     | 2 of 0-7, 0 per CPU
          """)
  void fromACpusetThatWasSetForTheJob(int cpus, String set, String effective, String expected) {
    String job = "/system.slice/slurmstepd.scope/job_1";
    host.process(
        100, 1, "solver", ADA, job + "/step_0", "SLURM_JOB_ID=1", "SLURM_CPUS_ON_NODE=" + cpus);
    host.write("sys/fs/cgroup" + job + "/cpuset.cpus", set);
    host.write("sys/fs/cgroup" + job + "/cpuset.cpus.effective", effective);

    assertThat(grant(Sampling.onlyJobOf(host))).isEqualTo(expected);
  }

  @Test
  void fluxBatchIsOneJobWithThePusOfItsOuterShell() {
    host.process(90, 1, "flux-shell", ADA, "/");
    host.masks.put(90, PuSet.parse("2-3,6-7"));
    host.process(
        100, 90, "flux-broker-0", ADA, "/", "FLUX_JOB_ID=fA", "FLUX_TASK_RANK=0", "PMI_RANK=0");
    host.process(101, 100, "script", ADA, "/", "FLUX_ENCLOSING_ID=fA");
    host.process(102, 100, "flux-shell", ADA, "/");
    host.masks.put(102, PuSet.parse("2,6"));
    host.process(103, 102, "solver", ADA, "/", "FLUX_JOB_ID=fB", "FLUX_TASK_RANK=1");
    host.process(
        104,
        1,
        "orphan",
        ADA,
        "/",
        "FLUX_JOB_ID=fD",
        "FLUX_ENCLOSING_ID=fC",
        "FLUX_JOB_ID_PATH=/fA/fC/fD");

    JobSample job = Sampling.onlyJobOf(host);

    assertThat(job.getIdentity().getId()).isEqualTo("fA");
    assertThat(grant(job)).isEqualTo("4 of 2-3,6-7, 0 per CPU");
    assertThat(job.getProcessesList())
        .hasSize(5)
        .filteredOn(ProcessSample::hasRank)
        .extracting(ProcessSample::getPid, ProcessSample::getStep)
        .containsExactly(tuple(103, "fB"));
  }
}

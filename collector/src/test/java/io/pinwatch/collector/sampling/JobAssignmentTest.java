package io.pinwatch.collector.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pinwatch.collector.linux.FakeHost;
import io.pinwatch.collector.linux.Libc;
import io.pinwatch.frame.Frames;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.Quota;
import io.pinwatch.wire.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Which job a process belongs to, and what the job was granted. */
class JobAssignmentTest {
  private static final String POD =
      "kubepods-burstable-pod1234abcd_0000_1111_2222_333344445555.slice";
  private static final String STEPS = "/system.slice/slurmstepd.scope";
  private static final int ADA = 54_321;
  private static final int BOB = 54_322;

  @TempDir Path root;
  private FakeHost host;

  @BeforeEach
  void createHost() {
    host = new FakeHost(root);
  }

  private List<JobSample> jobs(Scope scope) {
    return Sampling.jobsOf(host, scope);
  }

  private JobSample onlyJob() {
    return Sampling.onlyJobOf(host);
  }

  @Test
  void jobsBeyondTheLimitAreLeftOutAndTheFrameSaysSo() {
    for (int pid = 100; pid <= 100 + Frames.MAX_JOBS; pid++) {
      host.process(pid, 1, "solver", ADA, "/pbs/jobid/" + pid);
    }
    try (var sampling = new Sampling(host, new Scope.Everything())) {
      Frame frame =
          sampling.until(next -> next.getCoverage().getBlindReason().contains("4096 jobs"));

      assertThat(frame.getJobsCount()).isEqualTo(Frames.MAX_JOBS);
    }
  }

  @Test
  void aSlurmJobHasItsRanksItsWholeCpusetAndItsMemory() {
    host.process(90, 1, "slurmstepd", 0, STEPS + "/job_42/step_3/slurm");
    host.process(91, 90, "sleep", 0, STEPS + "/job_42/step_extern/user/task_special");
    host.process(
        100,
        90,
        "solver",
        ADA,
        STEPS + "/job_42/step_3/user/task_0",
        "SLURM_PROCID=5",
        "SLURM_STEP_ID=3",
        "SLURM_CPUS_ON_NODE=4",
        "PINWATCH_JOB=other",
        "AWS_SECRET=hush");
    host.write("sys/fs/cgroup" + STEPS + "/job_42/cpuset.cpus.effective", "0-1,4-5");
    host.write("sys/fs/cgroup" + STEPS + "/job_42/step_3/user/task_0/cpuset.cpus.effective", "0");
    host.write(
        "sys/fs/cgroup" + STEPS + "/job_42/memory.numa_stat",
        "anon N0=4096 N8=8192\nfile N0=1 N8=1\nanon_thp N0=7 N8=7");

    JobSample job = onlyJob();

    assertThat(job.getIdentity())
        .isEqualTo(
            JobIdentity.newBuilder()
                .setId("42")
                .setUser("" + ADA)
                .setScheduler(Scheduler.SLURM)
                .build());
    assertThat(job.getProcessesList())
        .extracting(ProcessSample::getPid, ProcessSample::getRank, ProcessSample::getStep)
        .containsExactly(tuple(100, 5, "3"));
    assertThat(job.getAllocation()).isEqualTo("0-1,4-5");
    assertThat(job.getDeclaredPus()).isEqualTo(4);
    assertThat(job.getMemoryBytesMap()).isEqualTo(Map.of(0, 4096L, 8, 8192L));
    assertThat(job.toString()).doesNotContain("hush", "script");
  }

  @Test
  void aBatchJobIsSuspendedWhileEveryProcessIsStoppedOrFrozen() {
    String modern = STEPS + "/job_42/step_0/user/task_0";
    String legacy = "/slurm/uid_54321/job_42/step_1";
    host.process(100, 1, "a", ADA, modern);
    host.process(200, 1, "b", ADA, "1:freezer:" + legacy + "\n0::/");
    host.process(300, 1, "c", ADA, "/", "SLURM_JOB_ID=42");
    host.write("sys/fs/cgroup" + modern + "/cgroup.events", "populated 1\nfrozen 1");
    host.write("sys/fs/cgroup/freezer" + legacy + "/freezer.state", "FROZEN");
    assertThat(onlyJob().getSuspended()).isFalse();

    host.stop(300);
    assertThat(onlyJob().getSuspended()).isTrue();

    host.write("sys/fs/cgroup/freezer" + legacy + "/freezer.state", "THAWED");
    assertThat(onlyJob().getSuspended()).isFalse();

    host.stop(200);
    host.write("sys/fs/cgroup" + modern + "/cgroup.events", "populated 1\nfrozen 0");
    assertThat(onlyJob().getSuspended()).isFalse();
  }

  @Test
  void aSlurmPathWithoutAnIdTakesItFromTheStepDaemonsTitle() {
    host.process(90, 1, "slurmstepd", 0, STEPS + "/sEKNKTV3WPV500/step_0/slurm");
    host.title(90, "slurmstepd: [3385.0]\0");
    host.process(
        100, 90, "solver", ADA, STEPS + "/sEKNKTV3WPV500/step_0/user/task_0", "SLURM_JOB_ID=1");

    assertThat(onlyJob().getIdentity().getId()).isEqualTo("3385");
  }

  @Test
  void cgroupV1CountsPagesAndNanoseconds() {
    String path = "/slurm/uid_54321/job_7/step_0";
    host.process(
        100,
        1,
        "solver",
        ADA,
        "3:cpu,cpuacct:" + path + "\n2:memory:" + path + "\n1:cpuset:" + path + "\n0::/");
    host.write("sys/fs/cgroup/cpuset/slurm/uid_54321/job_7/cpuset.effective_cpus", "2-3");
    host.write(
        "sys/fs/cgroup/memory/slurm/uid_54321/job_7/memory.numa_stat",
        "anon=0 N0=0 N8=0\nhierarchical_anon=3 N0=1 N8=2");
    host.write("sys/fs/cgroup/cpu" + path + "/cpu.cfs_quota_us", -1);
    host.write("sys/fs/cgroup/cpu" + path + "/cpu.cfs_period_us", 100_000);
    host.write("sys/fs/cgroup/cpu/slurm/cpu.cfs_quota_us", 150_000);
    host.write("sys/fs/cgroup/cpu/slurm/cpu.cfs_period_us", 100_000);
    host.write(
        "sys/fs/cgroup/cpu/slurm/cpu.stat",
        "nr_periods 10\nnr_throttled 4\nthrottled_time 2000000000");
    long page = new Libc().call("getpagesize");

    JobSample job = onlyJob();

    assertThat(job.getAllocation()).isEqualTo("2-3");
    assertThat(job.getMemoryBytesMap()).isEqualTo(Map.of(0, page, 8, 2 * page));
    assertThat(job.getQuotasList())
        .extracting(
            Quota::getLimitPus,
            Quota::getOnAncestor,
            Quota::getThrottledPeriods,
            Quota::getThrottled)
        .containsExactly(tuple(1.5, true, 4L, 2000L));
  }

  @Test
  void aPodSeenFromInsideAnotherHasItsNameAndItsLimit() {
    host.process(100, 1, "train", ADA, "/../../" + POD + "/cri-containerd-1.scope");
    host.process(200, 1, "sidecar", 0, "/../../" + POD + "/cri-containerd-2.scope");
    host.write("var/log/pods/ml_train-0_1234abcd-0000-1111-2222-333344445555/train/0.log", "");
    String pod = "sys/fs/cgroup/kubepods.slice/kubepods-burstable.slice/" + POD;
    host.write(pod + "/cri-containerd-1.scope/cpu.max", "max 100000");
    host.write(pod + "/cpu.max", "200000 100000");
    host.write(
        pod + "/cpu.stat", "usage_usec 5\nnr_periods 10\nnr_throttled 9\nthrottled_usec 3000");

    JobSample job = onlyJob();

    assertThat(job.getIdentity())
        .isEqualTo(
            JobIdentity.newBuilder()
                .setId("train-0")
                .setNamespace("ml")
                .setScheduler(Scheduler.KUBERNETES)
                .build());
    assertThat(job.getProcessesCount()).isEqualTo(2);
    assertThat(job.getQuotasList())
        .extracting(Quota::getLimitPus, Quota::getOnAncestor, Quota::getThrottled)
        .containsExactly(tuple(2.0, false, 3L));
  }

  @Test
  void aChosenNameJoinsProcessesButNeverUsers() {
    host.process(100, 1, "a", ADA, "/", "PINWATCH_JOB=sweep");
    host.process(200, 1, "b", ADA, "/", "PINWATCH_JOB=sweep");
    host.process(300, 1, "c", BOB, "/", "PINWATCH_JOB=sweep");

    assertThat(jobs(new Scope.Everything()))
        .extracting(job -> job.getIdentity().getId(), JobSample::getProcessesCount)
        .containsExactly(tuple("sweep", 2), tuple("sweep", 1));
    assertThat(jobs(new Scope.User(BOB)))
        .extracting(job -> job.getIdentity().getUser())
        .containsExactly("" + BOB);
  }

  @Test
  void eachTreeBelowALoginShellIsAJobAndDaemonsAreNone() {
    host.process(20, 1, "chronyd", 110, "/system.slice/chrony.service");
    host.totals(20, 1, "chronyd", 1, 500, 0);
    host.process(50, 1, "bash", ADA, "/user.slice");
    host.title(50, "-bash\0");
    host.process(100, 50, "make", ADA, "/user.slice");
    host.process(101, 100, "cc1", ADA, "/user.slice");
    host.totals(101, 100, "cc1", 1, 2, 0);
    host.process(200, 50, "less", ADA, "/user.slice");
    host.process(300, 50, "solver", ADA, "/user.slice", "SLURM_JOB_ID=9", "SLURM_JOB_NUM_NODES=4");
    host.totals(300, 50, "solver", 1, 2, 0);

    assertThat(jobs(new Scope.Everything()))
        .extracting(job -> job.getIdentity().getId(), JobSample::getProcessesCount)
        .containsExactly(tuple("n1-100", 2), tuple("n1-300", 1));
    assertThat(jobs(new Scope.Tree(200)))
        .extracting(job -> job.getIdentity().getId())
        .containsExactly("n1-200");
  }

  @Test
  void mpirunsRankComesBeforeTheOneThatItInherited() {
    host.process(
        100, 1, "solver", ADA, "/", "PBS_JOBID=8.head", "SLURM_PROCID=0", "OMPI_COMM_WORLD_RANK=3");

    JobSample job = onlyJob();

    assertThat(job.getIdentity().getScheduler()).isEqualTo(Scheduler.PBS);
    assertThat(job.getProcesses(0).getRank()).isEqualTo(3);
  }

  @Test
  void anOddCgroupHarmsNoOtherJob() {
    host.process(
        100,
        1,
        "a",
        ADA,
        "junk\n::\n1:cpu:/no/such\0:\"place\"\n2:memory:/\0\n0::/odd",
        "PINWATCH_JOB=odd");
    host.write("sys/fs/cgroup/odd/cpuset.cpus.effective", "9-1,,");
    host.process(200, 1, "b", ADA, "/", "PINWATCH_JOB=plain");

    assertThat(jobs(new Scope.Everything()))
        .extracting(JobSample::getAllocation)
        .containsExactly("0-7", "0-7");
  }

  @Test
  void anOpenDeviceIsAHeldGpuAndIsolatedPusAreNobodysByDefault() throws IOException {
    host.write("proc/driver/nvidia/version", "");
    host.write("sys/devices/system/cpu/isolated", "6-7");
    host.process(100, 1, "train", ADA, "/", "PINWATCH_JOB=gpu");
    host.masks.put(100, PuSet.parse("0-5"));
    Files.createSymbolicLink(
        Files.createDirectory(root.resolve("proc/100/fd")).resolve("7"), Path.of("/dev/nvidia0"));

    JobSample job = onlyJob();

    assertThat(job.getHoldsGpu()).isTrue();
    assertThat(job.getAllocation()).isEqualTo("0-5");
  }

  @Test
  @Timeout(30)
  void anEnvironmentThatHangsHoldsUpNoOtherJob() throws Exception {
    host.process(100, 1, "a", ADA, "/", "PINWATCH_JOB=fine");
    try (var sampling = new Sampling(host, new Scope.Everything())) {
      sampling.next();
      host.process(200, 1, "b", ADA, "/");
      host.remove("proc/200/environ");
      new ProcessBuilder("mkfifo", root.resolve("proc/200/environ").toString()).start().waitFor();
      host.process(300, 1, "c", ADA, "/", "PINWATCH_JOB=later");

      assertThat(
              sampling.until(frame -> frame.getJobsCount() == 2).getJobs(1).getIdentity().getId())
          .isEqualTo("later");
    }
  }

  @Test
  void aHiddenProcIsNotTakenForAnIdleNode() {
    host.remove("proc/1");
    try (var sampling = new Sampling(host, new Scope.Everything())) {
      assertThat(sampling.next().getCoverage().getBlindReason()).contains("hidepid");
    }
  }

  @Test
  void aPodsIdleSandboxDoesNotWidenItsExclusivePus() {
    String pod = "/kubepods.slice/" + POD;
    host.process(100, 1, "pause", 65_535, pod + "/sandbox");
    host.process(200, 1, "train", ADA, pod + "/main");
    host.totals(200, 1, "train", 1, 5, 0);
    host.write("sys/fs/cgroup" + pod + "/sandbox/cpuset.cpus.effective", "0-7");
    host.write("sys/fs/cgroup" + pod + "/main/cpuset.cpus.effective", "2-3");

    assertThat(onlyJob().getAllocation()).isEqualTo("2-3");
  }

  @Test
  void oneRankByItselfHasOnlyItsPartOfTheJobsPusAndNoneOfItsMemory() {
    host.process(
        100,
        1,
        "solver",
        ADA,
        STEPS + "/job_42/step_0/user/task_0",
        "SLURM_CPUS_ON_NODE=8",
        "SLURM_STEP_NUM_TASKS=8",
        "SLURM_JOB_NUM_NODES=2");
    host.write(
        "sys/fs/cgroup" + STEPS + "/job_42/memory.numa_stat", "anon N0=4000000000 N8=4000000000");

    JobSample job = jobs(new Scope.OneJob(100, null)).getFirst();

    assertThat(job.getDeclaredPus()).isEqualTo(2);
    assertThat(job.getMemoryBytesMap()).isEmpty();
  }

  @Test
  void aCollectorThatSeesOnlyItselfSaysSo() {
    try (var sampling = new Sampling(host, new Scope.Everything())) {
      assertThat(sampling.next().getCoverage().getBlindReason()).contains("PID namespace");
    }
  }

  @Test
  void aNamedJobIsFoundByItsIdOrAsAnArraysElement() {
    host.process(
        100, 1, "a", ADA, "/", "SLURM_JOB_ID=12", "SLURM_ARRAY_JOB_ID=9", "SLURM_ARRAY_TASK_ID=3");
    host.process(101, 100, "bare", ADA, "/");
    host.process(
        200, 1, "b", ADA, "/", "SLURM_JOB_ID=13", "SLURM_ARRAY_JOB_ID=9", "SLURM_ARRAY_TASK_ID=4");

    for (String id : List.of("12", "9_3")) {
      assertThat(jobs(new Scope.NamedJob(id)))
          .flatExtracting(JobSample::getProcessesList)
          .extracting(ProcessSample::getPid)
          .containsExactly(100, 101);
    }
    assertThat(jobs(new Scope.NamedJob("9"))).isEmpty();
  }
}

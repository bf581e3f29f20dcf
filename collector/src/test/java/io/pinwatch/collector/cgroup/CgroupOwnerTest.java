package io.pinwatch.collector.cgroup;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.wire.Scheduler;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CgroupOwnerTest {
  private static final String CONTAINER = "ab".repeat(32);

  private static CgroupOwner of(String path) {
    return CgroupOwner.of(
        CgroupMembership.parse(
            "4:cpu,cpuacct:"
                + path.replace("ID", CONTAINER)
                    .replace("U_U", "1234abcd_0000_1111_2222_333344445555")
                    .replace("U-U", "1234abcd-0000-1111-2222-333344445555")),
        CgroupMembership.NONE);
  }

  @ParameterizedTest
  @CsvSource({
    "/slurm/uid_1000/job_42/step_0/task_3, SLURM, 42, 0",
    "/slurm_n01/uid_1000/job_42/step_batch, SLURM, 42, batch",
    "/system.slice/slurmstepd.scope/job_42/step_extern/user/task_special, SLURM, 42, extern",
    "/system.slice/n01_slurmstepd.scope/job_42/step_7/user/task_0, SLURM, 42, 7",
    "/system.slice/slurmstepd.scope/sEKNKTV3WPV500/step_0/user/task_0, SLURM, '', 0",
    "/kubepods/podU-U/ID/system.slice/slurmstepd.scope/job_9/step_0/user, SLURM, 9, 0",
    "/pbs_jobs.service/jobid/77.head, PBS, 77.head, ''"
  })
  void batchJobs(String path, Scheduler scheduler, String id, String step) {
    assertThat(of(path))
        .extracting(CgroupOwner::scheduler, CgroupOwner::id, CgroupOwner::step)
        .containsExactly(scheduler, id, step);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/kubepods/podU-U/ID",
        "/kubepods/burstable/podU-U/crio-ID",
        "/kubepods/besteffort/pod1234abcd000011112222333344445555/ID",
        "/kubepods.slice/kubepods-podU_U.slice/cri-containerd-ID.scope",
        "/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-podU_U.slice/docker-ID.scope",
        "/docker/ID/kubelet.slice/kubelet-kubepods.slice/kubelet-kubepods-podU_U.slice/crio-ID.scope",
        "/system.slice/containerd.service/kubepods-burstable-podU_U.slice:cri-containerd:ID",
        "/../../kubepods-besteffort-podU_U.slice/cri-containerd-ID.scope",
        "/../../podU-U/ID",
        "/../../../burstable/podU-U/ID"
      })
  void pods(String path) {
    assertThat(of(path))
        .extracting(CgroupOwner::scheduler, CgroupOwner::id)
        .containsExactly(Scheduler.KUBERNETES, "1234abcd000011112222333344445555");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"/docker/ID", "/system.slice/docker-ID.scope", "/../docker-ID.scope/inner"})
  void containers(String path) {
    assertThat(of(path))
        .extracting(CgroupOwner::scheduler, CgroupOwner::id)
        .containsExactly(Scheduler.DOCKER, CONTAINER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/",
        "/system.slice/slurmd.service",
        "/system.slice/slurmstepd.scope/system",
        "/system.slice/docker.service",
        "/kubepods.slice",
        "/user.slice/job_5",
        "odd:\"\\"
      })
  void nobodys(String path) {
    assertThat(of(path)).isNull();
  }
}

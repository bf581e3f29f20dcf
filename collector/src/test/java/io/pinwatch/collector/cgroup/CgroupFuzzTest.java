package io.pinwatch.collector.cgroup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.testing.FuzzTarget;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Quota;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** No cgroup's name leads out of the hierarchy, and any file there gives limits or none. */
class CgroupFuzzTest extends FuzzTarget {
  private static final List<String> FILES =
      List.of(
          "proc/1/cgroup",
          "sys/fs/cgroup/job_4/cpu.max",
          "sys/fs/cgroup/job_4/cpu.stat",
          "sys/fs/cgroup/job_4/cpuset.cpus.effective",
          "sys/fs/cgroup/job_4/memory.numa_stat");

  @Override
  protected List<byte[]> seeds() {
    return texts(
        String.join(
            "\f",
            "0::/slurmstepd.scope/job_4/step_0",
            "50000 100000",
            "nr_periods 9\nnr_throttled 3\nthrottled_usec 7000",
            "0-3",
            "anon N0=4096 N1=0"),
        "0::/../job_4\n\fmax 100000\n\fthrottled_time 5\n\f\fhierarchical_anon=3 N0=1 N1=2\n",
        "4:cpu,cpuacct:/kubepods/burstable/pod1234abcd-0000-1111-2222-333344445555/c\n2:memory:/\n",
        "3:cpuset:/pbs_jobs.service/jobid/77.head\n",
        "0::/../docker-" + "ab".repeat(32) + ".scope\n");
  }

  @Override
  protected void check(byte[] input) throws IOException {
    Path root = asFiles(input, FILES);
    var cgroups = new Cgroups(root);
    var membership = CgroupMembership.parse(new String(pieces(input).getFirst(), UTF_8));
    CgroupOwner owner = CgroupOwner.of(membership, CgroupMembership.NONE);
    assertThat(cgroups.cpuset(membership, owner).next(PuSet.MAX_PUS)).isEqualTo(-1);
    for (Cgroups.Limited limited : cgroups.limits(membership, owner)) {
      assertThat(limited.folder().normalize()).startsWithRaw(root.resolve("sys/fs/cgroup"));
      assertThat(limited.limitPus()).isPositive().isFinite();
      Quota quota = Cgroups.quota(limited);
      assertThat(quota == null || quota.getPeriods() >= 0).isTrue();
    }
    if (owner != null) {
      assertThat(cgroups.memory(membership, owner, 4096).keySet()).allMatch(node -> node >= 0);
    }
  }
}

package io.pinwatch.command;

import static io.pinwatch.testing.Replay.only;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Severity;
import io.pinwatch.system.Fixes;
import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real programs with real faults: each gets one finding, which its printed fix makes go away. */
class FixesIT {
  private static final String TEAM = " team 4.6";
  private static final String SLEEPY = "OMP_WAIT_POLICY=passive ";

  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void compile() throws IOException {
    shell = new Shell(folder);
    shell.compile("team");
  }

  /** The things to type in the fix of the script's one finding that start as given. */
  private List<String> fix(String script, Cause cause, String start) throws IOException {
    return Fixes.toType(only(cause, shell.observe(script)), start);
  }

  private void assertCured(String script) throws IOException {
    assertThat(shell.observe(script).findings())
        .allMatch(finding -> finding.severity() == Severity.INFO);
  }

  @Test
  void openMpisDefaultBinding() throws IOException {
    Needs.program("mpirun");
    Needs.that(
        shell.run("unshare -rn ip link set lo up").status() == 0, "a network namespace, and ip");
    // mpirun listens on every interface, so it gets none but its own loopback.
    String offline =
        "OMP_NUM_THREADS=2 unshare -rn sh -c 'ip link set lo up; %s --allow-run-as-root -np 1"
            + TEAM
            + "'";

    assertCured(
        offline.formatted(
            fix(offline.formatted("mpirun"), Cause.NARROW_MASK, "mpirun").getFirst()));
  }

  @Test
  void openMpThreadsBoundToThePrimarysPlace() throws IOException {
    String faulty = "OMP_NUM_THREADS=2 OMP_PLACES=threads OMP_PROC_BIND=master ";

    assertCured(faulty + fix(faulty + TEAM, Cause.NARROW_MASK, "OMP_").getFirst() + TEAM);
  }

  @Test
  void tooManyOpenMpThreads() throws IOException {
    assertCured(fix("OMP_NUM_THREADS=8" + TEAM, Cause.TOO_MANY_THREADS, "OMP_").getFirst() + TEAM);
  }

  @Test
  void twoProgramsBoundToOnePu() throws IOException {
    String both = "export OMP_NUM_THREADS=1; %s" + TEAM + " & %s" + TEAM + " & wait";

    assertCured(
        both.formatted(
            fix(both.formatted("taskset -c $A", "taskset -c $A"), Cause.OVERLAP, "taskset")
                .toArray()));
  }

  @Test
  void aNeighbourOnTheSamePu() throws IOException {
    try (Program _ = shell.start("taskset -c $A team 60")) {
      assertCured(fix("taskset -c $A" + TEAM, Cause.NEIGHBOUR, "taskset").getFirst() + TEAM);
    }
  }

  @Test
  void aSkewedLoopWithAStaticSchedule() throws IOException {
    String faulty = SLEEPY + "OMP_NUM_THREADS=2 OMP_PROC_BIND=true OMP_SCHEDULE=static ";

    assertCured(
        faulty
            + fix(faulty + TEAM + " skewed", Cause.THREADS, "OMP_SCHEDULE").getFirst()
            + TEAM
            + " skewed");
  }

  @Test
  void aQuotaOnAParentCgroup() throws IOException {
    Path parent = Path.of("/sys/fs/cgroup/cpu", "pinwatch-test-" + ProcessHandle.current().pid());
    Needs.that(Files.isWritable(parent.getParent()), "a writable cgroup v1 cpu controller");
    Path child = Files.createDirectories(parent.resolve("child"));
    try {
      Files.writeString(parent.resolve("cpu.cfs_quota_us"), "120000");
      String limited = "echo $$ >" + child + "/cgroup.procs; %s" + TEAM;

      assertCured(
          limited.formatted(
              fix(limited.formatted("OMP_NUM_THREADS=2"), Cause.QUOTA, "OMP_").getFirst()));
    } finally {
      Files.delete(child);
      Files.delete(parent);
    }
  }

  @Test
  void aShellPipelineHasNothingToFix() throws IOException {
    assertCured("timeout 4.6 cat /dev/urandom | gzip | cksum");
  }
}

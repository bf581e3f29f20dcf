package io.pinwatch.command;

import static io.pinwatch.system.HttpEndpoint.eventually;
import static io.pinwatch.testing.Replay.only;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Node;
import io.pinwatch.run.Run;
import io.pinwatch.system.Fixes;
import io.pinwatch.system.Program;
import io.pinwatch.system.RunningUp;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real MPI programs whose ranks all run at 100%, whether they work or wait. */
class UsefulTimeIT {
  // MPI's launchers listen on every interface, so they get none but a loopback of their own.
  private static final String OFFLINE =
      "export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; unshare -rn sh -c 'ip link set lo up; %s'";

  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void compile() throws IOException {
    shell = new Shell(folder);
    shell.compile("domains", "mpicc.openmpi");
    Needs.that(
        shell.run("unshare -rn ip link set lo up").status() == 0, "a network namespace, and ip");
  }

  private Run observe(String command) throws IOException {
    Run run = shell.observe(OFFLINE.formatted(command));
    Needs.that(run.metrics().usefulSeconds() != null, "a kernel that allows perf_event_open");
    return run;
  }

  @Test
  void unevenRanksAreFoundAndEvenOnesAreLeftAlone() throws IOException {
    Run uneven = observe("mpirun.openmpi -np 2 domains 5 10 2");
    assertThat(only(Cause.RANKS, uneven).summary()).contains("domains", "Rank 0");
    assertThat(uneven.metrics().usefulLoadBalance()).isLessThan(uneven.metrics().loadBalance());

    assertThat(observe("mpirun.openmpi -np 2 domains 5 6 6").findings())
        .extracting(Finding::cause)
        .doesNotContain(Cause.RANKS, Cause.COMMUNICATION, Cause.MPI_MISMATCH);
  }

  @Test
  void theWrongLauncherIsFoundAndThePrintedOneCuresIt() throws IOException {
    Needs.program("mpiexec.mpich");
    Finding finding = observe("mpiexec.mpich -n 2 domains 5 6 6").findings().getFirst();
    assertThat(finding.cause()).isEqualTo(Cause.MPI_MISMATCH);

    assertThat(
            observe(Fixes.toType(finding, "mpirun").getFirst() + " -n 2 domains 5 6 6").findings())
        .extracting(Finding::cause)
        .doesNotContain(Cause.MPI_MISMATCH);
  }

  @Test
  void anImbalanceBetweenTwoNodesIsFoundThroughTheServices() throws IOException {
    Needs.that(shell.run("id -u").output().strip().equals("0"), "root, to sample a whole node");
    try (var up = new RunningUp(folder);
        Program _ =
            shell.start(
                OFFLINE.formatted("PINWATCH_JOB=uneven mpirun.openmpi -np 2 domains 120 10 2"));
        Program _ = collectorOf(0, up);
        Program _ = collectorOf(1, up)) {
      Run run =
          up.site()
              .awaitJob(
                  "uneven",
                  job ->
                      job.findings().stream().anyMatch(finding -> finding.cause() == Cause.RANKS));

      assertThat(run.nodes()).extracting(Node::name).containsExactly("node0", "node1");
      assertThat(run.nodes().getFirst().metrics().usefulSeconds())
          .isGreaterThan(run.nodes().getLast().metrics().usefulSeconds());
      eventually()
          .until(() -> !up.site().series("pinwatch_finding_active", "cause=\"ranks\"").isEmpty());
    }
  }

  /** A node of its own, which sees this rank alone. */
  private Program collectorOf(int rank, RunningUp up) throws IOException {
    Path pid = folder.resolve("pid" + rank);
    eventually().until(() -> Files.exists(pid) && Files.readString(pid).endsWith("\n"));
    return Program.pinwatch(
        folder,
        Map.of("PINWATCH_TOKEN", RunningUp.TOKEN),
        "collect",
        "--server",
        up.site().url(),
        "--node",
        "node" + rank,
        "--spool",
        "spool" + rank,
        "--pid",
        Files.readString(pid).strip());
  }
}

package io.pinwatch.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.pinwatch.run.Configuration;
import io.pinwatch.run.Placement;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadRun;
import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunIT {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void createShell() throws IOException {
    shell = new Shell(folder);
  }

  private static List<ThreadRun> threads(Run run) {
    return run.nodes().getFirst().processes().stream()
        .flatMap(process -> process.threads().stream())
        .toList();
  }

  private void assertMatchesTheWitnesses(String prefix) throws IOException {
    Shell.Result result = shell.run(prefix + " pinwatch run --json run.json -- witness $A $B");
    assertThat(result.status()).as(result.output()).isZero();
    Run run = shell.saved("run.json");
    Needs.that(
        run.notes().stream().noneMatch(note -> note.contains("the kernel")), "perf_event_open");
    Map<Integer, ThreadRun> seen =
        threads(run).stream().collect(Collectors.toMap(ThreadRun::tid, thread -> thread));

    assertThat(run.placement()).isEqualTo(Placement.EXACT);
    assertThat(
            result
                .output()
                .lines()
                .filter(line -> line.matches("witness( [\\d.]+){4}"))
                .map(line -> line.split(" ", -1)))
        .hasSize(41)
        .allSatisfy(
            record -> {
              ThreadRun thread = seen.get(Integer.parseInt(record[1]));
              double cpu = Double.parseDouble(record[2]);
              double onFirst =
                  thread.pus().stream()
                      .filter(share -> share.pu() == shell.firstPu())
                      .mapToDouble(PuShare::share)
                      .sum();
              assertThat(thread.cpuSeconds()).isCloseTo(cpu, within(0.02 + cpu / 50));
              assertThat(onFirst)
                  .isCloseTo(Double.parseDouble(record[3]) / cpu, within(cpu > 1 ? 0.02 : 0.2));
              assertThat(thread.migrations()).isCloseTo(Long.parseLong(record[4]), within(2L));
            });
  }

  @Test
  void timePerPuAndMigrationsMatchTheThreadsOwnRecordForAUserWhoIsNotRoot() throws IOException {
    shell.compile("witness");
    if (!System.getProperty("user.name").equals("root")) {
      assertMatchesTheWitnesses("");
      return;
    }
    // The checkout may lie where only root can read.
    shell.run(
        "mkdir -p copy/cli/target; cp -r '%1$s'/scripts copy; cp -r '%1$s'/cli/target/{pinwatch.jar,lib} copy/cli/target; chmod -R a+rwX ."
            .formatted(Program.CHECKOUT));
    shell.install(folder.resolve("copy"));

    assertMatchesTheWitnesses("setpriv --reuid=65534 --regid=65534 --clear-groups --inh-caps=-all");
  }

  @Test
  void aJobThatSwitchesAllTheTimeIsSampledAndToldWhy() throws IOException {
    // On two PUs they would seldom have to sleep.
    Run run =
        shell.observe(
            "taskset -c $A timeout 1.5 dd if=/dev/zero bs=64k status=none | taskset -c $A dd bs=64k of=/dev/null status=none; true");

    assertThat(run.placement()).isEqualTo(Placement.SAMPLED);
    assertThat(run.notes()).singleElement().asString().startsWith("Time per PU is sampled: ");
  }

  @Test
  void theCommandGetsWhatItWouldWithoutPinwatch() {
    // Signals 32 and 33 are the C library's own, and are left out of the comparison.
    Shell.Result result =
        shell.run(
            """
            echo 'grep -E "^(Sig(Ign|Blk)|Cpus_allowed_list)" /proc/self/status | sed "s/0000000[01][08]//"; ls /proc/self/fd; ulimit -Sn
                  env | grep -v -e ^_= -e ^SHLVL= | sort; printf "%s\\n" "$@" | od -c; cat; exit 7' >probe
            trap '' PIPE USR2; ulimit -Sn 900; exec 7</dev/null
            export LC_ALL=C JAVA_TOOL_OPTIONS=-XX:+UseG1GC ODD=$'caf\\xe9'
            words=(bash probe $'\\xff' '' --json @file -- 'two words')
            echo input | "${words[@]}" >alone
            echo input | pinwatch run "${words[@]}" >watched 2>report
            echo $?; diff -a alone watched; grep -c $'\\033' report
            """);

    assertThat(result.output()).isEqualTo("7\n0\n");
  }

  @Test
  void aCommandThatCannotStartGetsTheShellsMessageAndStatus() {
    assertThat(shell.run("pinwatch run -- no-such-program"))
        .isEqualTo(new Shell.Result(127, "pinwatch: no-such-program: command not found\n"));
    assertThat(shell.run("touch data; LC_ALL=C pinwatch run -- ./data"))
        .isEqualTo(new Shell.Result(126, "pinwatch: ./data: Permission denied\n"));
    assertThat(shell.run("echo 'exit 5' >bare; chmod +x bare; pinwatch run ./bare").status())
        .isEqualTo(5);
    assertThat(shell.run("pinwatch run --json no/such/folder -- touch ran; ls ran").output())
        .contains("cannot write no/such/folder", "ls: ");
  }

  @Test
  void ctrlCOnATerminalReachesTheCommandOnceAndTheReportIsStillPrinted() throws IOException {
    Needs.program("script");
    Files.writeString(
        folder.resolve("trapper"),
        "trap 'echo caught' INT; echo ready; sleep 30; sleep 0.5; exit 9");
    // A build that was started in the background ignores SIGINT, and so would all of these.
    try (Program program =
        shell.start(
            "trap '' INT; TERM=xterm env --default-signal=INT script -qec 'exec pinwatch run bash trapper' /dev/null")) {
      await().atMost(Duration.ofSeconds(30)).until(() -> program.output().contains("ready"));
      await()
          .until(
              () ->
                  program
                      .process()
                      .descendants()
                      .anyMatch(child -> child.info().command().orElse("").endsWith("/sleep")));
      type(program, "\3");

      assertThat(program.awaitExit()).isEqualTo(9);
      assertThat(program.output()).containsOnlyOnce("caught").contains("Wall time", "\033[");
    }
  }

  @Test
  void aSignalToPinwatchGoesOnToTheCommand() {
    try (Program program = shell.start("exec pinwatch run sh -c 'echo ready; exec sleep 30'")) {
      await().atMost(Duration.ofSeconds(30)).until(() -> program.output().contains("ready"));

      assertThat(program.stop()).isEqualTo(128 + 15);
      assertThat(program.output()).contains("Wall time");
    }
  }

  @Test
  void aSchedulersWarningsReachTheCommandAndEndNothing() {
    Shell.Result result =
        shell.run(
"""
echo 'for name in USR1 USR2 ALRM URG; do
        sleep 20 & trap "echo $name; kill $!" $name; kill -$name $PPID; wait $!
      done; echo "${_JAVA_SR_SIGNUM-unset}"' >warned
_JAVA_SR_SIGNUM=40 pinwatch run sh warned 2>report
""");

    assertThat(result).isEqualTo(new Shell.Result(0, "USR1\nUSR2\nALRM\nURG\n40\n"));
  }

  @Test
  void srunGetsNoVerdictAndEachRankItsOwnFile() throws IOException {
    Shell.Result result =
        shell.run(
            "ln -s $(type -P true) srun; SLURM_PROCID=3 pinwatch run --json rank-%r.json -- srun -n 4 solver");

    assertThat(result.output())
        .contains("No verdict", "srun pinwatch run")
        .doesNotContain("No findings");
    assertThat(shell.saved("rank-3.json").configuration().runCommand()).isEqualTo("srun");
  }

  @Test
  void argumentsAndPathsAreSavedOnlyOnRequest() throws IOException {
    Shell.Result result =
        shell.run(
            """
            mkdir hush; cd hush; ln -s $(type -P sh) sh
            pinwatch run --json ../run.json --html ../run.html -- $PWD/sh -c : hush
            pinwatch scale --threads 1 --json ../scale.json -- sh -c : hush
            cat ../run.json ../run.html ../scale.json
            SLURM_JOB_ID=7 SLURM_STEP_ID=2 SLURM_PROCID=1 pinwatch run --keep-arguments --json ../kept.json -- sh -c : hush 2>/dev/null
            sleep 20 & pinwatch watch --pid $! --for 0s --keep-arguments --json ../watched.json >/dev/null; kill $!
            """);

    assertThat(result.output()).contains("run_command").doesNotContain("hush");
    assertThat(shell.saved("kept.json").withoutArguments().configuration())
        .extracting(Configuration::runCommand, Configuration::runDirectory, Configuration::launch)
        .containsExactly("sh -c : hush", folder.toRealPath() + "/hush", "7/2");
    assertThat(shell.saved("watched.json").configuration().runCommand()).isEqualTo("sleep 20");
  }

  @Test
  void aLimitOnMemoryCostsTheCommandNothing() {
    String run =
        "; pinwatch run --fail-on info --json run.json -- sh -c 'echo ran; exit 7' 2>report; echo $?; ";

    assertThat(shell.run("ulimit -v 2000000" + run + "grep -c cpu_seconds run.json").output())
        .matches("ran\n7\n[1-9]\\d*\n");
    assertThat(shell.run("ulimit -v 100000" + run + "cat report").output())
        .matches("ran\n7\npinwatch: Java cannot start .*; the command runs unwatched\n");
  }

  @Test
  void theCommandsStatusOutlivesAFullDiskAndAnIgnoredSigchld() {
    Shell.Result result =
        shell.run("env --ignore-signal=CHLD pinwatch run --json /dev/full -- sh -c 'exit 7'");

    assertThat(result.status()).isEqualTo(7);
    assertThat(result.output()).contains("pinwatch: cannot write /dev/full");
  }

  @Test
  void watchTakesKeysFollowsTheSizeAndRestoresTheTerminal() throws IOException {
    Needs.program("script");
    Files.writeString(
        folder.resolve("session"),
        """
        stty rows 24 cols 80; tty >tty; stty -g >before
        sleep 60 &
        pinwatch watch --pid $!; echo "status $?"
        stty -g >after; kill $!
        """);
    try (Program program = shell.start("TERM=xterm script -qec 'bash session' /dev/null")) {
      await().atMost(Duration.ofSeconds(30)).until(() -> program.output().contains("q quit"));
      type(program, "h");
      await().until(() -> program.output().contains("Suspend"));
      // A new size is drawn from an empty screen, so the whole line is sent.
      shell.run("stty -F $(cat tty) rows 6");
      await().until(() -> program.output().contains("lines 1-5 of"));
      type(program, "\033[Bq");

      assertThat(program.awaitSuccess())
          .containsSubsequence("\033[?1049h", "sleep", "\033[?1049l", "Wall time", "status 0");
      assertThat(folder.resolve("after")).hasSameTextualContentAs(folder.resolve("before"));
    }
  }

  private static void type(Program program, String keys) throws IOException {
    program.process().getOutputStream().write(keys.getBytes(StandardCharsets.UTF_8));
    program.process().getOutputStream().flush();
  }

  @Test
  void reportReadsStandardInput() {
    shell.run("pinwatch run --json run.json -- true");

    assertThat(shell.run("gzip <run.json | pinwatch report -"))
        .isEqualTo(new Shell.Result(0, shell.run("pinwatch report run.json").output()));
  }

  @Test
  void watchFindsAJobByItsId() throws IOException {
    // In a PID namespace, it looks at no other process of this machine.
    String alone = "unshare --map-root-user --pid --fork --kill-child --mount-proc ";
    Needs.that(shell.run(alone + "true").status() == 0, "PID namespaces");
    Files.writeString(
        folder.resolve("script"),
        """
        LSB_JOBID=9 LSB_JOBINDEX=3 sleep 20 & LSB_JOBID=9 LSB_JOBINDEX=4 sleep 20 &
        pinwatch watch --job 9_3 --for 0s --json job.json >/dev/null; pinwatch watch --job 8
        """);

    assertThat(shell.run(alone + "bash script"))
        .isEqualTo(
            new Shell.Result(
                2, "pinwatch: job 8 has no process on this node that this user may see\n"));
    assertThat(threads(shell.saved("job.json")))
        .extracting(ThreadRun::name)
        .containsExactly("sleep");
  }

  @Test
  void failOnAndWatchBothSeeStackedThreads() throws IOException {
    shell.compile("team");

    Shell.Result result =
        shell.run(
            """
            OMP_NUM_THREADS=4 pinwatch run --fail-on critical sh -c 'echo $$ >pid; exec taskset -c $A team 8' 2>/dev/null &
            until [ -s pid ]; do sleep 0.1; done
            pinwatch watch --pid $(cat pid) --for 6s --json watched.json
            wait $!
            """);

    assertThat(result.status()).isEqualTo(3);
    assertThat(result.output())
        .contains("CRITICAL oversubscription (narrow-mask)")
        .doesNotContain("\033");
    assertThat(shell.saved("watched.json").rolling().waitRatio()).isGreaterThan(0.6);
  }

  @Test
  void badUsageGetsOneLineAndStatusTwo() {
    assertThat(
            Stream.of(
                    "watch --pid 4194303",
                    "watch --pid 1 --for soon",
                    "topology --root /dev",
                    "collect --server http://localhost:1")
                .map(words -> shell.run("pinwatch " + words)))
        .allSatisfy(
            result -> {
              assertThat(result.status()).isEqualTo(2);
              assertThat(result.output()).startsWith("pinwatch: ").hasLineCount(1);
            });
  }

  @Test
  void aChildThatIsReapedLateCountsOnce() throws IOException {
    // Once the shell has become sleep, nobody waits for the child.
    Run run = shell.observe("sleep 0.3; timeout 0.1 cksum /dev/zero & exec sleep 1");

    assertThat(threads(run)).extracting(ThreadRun::tid).doesNotHaveDuplicates().hasSize(4);
  }
}

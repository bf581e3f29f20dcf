package io.pinwatch.deploy;

import static io.pinwatch.deploy.Sandbox.words;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Slurm cluster of one node with two cores, in a sandbox. It makes no cgroups. */
final class Slurm {
  private final Sandbox sandbox;
  private final Map<String, String> environment;

  Slurm(Sandbox sandbox, SlurmScripts scripts) throws IOException {
    Stream.of("slurmctld", "slurmd", "sbatch").forEach(Needs::program);
    this.sandbox = sandbox;
    Path folder = sandbox.folderWith(Map.of());
    String host = sandbox.shell("uname -n | cut -d. -f1").strip();
    Path settings =
        Files.writeString(folder.resolve("slurm.conf"), settings(folder, host, scripts));
    this.environment = Map.of("SLURM_CONF", settings.toString());
    Program controller = sandbox.start(environment, words("slurmctld -D"));
    Sandbox.awaitOutput(controller, "Running as primary controller");
    Program node = sandbox.start(environment, words("slurmd -D"));
    Sandbox.await(node, () -> assertThat(run("sinfo -h -o %T")).isEqualTo("idle"));
  }

  private static String settings(Path folder, String host, SlurmScripts scripts) {
    return """
      ClusterName=test
      SlurmctldHost=%2$s(127.0.0.1)
      AuthType=auth/none
      CredType=cred/none
      MailProg=%3$s
        Epilog=%4$s
      StateSaveLocation=%1$s/state
      SlurmdSpoolDir=%1$s/spool
      ProctrackType=proctrack/linuxproc
      TaskPlugin=task/affinity
      SelectType=select/cons_tres
      SelectTypeParameters=CR_Core
      SchedulerParameters=batch_sched_delay=0
      SlurmdParameters=config_overrides
      NodeName=%2$s NodeAddr=127.0.0.1 CPUs=2 Sockets=1 CoresPerSocket=2 ThreadsPerCore=1
      PartitionName=all Nodes=ALL Default=YES
      """
        .formatted(folder, host, scripts.path("mail"), scripts.path("epilog"));
  }

  /** Submits a script that is granted both cores, and returns the job's id. */
  String submit(String script) {
    return submit("--ntasks=2", script);
  }

  String submit(String options, String script) {
    return run(
        Stream.concat(words("sbatch --parsable " + options).stream(), Stream.of("--wrap", script))
            .toList());
  }

  String run(String command) {
    return run(words(command));
  }

  private String run(List<String> command) {
    return sandbox.start(environment, command).awaitSuccess().strip();
  }
}

package io.pinwatch.deploy;

import static io.pinwatch.deploy.Json.objects;
import static io.pinwatch.deploy.Sandbox.join;
import static io.pinwatch.deploy.Sandbox.words;
import static io.pinwatch.system.Program.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.standalone.Up;
import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Model.CommandSpec;

/** The tarballs, unpacked far from the checkout, with the systemd unit and the compose file. */
class PackageIT {
  private static final String VERSION = System.getProperty("pinwatch.version");
  private static final String TOKEN = "package-token";

  private static Sandbox sandbox;
  private static Path full;
  private static Path node;

  @BeforeAll
  static void unpack(@TempDir Path folder) throws IOException {
    sandbox = new Sandbox(folder);
    sandbox.run(List.of(CHECKOUT + "/scripts/package", "--no-build", "."));
    sandbox.shell(
        """
        mkdir 'else where' tools
        for tarball in *.tar.gz; do tar -xf $tarball -C 'else where'; done
        for tool in bash sh readlink sleep; do ln -s $(command -v $tool) tools; done
        """);
    full = folder.resolve("else where/pinwatch-" + VERSION);
    node = folder.resolve("else where/pinwatch-node-" + VERSION);
    Program up = start(full, "up", "--demo", "--data", "data");
    // Before any other collector starts, which would see the same job and might take its id.
    Sandbox.awaitOutput(up, "demo-stacked: oversubscription");
  }

  /** With no Java on PATH. */
  private static Program start(Path tree, String... arguments) {
    String path = "PATH=" + sandbox.folder().resolve("tools");
    return sandbox.start(
        Map.of(),
        join(
            List.of("env", "-i", path, "PINWATCH_TOKEN=" + TOKEN, tree + "/bin/pinwatch"),
            arguments));
  }

  private static String run(Path tree, String... arguments) {
    return start(tree, arguments).awaitSuccess();
  }

  @AfterAll
  static void stop() {
    if (sandbox != null) {
      sandbox.close();
    }
  }

  @Test
  void theDemosStackedJobHasAPage() {
    assertThat(sandbox.get("http://127.0.0.1:8080/jobs/demo-stacked", "--oauth2-bearer", TOKEN))
        .contains("<html");
  }

  @Test
  void bothRunACommandAndRenderAndSendItsReport() {
    for (Path tree : List.of(full, node)) {
      assertThat(run(tree, "--version")).isEqualTo("pinwatch " + VERSION + "\n");
      run(tree, "run", "--json", "run.json", "--", "sleep", "0.2");
      for (String format : List.of("text", "csv", "html")) {
        assertThat(run(tree, "report", "run.json", "--format", format)).contains("sleep");
      }
      assertThat(run(tree, "send", "run.json", "--server", "http://127.0.0.1:8080"))
          .contains("report-");
    }
  }

  @Test
  void theNodesTarballReadsAPageAndHasNoServices() throws IOException {
    Files.writeString(
        sandbox.folder().resolve("page.html"),
        """
        <html><body><table><tr><th>ID</th><th>Observed Processes</th><th>Observed Threads</th><th>Time(s)</th></tr>
        <tr><td>Node n1</td><td>1</td><td>1</td><td>9.00</td></tr>
        <tr><td>Process 7</td><td></td><td>1</td><td>9.00</td></tr>
        <tr><td>Thread 4711</td><td></td><td></td><td>9.00</td></tr></table></body></html>
        """);
    assertThat(run(node, "report", "page.html", "--format", "json")).contains("4711");

    Program refused = start(node, "up");
    assertThat(refused.awaitExit()).isEqualTo(2);
    assertThat(refused.output()).contains("needs the services");
  }

  @Test
  void eachHasAReadmeAndItsOwnPagesWithNoDeadLinks() throws IOException {
    assertThat(full.resolve("docs/operations.md")).exists();
    assertThat(node.resolve("docs/operations.md")).doesNotExist();
    assertThat(node.resolve("docs/slurm.md"))
        .content()
        .contains("(`operations.md` in the full manual)");
    for (Path tree : List.of(full, node)) {
      assertThat(tree.resolve("docs/architecture.md")).doesNotExist();
      List<Path> pages = linkedFiles(tree.resolve("README.md"));
      assertThat(pages).contains(tree.resolve("docs/slow-job.md"));
      for (Path page : pages) {
        assertThat(linkedFiles(page)).allSatisfy(file -> assertThat(file).exists());
      }
    }
  }

  private static List<Path> linkedFiles(Path page) throws IOException {
    return Pattern.compile("]\\(([^):#]+)[)#]")
        .matcher(Files.readString(page))
        .results()
        .map(link -> page.resolveSibling(link.group(1)))
        .toList();
  }

  @Test
  void theAheadOfTimeCacheSurvivesUnpacking() {
    // In this mode, a JVM that cannot use its cache does not start.
    sandbox
        .start(
            Map.of("JAVA_TOOL_OPTIONS", "-XX:AOTMode=on"),
            List.of(node + "/bin/pinwatch", "--version"))
        .awaitSuccess();
  }

  @Test
  void theShellCompletesCommandsAndAllOfUpsOptions() {
    assertThat(complete("top")).containsExactly("topology");
    assertThat(complete("up --"))
        .containsAll(
            CommandSpec.forAnnotatedObject(new Up()).options().stream()
                .map(option -> option.longestName())
                .toList());
  }

  private static List<String> complete(String typed) {
    return sandbox
        .shell(
            """
            set +e
            source '%s/share/bash-completion/completions/pinwatch'
            COMP_LINE='pinwatch %s'; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _complete_pinwatch
            printf '%%s\\n' "${COMPREPLY[@]}"
            """
                .formatted(node, typed))
        .lines()
        .toList();
  }

  @Test
  void theSlurmScriptsFindTheirCommand() {
    String output =
        sandbox.shell(
            "echo PINWATCH_SERVER=nonsense >slurm.env; PINWATCH_SLURM_SETTINGS=$PWD/slurm.env '%s' 2>&1 || true"
                .formatted(node.resolve("deploy/slurm/weekly-digest")));

    assertThat(output).contains("PINWATCH_SERVER takes a URL");
    assertThat(node.resolve("deploy/slurm/mail")).isExecutable();
    assertThat(node.resolve("deploy/slurm/epilog")).isExecutable();
  }

  @Test
  void theUnitIsValidAndItsCollectorSeesEverythingWithoutBeingRoot() throws IOException {
    Needs.program("systemd-analyze");
    String unit = "deploy/systemd/pinwatch-collector.service";
    List<String> lines = Files.readAllLines(node.resolve(unit));
    sandbox.shell("mkdir etc; mkdir -m 1777 scratch; umask 077; echo " + TOKEN + " >etc/token");
    Container machine =
        new Container()
            .withOptions("--tmpfs", "/run")
            .mount(node, "/opt/pinwatch", true)
            .mount(sandbox.folder().resolve("etc"), "/etc/pinwatch", true)
            .mount(sandbox.folder().resolve("scratch"), "/tmp", false)
            .mount(sandbox.folder().resolve("scratch"), "/var/lib", false);
    assertThat(sandbox.run(machine.running(words("systemd-analyze verify /opt/pinwatch/" + unit))))
        .isEmpty();

    String[] variable = setting(lines, "Environment").split("=", 2);
    machine.environment.putAll(Map.of(variable[0], variable[1], "PINWATCH_CLUSTER", "bare"));
    String command =
        setting(lines, "ExecStart")
            .replace("${PINWATCH_SERVER}", "http://127.0.0.1:8080")
            .replace("%S", "/var/lib");
    machine.as(4244, words(setting(lines, "AmbientCapabilities").replace("CAP_", "")));
    try (Program collector = sandbox.start(Map.of(), machine.running(words(command)))) {
      Sandbox.await(
          collector,
          () ->
              assertThat(sandbox.get("http://127.0.0.1:8080/metrics", "--oauth2-bearer", TOKEN))
                  .contains("pinwatch_node_busy_ratio{cluster=\"bare\"")
                  .containsPattern("pinwatch_node_blind\\{cluster=\"bare\".*} 0")
                  .containsPattern("pinwatch_node_untraced\\{cluster=\"bare\".*} 0"));
    }
  }

  private static String setting(List<String> unit, String name) {
    return unit.stream()
        .filter(line -> line.startsWith(name + "="))
        .map(line -> line.substring(name.length() + 1))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void theComposeFilesPrometheusScrapesUp() throws IOException {
    List<String> config =
        List.of(
            Needs.program("docker-compose").toString(),
            "--file=" + full.resolve("deploy/compose/compose.yaml"),
            "config",
            "--format=json");
    JsonObject services =
        new JsonObject(sandbox.start(Map.of("PINWATCH_TOKEN", TOKEN), config).awaitSuccess())
            .getJsonObject("services");
    assertThat(objects(services, "/grafana/volumes"))
        .filteredOn(volume -> volume.getString("type").equals("bind"))
        .isNotEmpty()
        .allMatch(volume -> Files.exists(Path.of(volume.getString("source"))));

    try (Program alertmanager = startService(services.getJsonObject("alertmanager"));
        Program server = startService(services.getJsonObject("prometheus"))) {
      var prometheus = new PrometheusClient(sandbox, "http://127.0.0.1:9090");
      sandbox.awaitAnswer("http://127.0.0.1:9093/-/ready", alertmanager);
      Sandbox.await(
          server, () -> assertThat(prometheus.values("up{job='pinwatch'}")).containsExactly(1.0));
      assertThat(sandbox.get(prometheus.url() + "/api/v1/rules")).contains("PinwatchNoFrames");
    }
  }

  private static Program startService(JsonObject service) throws IOException {
    var container = new Container().as(65534, List.of());
    var command = new ArrayList<>(Images.unpack(service.getString("image"), container));
    command.addAll(Json.texts(service, "/command"));
    for (JsonObject volume : objects(service, "/volumes")) {
      boolean bind = volume.getString("type").equals("bind");
      container.mount(
          bind ? Path.of(volume.getString("source")) : sandbox.folderWith(Map.of()),
          volume.getString("target"),
          bind);
    }
    for (JsonObject secret : objects(service, "/secrets")) {
      container.mount(
          sandbox.folderWith(Map.of(secret.getString("source"), TOKEN)), "/run/secrets", true);
    }
    return sandbox.start(Map.of(), container.running(command));
  }
}

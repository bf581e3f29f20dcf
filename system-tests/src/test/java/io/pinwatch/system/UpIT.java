package io.pinwatch.system;

import static io.pinwatch.system.HttpEndpoint.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Node;
import io.pinwatch.run.Run;
import io.pinwatch.testing.Needs;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code pinwatch up}, with real threads. */
class UpIT {
  @TempDir Path folder;

  @Test
  void theDemoPrintsItsLinkAndTrueFindingsAndStopsCleanly() throws IOException {
    Cores.two();
    HttpEndpoint site = HttpEndpoint.onFreePort(null);
    try (var demo =
        Program.pinwatch(
            folder, Map.of(), "up", "--demo", "--port", "" + site.port(), "--data", ".")) {
      site.awaitReady(demo);
      Path tokenFile = folder.resolve("token");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(tokenFile)))
          .isEqualTo("rw-------");
      HttpEndpoint reader = site.withToken(Files.readString(tokenFile).strip());

      eventually().until(() -> demo.output().contains("demo-stacked: oversubscription"));
      assertThat(demo.output()).contains(site.url() + "/login?token=" + reader.token(), "Fix: ");
      assertThat(reader.series("pinwatch_finding_active", "demo-stacked")).isNotEmpty();
      eventually().until(() -> demo.output().contains("demo-polling: imbalance (threads)"));
      eventually().until(() -> demo.output().contains("demo-hopping: migration (rebinding)"));
      eventually().until(() -> demo.output().contains("demo-uneven: imbalance (threads)"));
      assertThat(reader.json("/api/v1/jobs").getJsonArray("jobs"))
          .isNotEmpty()
          .allMatch(job -> ((JsonObject) job).getString("id").startsWith("demo-"));

      List<ProcessHandle> workloads = demo.process().descendants().toList();
      assertThat(demo.stop()).isZero();
      eventually().until(() -> workloads.stream().noneMatch(ProcessHandle::isAlive));
      assertThat(demo.output()).doesNotContain("Exception", "WARN", "pinwatch: ");
    }
  }

  @Test
  void jobsAndUploadsSurviveAKillAndAStop() {
    try (var up = new RunningUp(folder)) {
      up.startWorkload("stacked", "STACKED", 8);
      Run run = up.site().awaitEnd("stacked");
      assertThat(run.findings()).extracting(Finding::kind).contains(Kind.OVERSUBSCRIPTION);
      String upload = up.site().upload(RunJson.bytes(List.of(run))).getFirst();
      up.server().close();

      up.start();
      assertThat(up.site().awaitEnd(upload).nodes()).isEqualTo(run.nodes());
      assertThat(up.site().awaitEnd("stacked").metrics()).isEqualTo(run.metrics());
      assertThat(up.server().stop()).isZero();

      up.start();
      assertThat(up.site().json("/api/v1/jobs?q=stacked").getInteger("total")).isEqualTo(2);
      assertThat(up.site().json("/api/v1/waste").getJsonObject("total").getDouble("cpu_seconds"))
          .isCloseTo(run.metrics().cpuSeconds(), within(0.1));
      assertThat(up.site().job("stacked").orElseThrow().nodes())
          .extracting(Node::metrics)
          .containsExactly(run.nodes().getFirst().metrics());
    }
  }

  @Test
  void aBrowserLogsInByTheLinkAndOtherSitesCannotUseItsSession() {
    try (var up = new RunningUp(folder)) {
      HttpEndpoint browser = up.site().withToken(null);
      eventually().until(() -> up.server().output().contains("/login"));
      assertThat(up.server().output()).doesNotContain(RunningUp.TOKEN);
      String link =
          Pattern.compile("/login\\S+")
              .matcher(up.server().output())
              .results()
              .findFirst()
              .orElseThrow()
              .group();

      String setCookie = browser.get(link).headers().firstValue("Set-Cookie").orElseThrow();
      assertThat(setCookie).containsIgnoringCase("HttpOnly").doesNotContain(RunningUp.TOKEN);
      String cookie = setCookie.substring(0, setCookie.indexOf(';'));
      assertThat(browser.get("/api/v1/jobs", "Cookie", cookie).statusCode()).isEqualTo(200);
      assertThat(browser.get("/login?token=wrong").statusCode()).isEqualTo(401);
      // An empty upload is refused as unreadable only once it is let in.
      Map.of("same-origin", 400, "same-site", 401, "cross-site", 401)
          .forEach(
              (from, status) ->
                  assertThat(
                          browser
                              .post(
                                  "/api/v1/reports",
                                  new byte[0],
                                  "Cookie",
                                  cookie,
                                  "Sec-Fetch-Site",
                                  from)
                              .statusCode())
                      .isEqualTo(status));

      refuses("another pinwatch up uses data", "--data", "data", "--port", "" + Program.freePort());
    }
  }

  @Test
  void whatCannotWorkGetsOneLine() throws IOException {
    String port = "" + Program.freePort();
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      refuses("cannot listen on port", "--data", "data", "--port", "" + taken.getLocalPort());
    }
    Files.createFile(folder.resolve("file"));
    refuses("cannot write to the data folder", "--port", port, "--data", "file/data");
    refuses("there is no process", "--pid", "999999999");
    refuses("--alertmanager must be a URL", "--alertmanager", "nowhere");
    refuses("cannot go with --pid", "--demo", "--pid", "" + ProcessHandle.current().pid());
    refuses("--colour", "--colour");
  }

  @Test
  void aFullDiskGetsOneLineAtTheStartAndLater() throws IOException {
    Needs.program("unshare");
    Files.createDirectory(folder.resolve("disk"));
    // At the end of its input, the script fills the disk, and then starts up again.
    String script =
        """
        mount -t tmpfs -o size=128m tmpfs disk || exit
        up() { "$@" --pid $$ --data disk/data; echo "status $?"; }
        up "$@" &
        read line
        cat /dev/zero > disk/filler 2> /dev/null
        wait
        up "$@"
        """;
    var command =
        new ArrayList<>(List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"));
    command.addAll(Program.launcher(Program.CHECKOUT));
    command.addAll(List.of("up", "--port", "" + Program.freePort()));
    try (var shell = Program.start(folder, Map.of(), command)) {
      eventually().until(() -> shell.output().contains("OpenMP") || !shell.process().isAlive());
      Needs.that(
          !shell.output().matches("(?s)(unshare|mount):.*"),
          "user namespaces, to mount a small disk");
      shell.process().getOutputStream().close();
      shell.awaitExit();

      assertThat(
              shell
                  .output()
                  .lines()
                  .dropWhile(line -> !line.contains("OpenMP"))
                  .skip(1)
                  .filter(line -> !line.isBlank()))
          .map(line -> line.replaceAll("pinwatch: the disk .* is full .*--data", "full"))
          .containsExactly("full", "status 2", "full", "status 2");
    }
  }

  private void refuses(String reason, String... options) {
    String[] arguments = Stream.concat(Stream.of("up"), Stream.of(options)).toArray(String[]::new);
    try (var up = Program.pinwatch(folder, Map.of(), arguments)) {
      assertThat(up.awaitExit()).isEqualTo(2);
      assertThat(up.output()).hasLineCount(1).startsWith("pinwatch: ").contains(reason);
    }
  }
}

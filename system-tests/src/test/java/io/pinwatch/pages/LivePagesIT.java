package io.pinwatch.pages;

import static io.pinwatch.pages.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.frame.Frames;
import io.pinwatch.report.html.PageLinks;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Run;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Program;
import io.pinwatch.system.RunningUp;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Scheduler;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The served pages, in a real browser, against {@code pinwatch up} with real threads. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LivePagesIT {
  private static final String BY_PU = "[aria-label=PU-centered]";
  private static final String TIMES =
      "ID;Observed Processes;Observed Threads;Time(s)\nNode cn7;1;1;12.50\nProcess 40;;1;12.50\nThread 40;;;12.50\n";
  private static final String PLACES =
      "ID;%(Time)\ncn7;100\ncore #0;100\nPU #0;100\nOMP #0 (TID 40);100\n";
  private static final String JOBS = "#list tbody a";

  @TempDir static Path folder;
  private static Browser browser;
  private static RunningUp up;

  @BeforeAll
  static void start() {
    browser = new Browser(folder);
    up = new RunningUp(folder);
  }

  @AfterAll
  static void stop() {
    try (var _ = browser;
        var _ = up) {
      // Closes both, also when only one started.
    }
  }

  @BeforeEach
  void logIn() {
    browser.open(up.loginLink());
    browser.driver.executeScript("sessionStorage.clear()");
    browser.complaints();
  }

  @Test
  void theManualExplainsEachKindOfFindingWhereAlertsPoint() {
    for (Kind kind : Kind.values()) {
      browser.open(up.site().url() + kind.manualPath());

      assertThat(browser.one("h2:target").getText())
          .isEqualToIgnoringCase(kind.id().replace('-', ' '));
    }
  }

  @Test
  void runningJobAppearsAndItsPageUpdatesWithoutLosingWhatWasOpened() {
    up.startWorkload("stacked", "STACKED", 20);
    eventually(
        () ->
            assertThat(browser.texts("#list tbody tr"))
                .first()
                .asString()
                .contains("stacked", "running", "Oversubscription, critical"));
    browser.click(JOBS, "stacked");
    browser.awaitOne("body.ready .pu.crowded");
    assertThat(browser.texts(".pu.crowded")).singleElement().asString().contains("4 threads");
    assertThat(browser.texts(".fix code")).isNotEmpty();

    browser.click("summary", "PU-centered");
    browser.awaitOne(BY_PU + " [data-line]");
    browser.one("details:has(" + BY_PU + ") .tools button").click();
    WebElement heading = browser.one(BY_PU + " [data-sort=share]");
    heading.sendKeys(Keys.ENTER);
    List<String> before = browser.texts(BY_PU + " [data-line]");
    eventually(() -> assertThat(browser.texts(BY_PU + " [data-line]")).isNotEqualTo(before));

    assertThat(browser.texts(BY_PU + " [aria-level='4']")).hasSizeGreaterThanOrEqualTo(4);
    assertThat(browser.texts(BY_PU + " [aria-sort=descending]")).containsExactly("Of the node");
    assertThat(browser.driver.switchTo().activeElement()).isEqualTo(heading);
    eventually(() -> assertThat(browser.texts(".heading .badge")).containsExactly("ended"));
    eventually(() -> assertThat(browser.texts("#pause")).isEmpty());
    assertThat(browser.texts("figcaption b")).contains("Waiting");
    assertThat(browser.complaints()).isEmpty();
  }

  @Test
  void jobWithAnAwkwardNameIsFoundAndOpened() {
    String name = "a/b <i>50%+?";
    up.startWorkload(name, "PINNED", 3);
    up.site().upload(RunJson.bytes(List.of(MadeUpRuns.stacked(1, 9, 16))));
    eventually(() -> assertThat(browser.texts(JOBS)).contains(name).hasSizeGreaterThan(1));

    browser.one("#search input").sendKeys("<i>50%");
    eventually(() -> assertThat(browser.texts(JOBS)).containsExactly(name));
    browser.one(JOBS).click();

    eventually(() -> assertThat(browser.texts("h1")).containsExactly(name));
    assertThat(browser.complaints()).isEmpty();
  }

  @Test
  void uploadOfSeveralRunsIsComparedAndDownloaded() throws IOException {
    List<Run> runs =
        List.of(
            MadeUpRuns.stacked(1, 16, 64).withName("small"),
            MadeUpRuns.stacked(1, 32, 64).withName("large"));
    Path file = Files.write(folder.resolve("two runs.json"), RunJson.bytes(runs));

    browser.one("#upload input").sendKeys(file.toString());

    eventually(
        () ->
            assertThat(browser.texts("#comparison tbody th > a"))
                .containsExactly("small", "large"));
    browser.open(up.site().url() + PageLinks.job(up.site().upload(RunJson.bytes(runs)).getFirst()));
    browser.click("a", "All runs of this report");
    browser.awaitOne("body.ready #comparison");
    browser.click("#downloads a", "Threads CSV");
    assertThat(Files.readAllLines(browser.downloaded("threads.csv"))).hasSize(1 + 16 + 32);
    browser.click("#downloads a", "Page");
    browser.open(browser.downloaded("pinwatch.html").toUri().toString());
    assertThat(browser.texts(".pu")).hasSize(64);
    assertThat(browser.complaints()).isEmpty();
  }

  @Test
  void tickedJobsAreComparedWithTheEarlierUntilAnotherIsChosen() throws IOException {
    for (int threads : new int[] {24, 12}) {
      Run run = MadeUpRuns.stacked(1, threads, 64).withName("ticked" + threads);
      up.site().awaitEnd(up.site().upload(RunJson.bytes(List.of(run))).getFirst());
    }
    browser.open(up.site().url() + "/?q=ticked");

    browser.one("tr:first-child [name=job]").click();
    browser.one("tr:last-child [name=job]").click();
    browser.one("#compare").click();

    eventually(
        () ->
            assertThat(browser.texts("#comparison tbody th > a"))
                .containsExactly("ticked24", "ticked12"));
    assertThat(browser.texts("dl.changes").getFirst()).contains("workers from 24 to 12");
    assertThat(browser.texts("#comparison thead th")).doesNotContain("Efficiency");

    browser.click("#comparison a", "Use as baseline");
    eventually(
        () ->
            assertThat(browser.texts("#comparison tbody th > a"))
                .containsExactly("ticked12", "ticked24"));
    browser.click("#downloads a", "Runs CSV");
    assertThat(Files.readAllLines(browser.downloaded("runs.csv")).get(1)).startsWith("ticked12,");
    browser.click("#comparison a", "ticked24");
    eventually(() -> assertThat(browser.texts("h1")).containsExactly("ticked24"));
  }

  @Test
  void pageOfALargeJobLoadsANodesThreadsWhenItIsChosen() {
    String id =
        up.site().upload(RunJson.bytes(List.of(MadeUpRuns.stacked(700, 32, 32)))).getFirst();
    up.site().awaitEnd(id);
    browser.open(up.site().url() + PageLinks.job(id));
    assertThat(browser.texts("a[href^='/compare']")).isEmpty();
    assertThat(browser.texts(".note").getFirst()).contains("625 of the 700 nodes");
    assertThat(browser.texts(".pu.crowded")).containsExactly("0 ×8");

    String node = leastWaiting(id);
    String rows = "[aria-label='Software topology'] tbody tr:not([aria-hidden]) > :first-child";
    WebElement search = browser.one("[aria-label='Find a row in Software topology']");
    search.sendKeys("rank " + node.substring("node".length()));
    assertThat(browser.texts(rows)).contains("Node " + node, "Load its threads");
    search.sendKeys("x");
    assertThat(browser.texts(rows))
        .containsExactly("No row matches, but the threads of 75 nodes are not loaded.");

    browser.setOffline(true);
    browser.one("[data-key='" + node + "']").click();
    eventually(() -> assertThat(browser.texts("#status").getFirst()).startsWith("Out of date"));
    assertThat(browser.texts(".note")).contains("Loading this node's threads…");
    browser.setOffline(false);
    assertThat(browser.complaints()).allMatch(complaint -> complaint.contains("DISCONNECTED"));
    eventually(() -> assertThat(browser.texts(".pu")).hasSize(32));
    assertThat(browser.texts(".pu.crowded")).isEmpty();
    assertThat(up.site().get("/download/threads.csv?job=" + id).body().lines())
        .hasSize(1 + 700 * 32);
    assertThat(browser.complaints()).isEmpty();
  }

  @Test
  void theChosenPodOfANodeOutlastsAReload() {
    String pod =
        """
     {"name":"n1","pod":"%s","processes":[{"pid":1,"threads":[{"tid":1,"cpu_seconds":1,"pus":[{"pu":0,"share":1}]}]}]}""";
    String saved =
        "{\"format_version\":1,\"runs\":[{\"name\":\"pods\",\"nodes\":[%s,%s]}]}"
            .formatted(pod.formatted("a"), pod.formatted("b"));
    String id = up.site().upload(saved.getBytes(StandardCharsets.UTF_8)).getFirst();
    up.site().awaitEnd(id);
    browser.open(up.site().url() + PageLinks.job(id));
    browser.one("[data-key='n1 · b']").click();
    browser.open(browser.driver.getCurrentUrl());
    assertThat(browser.texts("h2")).contains("Machine: n1 · b");
  }

  @Test
  void wasteNodesAndEarlierRunsLeadToEachOther() throws IOException {
    var node = new SimulatedNode("cn1", 4);
    melt(node.job("901", "ada", 1, 21))
        .threads(4, (thread, _) -> thread.pinned(0).runs(0.25, 0.75));
    melt(node.job("902", "ada", 23, 31)).threads(4, (thread, pu) -> thread.pinned(pu).runs(1));
    play(node, 33, 0);
    play(new SimulatedNode("cn10", 4).runs("903", "bob", 4, 4, 1, 8), 10, 400);
    eventually(() -> assertThat(browser.texts("#week .cause").toString()).contains("narrow-mask"));
    eventually(
        () ->
            assertThat(browser.texts("#list tbody tr"))
                .filteredOn(row -> row.matches("90[123] .*ended.*"))
                .hasSize(3));

    browser.click("header a", "Waste");
    browser.awaitOne("body.ready .trend");
    browser.click("#rows a", "account");
    eventually(() -> assertThat(browser.texts("#rows tbody th")).containsExactly("physics"));
    browser.one("#csv").click();
    assertThat(Files.readAllLines(browser.downloaded("waste.csv")).get(1))
        .startsWith("physics,2,112.0,");
    browser.click("#rows a", "Trend");
    eventually(
        () ->
            assertThat(browser.texts(".totals").toString()).contains("112 core-seconds to 2 jobs"));
    browser.click("#rows a", "physics");
    eventually(() -> assertThat(browser.texts(JOBS)).containsExactly("901", "902"));
    assertThat(browser.texts("#list tbody tr").getFirst()).contains("melt", "ada · physics");

    browser.click(JOBS, "902");
    browser.awaitOne(".earlier-run");
    assertThat(browser.texts(".earlier-run"))
        .singleElement()
        .asString()
        .contains("901", "Gone oversubscription (narrow-mask)", "2.50x as fast");
    assertThat(browser.texts(".facts").getFirst())
        .contains("Granted cores 4", "Steps solver, step 0");

    browser.awaitOne("#to-nodes");
    browser.one("#to-nodes").click();
    eventually(() -> assertThat(browser.texts("#node-list tbody th a")).contains("cn1", "cn10"));
    browser.open(up.site().url() + "/nodes?troubled=yes&q=cn1");
    assertThat(browser.texts("#node-list tbody tr"))
        .singleElement()
        .asString()
        .startsWith("cn10")
        .contains("The hypervisor takes 10.0%");
    browser.click("#node-list a", "cn10");
    eventually(() -> assertThat(browser.texts(JOBS)).containsExactly("903"));
    browser.open(up.site().url() + "/?q=node:cn1");
    assertThat(browser.texts(JOBS)).containsExactly("901", "902");
    assertThat(browser.complaints()).isEmpty();
  }

  private static SimulatedJob melt(SimulatedJob job) {
    return job.under(Scheduler.SLURM)
        .sampled()
        .with(sample -> sample.getDetailsBuilder().setName("melt").setAccount("physics"))
        .process(100, 1, "solver", 0, "SLURM_STEP_ID=0");
  }

  /** Sends the node's first seconds, as if they had just passed. */
  private static void play(SimulatedNode node, int seconds, long stealMillisPerSecond) {
    for (int second = 0; second <= seconds; second++) {
      byte[] frame =
          Frames.encode(
              node.frame(second).toBuilder().setSteal(second * stealMillisPerSecond).build());
      String age = Integer.toString((seconds - second) * 1000);
      assertThat(up.site().post("/api/v1/frames", frame, Frames.AGE_HEADER, age).statusCode())
          .isEqualTo(204);
    }
  }

  @Test
  void ticksStayOnTheirJobsAndTheListStaysStillWhenRowsMove() {
    uploadRuns("marked", 16);
    browser.open(up.site().url() + "/?q=marked&limit=1");
    browser.awaitOne("[name=job]");
    String first = browser.texts(JOBS).getFirst();
    browser.one("[name=job]").click();
    browser.one("#next").click();
    eventually(
        () -> assertThat(browser.texts("body.ready #range")).containsExactly("2 to 16 of 16"));
    String second = browser.texts(JOBS).getFirst();
    browser.one("[name=job]").click();
    browser.one("#search input").sendKeys("x");
    browser.awaitOne("#empty");
    browser.one("#search input").sendKeys(Keys.BACK_SPACE);
    String ticked = "tr:has(:checked) a";
    eventually(() -> assertThat(browser.texts(ticked)).containsExactly(first, second));

    browser.setHeight(400);
    try {
      browser.driver.executeScript("scrollTo(0, 300)");
      assertThat(
              browser.driver.executeScript(
                  "return document.querySelector('#compare').getBoundingClientRect().bottom <= innerHeight"))
          .isEqualTo(true);
      uploadRuns("marked again", 3);
      eventually(() -> assertThat(browser.texts(JOBS)).hasSize(19));
      assertThat(browser.driver.executeScript("return scrollY")).isEqualTo(300L);
    } finally {
      browser.setHeight(0);
    }

    browser.one("#compare").click();
    eventually(
        () ->
            assertThat(browser.texts("#comparison tbody th > a"))
                .containsExactlyInAnyOrder(first, second));
    uploadRuns("marked later", 1);
    browser.driver.navigate().back();
    eventually(() -> assertThat(browser.texts(JOBS)).hasSize(20));
    eventually(() -> assertThat(browser.texts(ticked)).containsExactly(first, second));
    browser.one("#untick").click();
    assertThat(browser.texts(ticked)).isEmpty();
    assertThat(browser.complaints()).isEmpty();
  }

  private static void uploadRuns(String name, int count) {
    Run run = MadeUpRuns.stacked(1, 9, 16);
    up.site()
        .upload(
            RunJson.bytes(
                IntStream.range(0, count).mapToObj(i -> run.withName(name + " " + i)).toList()));
    String search = "/api/v1/jobs?q=" + name.replace(' ', '+');
    eventually(() -> assertThat(up.site().json(search).getInteger("total")).isEqualTo(count));
  }

  private static String leastWaiting(String id) {
    return Collections.min(
            up.site().job(id).orElseThrow().nodes(),
            Comparator.comparing(node -> node.metrics().waitRatio()))
        .name();
  }

  @Test
  void pagesOfOneRunThatAreChosenTogetherAreOneRun() throws IOException {
    Path times = Files.writeString(folder.resolve("chosen.txt"), TIMES);
    Path places = Files.writeString(folder.resolve("places.txt"), PLACES);
    browser.one("#upload input").sendKeys(times + "\n" + places);
    browser.awaitOne("body.ready .pu");
    assertThat(browser.texts("h1")).containsExactly("chosen");
    assertThat(browser.texts("[aria-label='Software topology'] [data-line]").getLast())
        .contains("Thread 40", "12.50 s");
  }

  @Test
  void aDroppedFolderIsRead() throws IOException {
    Path results = Files.createDirectories(folder.resolve("dropped/RESULTS/a_one_html"));
    Files.writeString(results.resolve("index.html"), "No table.");
    browser.drop(folder.resolve("dropped"));
    eventually(
        () ->
            assertThat(browser.texts("#uploads").getFirst())
                .startsWith("Refused dropped: holds no MAQAO results"));

    Files.writeString(results.resolve("topology.html"), TIMES);
    Files.writeString(results.resolve("lstopo_PU.html"), PLACES);
    browser.drop(folder.resolve("dropped"));
    browser.awaitOne("body.ready .pu");
    assertThat(browser.texts("h1")).containsExactly("dropped");
  }

  @Test
  void pastedTextIsRead() {
    browser.driver.executeScript(
        """
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", arguments[0]);
      document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}))""",
        TIMES.replace("12.50", "13.50"));
    eventually(() -> assertThat(browser.texts("h1")).containsExactly("pasted text"));
  }

  @Test
  void refusedUploadNamesTheFile() throws IOException {
    Path file = Files.writeString(folder.resolve("shopping.txt"), "eggs\nmilk\n");

    browser.one("#upload input").sendKeys(file.toString());

    eventually(
        () -> assertThat(browser.texts("#uploads").getFirst()).startsWith("Refused shopping.txt"));
  }

  @Test
  void aBrowserLogsOutAndInAgainWithTheForm() {
    String url = up.site().url();
    browser.open(url);
    browser.one("#logout").click();
    eventually(() -> assertThat(browser.texts("h1")).containsExactly("You are logged out"));
    browser.click("a", "Log in again");
    browser.awaitOne("[name=token]");

    browser.driver.get(url + "/?q=bookmark&state=ended");
    browser.one("[name=token]").sendKeys("mistyped\n");
    eventually(() -> assertThat(browser.texts("h1")).containsExactly("That token is wrong"));
    browser.one("[name=token]").sendKeys(RunningUp.TOKEN + "\n");

    eventually(
        () -> assertThat(browser.texts("#viewer")).containsExactly("Logged in with a token"));
    assertThat(browser.driver.getCurrentUrl()).isEqualTo(url + "/?q=bookmark&state=ended");
    assertThat(browser.complaints()).allMatch(complaint -> complaint.contains("401"));
  }

  @Test
  void anUnknownAddressGivesAPageWithAWayOn() {
    browser.driver.get(up.site().url() + "/no-such-page");
    assertThat(browser.texts("h1")).containsExactly("No such page");
    browser.click("main a", "See all jobs");

    browser.awaitOne("#search");
    assertThat(browser.complaints()).allMatch(complaint -> complaint.contains("404"));
  }

  @Test
  void loginSaysThatThereIsNoProvider() {
    try (var login = Program.pinwatch(folder, Map.of(), "login", "--server", up.site().url())) {
      assertThat(login.awaitExit()).isEqualTo(2);
      assertThat(login.output()).contains("has no log-in provider; set PINWATCH_TOKEN");
    }
  }

  @Test
  void pagesNeedALogInAndCarryTheirPolicy() {
    HttpEndpoint site = up.site();
    for (String path :
        List.of(
            "/",
            "/jobs/x",
            "/waste",
            "/waste.csv",
            "/nodes",
            "/compare?job=x",
            "/download/pus.csv?job=x")) {
      assertThat(site.withToken(null).get(path).statusCode()).as(path).isEqualTo(401);
      assertThat(site.get(path).headers().firstValue("Content-Security-Policy").orElseThrow())
          .contains("default-src 'none'", "frame-ancestors 'none'")
          .doesNotContain("unsafe");
    }
    assertThat(site.get("/jobs/x").statusCode()).isEqualTo(404);
    assertThat(site.get("/compare").statusCode()).isEqualTo(400);
    assertThat(site.get("/?offset=-1").statusCode()).isEqualTo(400);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void pageSaysWhenItIsOutOfDate() {
    assertThat(browser.texts("#status")).containsExactly("Live");
    browser.driver.executeScript(
        "document.querySelector('main').style.minHeight = '400vh'; scrollTo(0, 2000)");
    assertThat(
            browser.driver.executeScript(
                "return scrollY > 0 && document.querySelector('#status').getBoundingClientRect().top >= 0"))
        .isEqualTo(true);
    // The request itself fails only after two minutes, which is longer than this waits.
    up.server().signal("STOP");
    try {
      eventually(
          () ->
              assertThat(browser.texts("#status"))
                  .containsExactly("Out of date: the server does not answer"));
    } finally {
      up.server().signal("CONT");
    }
    eventually(() -> assertThat(browser.texts("#status")).containsExactly("Live"));
    browser.one("#pause").click();
    assertThat(browser.texts("#status")).containsExactly("Paused");

    up.server().close();
    browser.one("#pause").click();

    eventually(
        () ->
            assertThat(browser.texts("#status"))
                .containsExactly("Out of date: the server does not answer"));
  }
}

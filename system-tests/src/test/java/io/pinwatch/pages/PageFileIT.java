package io.pinwatch.pages;

import static io.pinwatch.pages.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The self-contained page, in a real browser. */
class PageFileIT {
  private static final String TOPOLOGY = "[aria-label='Software topology']";
  private static final String ROWS = " [data-line] th";

  /** Every text in it is TEXT. */
  private static final String SMALL =
      """
      {"name":"TEXT","notes":["TEXT"],"metrics":{"wall_seconds":8,"workers":1},
       "configuration":{"run_command":"TEXT","environment":{"TEXT":"TEXT"}},
       "nodes":[{"name":"TEXT","pod":"TEXT","processes":[{"pid":7,"name":"TEXT","threads":[
         {"tid":7,"name":"TEXT","cpu_seconds":8,"pus":[{"pu":0,"share":0.75},{"pu":1,"share":0.25}]}]}]}],
       "regions":[{"function":"TEXT","location":"TEXT","threads":1,"wall_seconds":8}],
       "findings":[{"cause":"overlap","severity":"warning","summary":"TEXT","fix":"Type `TEXT`."}],
       "timeline":[{"seconds":1,"wait_ratio":0.1},{"seconds":2},{"seconds":3,"wait_ratio":0.3}]}""";

  private static Browser browser;

  @BeforeAll
  static void start(@TempDir Path folder) {
    browser = new Browser(folder);
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  @AfterEach
  void nothingWentWrongInThePage() {
    assertThat(browser.complaints()).isEmpty();
  }

  @Test
  void eightThreadsOnOnePuStandOutAmongManyNodes() throws IOException {
    browser.open(MadeUpRuns.stacked(3, 64, 128));

    assertThat(browser.texts("h2")).contains("Machine: node2");
    assertThat(browser.texts(".pu")).hasSize(128);
    assertThat(browser.texts(".box.package > small")).containsExactly("Package 0", "Package 1");
    assertThat(browser.texts(".pu.crowded")).containsExactly("0 ×8");
    assertThat(browser.texts(".pu-detail tbody tr")).hasSize(8);

    browser.one("[aria-label=Nodes]").sendKeys(Keys.HOME);
    assertThat(browser.texts("h2")).contains("Machine: node0");
    assertThat(browser.texts(".pu.crowded")).isEmpty();
    browser.one("[aria-label=PUs]").sendKeys(Keys.END);
    assertThat(browser.texts(".pu-detail h3")).containsExactly("PU 127 · core 63");
  }

  @Test
  void largeTreeFoldsSortsAndSearchesByKeyboard() throws IOException {
    browser.open(MadeUpRuns.stacked(1, 10_000, 128));
    WebElement tree = browser.one(TOPOLOGY);
    assertThat(browser.texts(TOPOLOGY + ROWS)).hasSizeLessThan(200);

    tree.sendKeys(Keys.END);
    assertThat(browser.texts(TOPOLOGY + " [aria-selected=true] th"))
        .containsExactly("Thread 10999 solver");
    tree.sendKeys(Keys.ARROW_LEFT, Keys.ARROW_LEFT);
    assertThat(browser.texts(TOPOLOGY + ROWS)).containsExactly("Node node0", "Rank 0 pid 1000");

    tree.sendKeys(Keys.ENTER);
    browser.one(TOPOLOGY + " [data-sort=wait_seconds]").sendKeys(Keys.ENTER);
    assertThat(browser.texts(TOPOLOGY + ROWS).get(2)).isEqualTo("Thread 1000 solver");
    browser.driver.switchTo().activeElement().sendKeys(Keys.ENTER);
    assertThat(browser.texts(TOPOLOGY + ROWS)).doesNotContain("Thread 1000 solver");

    browser.one("[aria-label='Find a row in Software topology']").sendKeys("7777");
    assertThat(browser.texts(TOPOLOGY + ROWS))
        .containsExactly("Node node0", "Rank 0 pid 1000", "Thread 7777 solver");
  }

  @Test
  void aSearchForAMainThreadShowsTheThread() throws IOException {
    browser.open(MadeUpRuns.stacked(1, 64, 128));
    browser.one("[aria-label='Find a row in Software topology']").sendKeys("1000");
    assertThat(browser.texts(TOPOLOGY + ROWS))
        .containsExactly("Node node0", "Rank 0 pid 1000", "Thread 1000 solver");
  }

  @Test
  void aPhoneShowsValuesAHeatMapAndTheLineOfALongName() throws IOException {
    browser.setWidth(390);
    try {
      browser.open(
          parse(
              SMALL
                  .replace("\"location\":\"TEXT", "\"location\":\"/src/a.cpp:7")
                  .replace("TEXT", "a_long_name::".repeat(20))));
      assertThat(browser.one(TOPOLOGY + ROWS).getRect().width).isLessThan(170);
      assertThat(browser.one("[aria-label^='Heat map'] .u-over").getRect().width)
          .isGreaterThan(230);
      WebElement source = browser.one("[aria-label='OpenMP regions'] td");
      assertThat(source.getText()).isEqualTo("a.cpp:7");
      assertThat(source.getRect().x + source.getRect().width).isLessThan(390);
    } finally {
      browser.setWidth(0);
    }
  }

  @Test
  void centeredTablesGiveEachRowItsShareOfItsParent() throws IOException {
    browser.open(small("x"));

    browser.click("summary", "PU-centered");
    browser.click("summary", "Thread-centered");
    eventually(
        () ->
            assertThat(browser.texts("[aria-label=Thread-centered] [data-line]"))
                .endsWith("Thread 7 x 8.00 s 2 0 75.0%", "PU 0 6.00 s 75.0%", "PU 1 2.00 s 25.0%"));
    browser.click("[aria-label=PU-centered]" + ROWS, "PU 1");
    assertThat(browser.texts("[aria-label=PU-centered] [data-line]"))
        .endsWith("PU 1 25.0% 25.0%", "Thread 7 Process 7 · x 100.0% 25.0%");
  }

  @Test
  void chartsAreReadByKeyboard() throws IOException {
    browser.open(small("x"));

    assertThat(browser.texts("figcaption b")).containsExactly("Waiting");
    assertThat(browser.texts("figcaption output")).containsExactly("30.0% at 3 s");
    browser.one(".charts .plot").sendKeys(Keys.HOME);
    assertThat(browser.texts("figcaption output")).containsExactly("10.0% at 1 s");
    browser.one("[aria-label^='Heat map']").sendKeys(Keys.ARROW_RIGHT);
    assertThat(browser.texts(".readout")).containsExactly("x · 7 on PU 1: 25.0%");
  }

  @Test
  void coreTimeIsChartedOverTime() throws IOException {
    String moment =
        """
      {"seconds":%d,"core_time":{"useful":%s,"mpi":%s,"spinning":0,"garbage_collection":0,"unsplit":0,"queueing":0,"idle":0}}""";
    browser.open(
        parse(
            "{\"name\":\"r\",\"timeline\":[%s,%s]}"
                .formatted(moment.formatted(1, 2, 0), moment.formatted(2, 0.5, 1.5))));
    assertThat(browser.texts(".core-chart output")).containsExactly("Useful 0.50 MPI 1.50 at 2 s");
    browser.one(".core-chart .plot").sendKeys(Keys.HOME);
    assertThat(browser.texts(".core-chart output")).containsExactly("Useful 2.00 at 1 s");
  }

  @Test
  void heatMapLeavesRestingThreadsOutUntilAsked() throws IOException {
    String helper = "{\"tid\":6,\"cpu_seconds\":0.01,\"pus\":[{\"pu\":1,\"share\":1}]},";
    browser.open(parse(SMALL.replace("{\"tid\":7", helper + "{\"tid\":7")));
    WebElement map = browser.one("[aria-label^='Heat map']");

    map.sendKeys(Keys.HOME, Keys.ARROW_RIGHT);
    assertThat(browser.texts(".readout")).containsExactly("TEXT · 7 on PU 1: 25.0%");
    browser.click("label", "Show 1 resting thread");
    map.sendKeys(Keys.HOME);
    assertThat(browser.texts(".readout")).containsExactly("6 on PU 1: 100.0%");
  }

  @Test
  void heatMapZoomsToWhatIsDragged() throws IOException {
    browser.open(MadeUpRuns.stacked(1, 128, 128));
    WebElement map = browser.one("[aria-label^='Heat map']");
    browser.driver.executeScript("arguments[0].scrollIntoView()", map);

    new Actions(browser.driver)
        .moveToElement(map)
        .clickAndHold()
        .moveByOffset(80, 80)
        .release()
        .perform();
    map.sendKeys(Keys.HOME);
    assertThat(browser.texts(".readout").getFirst()).matches("Rank 0 · solver · 10[67]. on .*");
    browser.click("button", "Zoom out");
    map.sendKeys(Keys.HOME);
    assertThat(browser.texts(".readout").getFirst()).startsWith("Rank 0 · solver · 1000 on");
  }

  @Test
  void usersTextStaysText() throws IOException {
    String text = "</script><img src=x>'&amp;";
    browser.open(small(text), small(text));

    assertThat(browser.driver.executeScript("return document.images.length")).isEqualTo(0L);
    assertThat(browser.texts(".fix code")).containsExactly(text);
    assertThat(browser.texts("h2")).contains("Machine: " + text + " · " + text);
    assertThat(browser.texts(TOPOLOGY + ROWS)).contains("Thread 7 " + text);
  }

  @Test
  void whatAReportLacksIsLeftOut() throws IOException {
    browser.open(parse("{\"name\":\"r\",\"regions\":[{\"function\":\"f\",\"wall_seconds\":2}]}"));

    assertThat(browser.texts("h2, h3")).containsExactly("Tables", "OpenMP regions");
    assertThat(browser.texts(".tree tr:not([aria-hidden])"))
        .containsExactly("Region Wall", "f 2.00 s");
  }

  @Test
  void runsStandSideBySideAndOneIsShownInFull() throws IOException {
    String faster =
        SMALL
            .replace("\"wall_seconds\":8", "\"wall_seconds\":4")
            .replace("\"workers\":1", "\"workers\":4")
            .replace("\"threads\":1", "\"threads\":4");
    browser.open(small("f").withName("one"), parse(faster.replace("TEXT", "f")).withName("four"));

    assertThat(browser.texts("#comparison tbody tr").get(1))
        .startsWith("four 4 4.00 s 2.00x 50.0%");
    assertThat(browser.texts("#scaling output"))
        .containsExactly("2.00x in run four", "50.0% in run four");
    assertThat(browser.texts("#regions-by-run tbody tr"))
        .containsExactly("f f 8.00 s 4.00 s", "f f 100.0% 50.0%");
    assertThat(browser.texts(".measures b")).first().isEqualTo("4.00 s");
    browser.one("[name=run]:checked").sendKeys(Keys.ARROW_LEFT);
    assertThat(browser.texts(".measures b")).first().isEqualTo("8.00 s");
  }

  @Test
  void fixIsCopiedAndFilesAreSaved() throws IOException {
    Run run = small("srun --cpu-bind=cores");
    browser.open(run);

    browser.one("button.copy").click();
    eventually(() -> assertThat(browser.texts("button.copy")).containsExactly("Copied"));
    WebElement field = browser.one("[type=search]");
    field.sendKeys(Keys.chord(Keys.CONTROL, "v"));
    assertThat(field.getDomProperty("value")).isEqualTo("srun --cpu-bind=cores");

    browser.click("#downloads button", "JSON");
    assertThat(browser.downloaded("pinwatch.json")).hasBinaryContent(RunJson.bytes(List.of(run)));
    browser.click("#downloads button", "PUs CSV");
    assertThat(Files.readAllLines(browser.downloaded("pus.csv"))).hasSize(3);
  }

  @Test
  void themeFollowsTheSystemUntilItIsSwitched() throws IOException {
    browser.open(small("x"));
    String light = browser.one("html").getCssValue("color");

    preferScheme("dark");
    assertThat(browser.one("html").getCssValue("color")).isNotEqualTo(light);
    browser.one("#theme").click();
    assertThat(browser.one("html").getCssValue("color")).isEqualTo(light);
    preferScheme("light");
  }

  private static void preferScheme(String scheme) {
    browser.driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  private static Run small(String text) {
    return parse(SMALL.replace("TEXT", text));
  }

  private static Run parse(String run) {
    String document = "{\"format_version\":1,\"runs\":[" + run + "]}";
    return RunJson.read("run", document.getBytes(UTF_8)).getFirst();
  }
}

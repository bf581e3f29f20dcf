package io.pinwatch.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import io.pinwatch.report.html.RunPage;
import io.pinwatch.run.Run;
import io.pinwatch.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, from the PATH. */
public final class Browser implements AutoCloseable {
  public final ChromeDriver driver;
  private final Path folder;

  /** The folder takes its pages and downloads. */
  public Browser(Path folder) {
    this.folder = folder;
    var options = new ChromeOptions().setBinary(Needs.program("chromium").toFile());
    options.addArguments(
        "--headless",
        "--window-size=1280,900",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync");
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption("prefs", Map.of("download.default_directory", folder.toString()));
    var service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Needs.program("chromedriver").toFile())
            .build();
    driver = new ChromeDriver(service, options);
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .pollInSameThread()
        .untilAsserted(assertion);
  }

  public Path write(Run... runs) throws IOException {
    Path file = Files.createTempFile(folder, "page", ".html");
    try (var out = Files.newOutputStream(file)) {
      RunPage.write(List.of(runs), out);
    }
    return file;
  }

  void open(Run... runs) throws IOException {
    open(write(runs).toUri().toString());
  }

  public void open(String url) {
    driver.get(url);
    awaitOne("body.ready");
  }

  void awaitOne(String selector) {
    eventually(() -> assertThat(texts(selector)).as(selector).isNotEmpty());
  }

  WebElement one(String selector) {
    return uncovered(driver.findElement(By.cssSelector(selector)));
  }

  /** Clicks the first visible element of this kind whose text starts so. */
  void click(String selector, String text) {
    driver.findElements(By.cssSelector(selector)).stream()
        .filter(element -> element.getText().startsWith(text))
        .findFirst()
        .map(this::uncovered)
        .orElseThrow()
        .click();
  }

  /** The driver would click an element that lies under the page's header, and hit the header. */
  private WebElement uncovered(WebElement element) {
    driver.executeScript(
        """
        const header = document.querySelector("header.served");
        const top = arguments[0].getBoundingClientRect().top;
        if (header && !header.contains(arguments[0]) && top < header.offsetHeight)
          arguments[0].scrollIntoView({block: "nearest"});""",
        element);
    return element;
  }

  /** Drops a file or a folder on the page, as a desktop does. */
  void drop(Path path) {
    var data =
        Map.of("items", List.of(), "files", List.of(path.toString()), "dragOperationsMask", 1);
    for (String type : List.of("dragEnter", "dragOver", "drop")) {
      driver.executeCdpCommand(
          "Input.dispatchDragEvent", Map.of("type", type, "x", 600, "y", 100, "data", data));
    }
  }

  void setOffline(boolean offline) {
    driver.executeCdpCommand("Network.enable", Map.of());
    driver.executeCdpCommand(
        "Network.emulateNetworkConditions",
        Map.of("offline", offline, "latency", 0, "downloadThroughput", -1, "uploadThroughput", -1));
  }

  /** The width of the page in pixels; 0 for the window's own. */
  void setWidth(int width) {
    setSize(width, 0);
  }

  /** Likewise its height. */
  void setHeight(int height) {
    setSize(0, height);
  }

  private void setSize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 0, "mobile", false));
  }

  /** The text of each visible match, read at one instant so that no update comes between. */
  List<String> texts(String selector) {
    Object texts =
        driver.executeScript(
            """
            return Array.from(document.querySelectorAll(arguments[0]))
              .filter((element) => element.checkVisibility())
              .map((element) => element.innerText.replace(/\\s+/g, " ").trim())""",
            selector);
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  /** A file that was downloaded, once it is complete. */
  Path downloaded(String name) {
    Path file = folder.resolve(name);
    eventually(() -> assertThat(file).isNotEmptyFile());
    return file;
  }

  /** Script errors and breaches of the content security policy since the last call. */
  List<String> complaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }
}

package io.pinwatch.pages;

import static io.pinwatch.pages.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Program;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.WindowType;

/**
 * What people do in a browser and a terminal, with any provider. It knows ada and bob, whose
 * passwords are their names, and its form has the fields {@code #username} and {@code #password}.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class LoginScenarios {
  static final int TOKEN_SECONDS = 5;

  /** Tests that upload come last, since they add to the lists. */
  static final int UPLOADS = Order.DEFAULT + 1;

  private static final String JOB = "/jobs/adas-job?node=n1";
  private static final String JOB_URL = ".*/jobs/adas-job~[0-9a-f]{12}\\?node=n1.*";

  @TempDir static Path folder;
  static OidcServices services;
  private static Browser shared;

  abstract void setHanging(boolean hanging);

  abstract void endSessionsOfAda();

  abstract void confirmDeviceAsAda(String address);

  @AfterAll
  static void stopServices() throws Exception {
    if (shared != null) {
      shared.close();
      shared = null;
    }
    services.close();
  }

  /** With one tab and no cookies. */
  static Browser newBrowser() {
    if (shared == null) {
      shared = new Browser(folder);
    }
    var old = shared.driver.getWindowHandles();
    String tab = shared.driver.switchTo().newWindow(WindowType.TAB).getWindowHandle();
    old.forEach(other -> shared.driver.switchTo().window(other).close());
    shared.driver.switchTo().window(tab);
    shared.driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    shared.complaints();
    return shared;
  }

  static String site() {
    return services.analysis.site().url();
  }

  static void submitPassword(Browser browser, String user) {
    browser.driver.executeScript(
        """
        const fields = document.querySelectorAll("#username, #password");
        fields.forEach((field) => (field.value = arguments[0]));
        fields[0]?.form.requestSubmit();""",
        user);
  }

  /** Opens a page, and logs in at the provider. */
  static void logIn(Browser browser, String path, String user) {
    browser.driver.get(site() + path);
    browser.awaitOne("#password");
    submitPassword(browser, user);
    awaitViewer(browser, user);
  }

  private static void awaitViewer(Browser browser, String user) {
    eventually(() -> assertThat(browser.texts("#viewer")).containsExactly("Logged in as " + user));
  }

  private static void awaitHeading(Browser browser, String text) {
    eventually(() -> assertThat(browser.texts("h1")).containsExactly(text));
  }

  @Test
  void aPersonSeesTheirOwnWasteAndNoNodes() {
    Browser browser = newBrowser();
    logIn(browser, "/waste", "ada");

    assertThat(browser.texts("#rows tbody th")).containsExactly("ada");
    assertThat(browser.texts("header nav a")).containsExactly("Jobs", "Waste");
    assertThat(
            browser.driver.executeScript(
                "return Promise.all(['/nodes', '/waste.csv'].map((path) => fetch(path).then((answer) => answer.status)))"))
        .isEqualTo(List.of(403L, 200L));
  }

  @Test
  void afterLogOutNeitherBackNorAnotherTabShowsTheJob() {
    Browser browser = newBrowser();
    logIn(browser, JOB, "ada");
    String other = browser.driver.getWindowHandle();
    browser.driver.switchTo().newWindow(WindowType.TAB);
    browser.open(site() + JOB);

    browser.one("#logout").click();

    eventually(
        () ->
            assertThat(browser.driver.getCurrentUrl())
                .isEqualTo(site() + "/login/callback?state=logged-out"));
    awaitHeading(browser, "You are logged out");
    browser.driver.navigate().back();
    assertThat(browser.texts("body").getFirst()).doesNotContain("adas-job");
    browser.driver.switchTo().window(other);
    awaitHeading(browser, "You are logged out");
    assertThat(browser.driver.getPageSource()).doesNotContain("pinwatch.json");
    assertThat(browser.driver.getTitle()).doesNotContain("adas-job");

    browser.click("a", "Log in again");
    browser.awaitOne("#password");
    assertThat(browser.driver.getCurrentUrl()).contains("prompt=login");
    submitPassword(browser, "ada");
    awaitViewer(browser, "ada");
    assertThat(browser.driver.getCurrentUrl()).matches(JOB_URL);
  }

  @Test
  void logOutNeedsNoProviderAndTheNextLogInAsksForThePassword() throws InterruptedException {
    Browser browser = newBrowser();
    logIn(browser, JOB, "ada");
    var oldCookies = browser.driver.manage().getCookies();
    Object onward;
    setHanging(true);
    try {
      // With an expired ID token, any other request would wait for the provider.
      Thread.sleep(Duration.ofSeconds(TOKEN_SECONDS + 1));
      onward =
          browser.driver.executeScript(
              "return fetch('/logout', {method: 'POST'}).then((answer) => answer.headers.get('Refresh'))");
      assertThat(browser.driver.manage().getCookies())
          .noneMatch(cookie -> cookie.getName().startsWith("q_session"));
    } finally {
      setHanging(false);
    }
    assertThat((String) onward).contains("id_token_hint=ey", "post_logout_redirect_uri=http");

    // As a renewal would that another tab began before the log-out.
    oldCookies.forEach(browser.driver.manage()::addCookie);
    browser.driver.get(site() + JOB);
    browser.awaitOne("#password");
    assertThat(browser.driver.getCurrentUrl()).contains("prompt=login");
    submitPassword(browser, "ada");
    awaitViewer(browser, "ada");
  }

  @Test
  void theIdTokenInTheBrowsersHistoryOpensNothing() {
    Browser browser = newBrowser();
    logIn(browser, JOB, "ada");
    var onward =
        (String)
            browser.driver.executeScript(
                "return fetch('/logout', {method: 'POST'}).then((answer) => answer.headers.get('Refresh'))");
    String token = onward.replaceFirst(".*id_token_hint=([^&]+).*", "$1");

    assertThat(services.analysis.site().withToken(token).get("/api/v1/jobs").statusCode())
        .isEqualTo(401);
  }

  @Test
  void twoTabsEachComeBackToTheirOwnAddress() {
    Browser browser = newBrowser();
    browser.driver.get(site() + "/?q=adas");
    browser.awaitOne("#password");
    String first = browser.driver.getWindowHandle();
    browser.driver.switchTo().newWindow(WindowType.TAB);
    logIn(browser, JOB, "ada");
    assertThat(browser.driver.getCurrentUrl()).matches(JOB_URL);

    browser.driver.switchTo().window(first);
    submitPassword(browser, "ada");

    awaitViewer(browser, "ada");
    assertThat(browser.driver.getCurrentUrl()).isEqualTo(site() + "/?q=adas");
  }

  @Test
  void aLogInThatOutlastsItsCookieStillEndsAtTheWantedPage() {
    Browser browser = newBrowser();
    browser.driver.get(site() + JOB);
    browser.awaitOne("#password");
    String slow = browser.driver.getCurrentUrl();
    String state = slow.replaceFirst(".*[?&]state=([^&]+).*", "$1");
    browser.driver.executeCdpCommand(
        "Network.deleteCookies", Map.of("name", "q_auth_" + state, "url", site()));

    submitPassword(browser, "ada");
    eventually(() -> assertThat(browser.driver.getCurrentUrl()).doesNotContain(state));
    // A provider that keeps no session asks again.
    submitPassword(browser, "ada");

    awaitViewer(browser, "ada");
    assertThat(browser.driver.getCurrentUrl()).matches(JOB_URL);
  }

  @Test
  void aFailedLogInAndAnUnknownAddressGivePagesWithAWayOn() {
    Browser browser = newBrowser();
    browser.driver.get(site() + JOB);
    browser.awaitOne("#password");
    String state = browser.driver.getCurrentUrl().replaceFirst(".*[?&]state=([^&]+).*", "$1");
    browser.driver.get(site() + "/login/callback?code=wrong&state=" + state);
    awaitHeading(browser, "The log-in failed");
    browser.click("a", "Try again");
    browser.awaitOne("#password");
    submitPassword(browser, "ada");
    awaitViewer(browser, "ada");
    assertThat(browser.driver.getCurrentUrl()).matches(JOB_URL);

    for (String path : List.of("/no-such-page", "/jobs/a/b", "/api/v1/jobs/no-such-job")) {
      browser.driver.get(site() + path);
      awaitHeading(browser, "No such page");
      assertThat(browser.texts("main a[href='/']")).as(path).isNotEmpty();
    }
    assertThat(browser.complaints()).noneMatch(text -> text.contains("Content Security Policy"));
  }

  @Test
  void aListWhoseSessionHasEndedIsTakenAwayAndLeadsToTheLogIn() {
    Browser browser = newBrowser();
    logIn(browser, "/?q=job", "ada");

    endSessionsOfAda();

    awaitHeading(browser, "Your log-in has ended");
    assertThat(browser.driver.getPageSource()).doesNotContain("adas-job");
    browser.click("a", "Log in again");
    browser.awaitOne("#password");
    submitPassword(browser, "bob");
    awaitViewer(browser, "bob");
    assertThat(browser.driver.getCurrentUrl()).isEqualTo(site() + "/?q=job");
    assertThat(browser.texts("#list tbody a")).containsExactly("bobs-job");
  }

  @Test
  @Order(UPLOADS + 1)
  void aTerminalLogsInToOneServerRenewsItsTokensAndLogsOut(@TempDir Path home) throws IOException {
    HttpEndpoint ingest = services.ingest.site();
    var terminal =
        Map.of("HOME", home.toString(), "XDG_CONFIG_HOME", "", "PINWATCH_SERVER", ingest.url());
    Files.write(
        home.resolve("run.json"),
        RunJson.bytes(
            List.of(services.analysis.site().awaitEnd("adas-job").withName("from-a-terminal"))));
    logInAsAda(home, terminal, ingest.url());
    Path file;
    try (var files = Files.list(home.resolve(".config/pinwatch/logins"))) {
      file = files.findFirst().orElseThrow();
    }
    String first = Files.readString(file);

    assertThat(Program.pinwatch(home, terminal, "send", "run.json").awaitSuccess())
        .contains("/jobs/report-");

    String renewed = Files.readString(file);
    assertThat(renewed).isNotEqualTo(first);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(services.ingest.program().output())
        .doesNotContain(new JsonObject(renewed).getString("refresh_token"));
    assertRefused(
        Program.pinwatch(home, terminal, "send", "--server", site(), "run.json"),
        "log in with `pinwatch login --server " + site());
    var withToken = new HashMap<>(terminal);
    withToken.put("PINWATCH_TOKEN", "wrong");
    assertRefused(
        Program.pinwatch(home, withToken, "send", "run.json"),
        "does not accept the token in PINWATCH_TOKEN");

    Program.pinwatch(home, terminal, "logout").awaitSuccess();
    assertThat(file).doesNotExist();
    Files.writeString(file, renewed);
    assertRefused(Program.pinwatch(home, terminal, "send", "run.json"), "your log-in has ended");
  }

  @Test
  void aTerminalSeesOnlyItsPersonsJobs(@TempDir Path home) {
    var terminal = Map.of("XDG_CONFIG_HOME", home.toString(), "PINWATCH_SERVER", site());
    logInAsAda(home, terminal, site());

    // Together, so that each finds the token due for renewal.
    var jobs = Program.pinwatch(home, terminal, "jobs", "--since", "0");
    var own = Program.pinwatch(home, terminal, "job", "adas-job", "--format", "brief");
    var other = Program.pinwatch(home, terminal, "job", "bobs-job");

    assertThat(jobs.awaitSuccess()).contains("adas-job").hasLineCount(2);
    assertThat(own.awaitSuccess()).startsWith("Pinwatch: Job adas-job ran for");
    assertRefused(other, "has no job bobs-job");
  }

  private void logInAsAda(Path home, Map<String, String> terminal, String server) {
    try (var login = Program.pinwatch(home, terminal, "login")) {
      HttpEndpoint.eventuallyWhile(login).until(() -> login.output().contains("The code is"));
      confirmDeviceAsAda(
          Pattern.compile("http\\S+")
              .matcher(login.output())
              .results()
              .findFirst()
              .orElseThrow()
              .group());
      assertThat(login.awaitSuccess()).contains("logged in to " + server + " as ada");
    }
  }

  private static void assertRefused(Program command, String reason) {
    assertThat(command.awaitExit()).as(command::output).isEqualTo(2);
    assertThat(command.output()).contains(reason);
  }
}

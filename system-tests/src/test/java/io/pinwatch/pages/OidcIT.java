package io.pinwatch.pages;

import static io.pinwatch.pages.OidcServices.CLIENT;
import static io.pinwatch.pages.OidcServices.CLIENT_SECRET;
import static io.pinwatch.pages.OidcServices.FRAME_TOKEN;
import static io.pinwatch.pages.OidcServices.READ_TOKEN;
import static io.pinwatch.pages.OidcServices.REALM;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Program;
import io.pinwatch.system.Service;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** People log in to the real services through a provider on loopback, and see what is theirs. */
class OidcIT extends LoginScenarios {
  private static final String REPORTS = "/api/v1/reports";
  private static final long HOUR = 3600;
  private static final List<String> SECRETS =
      new ArrayList<>(List.of(CLIENT_SECRET, FRAME_TOKEN, READ_TOKEN));

  private static MockProvider mock;
  private static MockOAuth2Server provider;
  private static Service ingest;
  private static Service analysis;

  @BeforeAll
  static void start() throws Exception {
    mock = new MockProvider(folder);
    provider = mock.server;
    services = new OidcServices(folder, provider.issuerUrl(REALM).toString());
    ingest = services.ingest;
    analysis = services.analysis;
    services.awaitJobs();
  }

  @Override
  void setHanging(boolean hanging) {
    mock.setHanging(hanging);
  }

  @Override
  void endSessionsOfAda() {
    mock.endSessions();
  }

  @Override
  void confirmDeviceAsAda(String address) {
    mock.confirmDeviceAsAda();
  }

  @AfterEach
  void noSecretIsLogged() {
    assertThat(ingest.program().output() + analysis.program().output()).doesNotContain(SECRETS);
  }

  @AfterAll
  static void stop() {
    provider.shutdown();
  }

  @Test
  void ownersListTheirOwnJobsAndOperatorsAll() {
    assertThat(listed(as("ada"))).containsExactly("adas-job");
    assertThat(listed(as("bob", "team-climate"))).containsOnly("bobs-job", "in-a-pod");
    assertThat(listed(as("climate", "climate"))).isEmpty();
    assertThat(listed(as("eve", "staff"))).containsOnly("adas-job", "bobs-job", "in-a-pod");
    assertThat(listed(analysis.site())).hasSize(3);
    assertThat(as("eve", "staff").json("/api/v1/session"))
        .isEqualTo(JsonObject.of("user", "eve", "sees_all", true));

    HttpEndpoint ada = as("ada");
    assertThat(ada.json("/api/v1/jobs").getInteger("total")).isEqualTo(1);
    assertThat(ada.json("/api/v1/jobs?user=bob").getInteger("total")).isZero();
    assertThat(ada.get("/").body()).contains("adas-job", "1 to 1 of 1").doesNotContain("bob");
    assertThat(ada.get("/?q=bobs").body()).contains("No job matches");
  }

  @Test
  void anothersJobIsAnsweredAsOneThatDoesNotExist() {
    HttpEndpoint ada = as("ada");
    for (String route :
        List.of(
            "/api/v1/jobs/",
            "/jobs/",
            "/compare?job=adas-job&job=",
            "/download/pus.csv?job=",
            "/download/pus.csv?job=adas-job&job=")) {
      assertThat(ada.get(route + "adas-job").statusCode()).as(route).isEqualTo(200);
      HttpResponse<String> missing = ada.get(route + "no-such-job");
      for (String hidden : List.of("bobs-job", "in-a-pod")) {
        HttpResponse<String> answer = ada.get(route + hidden);
        assertThat(answer.statusCode()).as(route + hidden).isEqualTo(404);
        assertThat(answer.body()).isEqualTo(missing.body());
        assertThat(answer.headers()).isEqualTo(missing.headers());
      }
    }
    assertThat(ada.get("/compare?report=bobs-job").statusCode()).isEqualTo(404);
  }

  @Test
  void aGroupThatIsNamedLikeARoleGivesNoRight() {
    HttpEndpoint eve = as("eve", "read", "frame");

    assertThat(listed(eve)).isEmpty();
    refused(eve.get("/metrics"), 403, "only operators");
    refused(eve.post("/replicas/v1/questions", new byte[0]), 403, "not allowed");
    refused(ingest.site().withToken(eve.token()).post("/api/v1/frames", new byte[1]), 403, "not");
    assertThat(as("eve", "admins").get("/metrics").statusCode()).isEqualTo(200);
  }

  @Test
  @Order(UPLOADS)
  void aReportIsListedForItsUploaderAndOpensForWhoeverHasItsId() {
    byte[] file = RunJson.bytes(List.of(analysis.site().awaitEnd("adas-job")));
    HttpEndpoint ada = as("ada");

    String id = ingest.site().withToken(ada.token()).upload(file).getFirst();

    as("bob").awaitEnd(id);
    assertThat(ada.get("/compare?report=" + id).statusCode()).isEqualTo(200);
    HttpEndpoint.eventually()
        .until(() -> ada.json("/api/v1/jobs?job=report-").getInteger("total") == 1);
    assertThat(as("bob").json("/api/v1/jobs?job=report-").getInteger("total")).isZero();
    assertThat(ada.json("/api/v1/waste").getJsonArray("rows"))
        .singleElement()
        .matches(row -> ((JsonObject) row).getString("key").equals("ada"));
    assertThat(as("eve", "staff").json("/api/v1/jobs?job=report-").getInteger("total")).isOne();
    refused(ada.post(REPORTS, file), 404, "ingest service");
  }

  @Test
  void onlyTheProvidersLiveTokensForThisClientCount() {
    String good = as("ada").token();
    String bobs = as("bob").token();
    for (String bad :
        List.of(
            issue(person(REALM, CLIENT, -HOUR, "ada")),
            issue(person(REALM, "another-client", HOUR, "ada")),
            issue(person("another-realm", CLIENT, HOUR, "ada")),
            bobs.substring(0, bobs.lastIndexOf('.')) + good.substring(good.lastIndexOf('.')),
            "mistyped-token-0123456789")) {
      SECRETS.add(bad);
      refused(analysis.site().withToken(bad).get("/api/v1/jobs"), 401, "wrong or expired");
    }
  }

  @Test
  void aPageLeadsToTheProviderAndAScriptIsToldToLogIn() {
    HttpEndpoint nobody = analysis.site().withToken(null);

    assertThat(nobody.get("/", "Accept", "text/html").headers().firstValue("Location").orElse(""))
        .startsWith(provider.authorizationEndpointUrl(REALM).toString())
        .contains("code_challenge=", "nonce=");
    refused(nobody.get("/api/v1/jobs"), 401, "token");
    refused(nobody.get("/", "Cookie", "q_session=damaged"), 401, "token");
    refused(nobody.get("/login/callback?code=x&state=y", "Accept", "text/html"), 401, "failed");
  }

  @Test
  void aBrowserUploadsAndLogsOutOnlyFromOwnPages() {
    Browser browser = newBrowser();
    logIn(browser, "/?q=job", "bob");
    assertThat(browser.texts("#list tbody a")).containsExactly("bobs-job");
    assertThat(browser.complaints()).isEmpty();
    assertThat(browser.driver.manage().getCookies())
        .isNotEmpty()
        .allMatch(cookie -> cookie.isHttpOnly() && "Lax".equals(cookie.getSameSite()));

    // As an ingress would, take the cookie to the other service. An empty upload is refused as
    // unreadable only once it is let in.
    String cookies = cookiesOf(browser);
    assertThat(post(ingest, REPORTS, cookies, "same-origin")).isEqualTo(400);
    assertThat(post(ingest, REPORTS, cookies, "same-site")).isEqualTo(401);
    assertThat(post(ingest, REPORTS, cookies, "cross-site")).isEqualTo(401);
    assertThat(post(analysis, "/logout", cookies, "cross-site")).isEqualTo(403);
  }

  @Test
  void withoutItsProviderAServiceStartsAndTakesTokens() {
    String nowhere = "http://127.0.0.1:" + Program.freePort();
    try (var alone = new Service(folder, "ingest", READ_TOKEN, services.settings(nowhere))) {
      alone.awaitReady();

      assertThat(alone.site().get("/metrics").statusCode()).isEqualTo(200);
      refused(alone.site().withToken(as("ada").token()).get("/metrics"), 503, "provider");
      HttpEndpoint nobody = alone.site().withToken(null);
      refused(nobody.get("/?q=x", "Accept", "text/html"), 503, "<a href=\"/?q=x\">Try again");
      refused(nobody.post("/login/device/start", new byte[0]), 503, "provider");
      assertThat(
              nobody
                  .post(
                      "/logout",
                      new byte[0],
                      "Cookie",
                      "q_session=x",
                      "Sec-Fetch-Site",
                      "same-origin")
                  .headers()
                  .allValues("Set-Cookie"))
          .anyMatch(cookie -> cookie.startsWith("q_session=; Max-Age=0"));
    }
  }

  private static String cookiesOf(Browser browser) {
    return browser.driver.manage().getCookies().stream()
        .map(cookie -> cookie.getName() + "=" + cookie.getValue())
        .collect(Collectors.joining("; "));
  }

  private static int post(Service service, String path, String cookies, String from) {
    return service
        .site()
        .withToken(null)
        .post(path, new byte[0], "Cookie", cookies, "Sec-Fetch-Site", from)
        .statusCode();
  }

  private static DefaultOAuth2TokenCallback person(
      String realm, String audience, long seconds, String name, String... groups) {
    Map<String, Object> claims = Map.of("preferred_username", name, "groups", List.of(groups));
    return new DefaultOAuth2TokenCallback(
        realm, "id-of-" + name, "JWT", List.of(audience), claims, seconds);
  }

  private static String issue(DefaultOAuth2TokenCallback person) {
    String token = provider.issueToken(person.issuerId(), CLIENT, person).serialize();
    SECRETS.add(token.substring(token.lastIndexOf('.')));
    return token;
  }

  private static HttpEndpoint as(String name, String... groups) {
    return analysis.site().withToken(issue(person(REALM, CLIENT, HOUR, name, groups)));
  }

  /** Without the uploads. */
  private static List<String> listed(HttpEndpoint site) {
    return site.json("/api/v1/jobs").getJsonArray("jobs").stream()
        .map(job -> ((JsonObject) job).getString("id"))
        .filter(id -> !id.startsWith("report-"))
        .toList();
  }

  private static void refused(HttpResponse<String> answer, int status, String reason) {
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
    assertThat(answer.body()).contains(reason);
    assertThat(answer.headers().firstValue("Content-Security-Policy")).isPresent();
  }
}

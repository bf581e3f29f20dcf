package io.pinwatch.pages;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Program;
import io.vertx.core.json.JsonObject;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The log-in with a real Keycloak, whose unpacked distribution is in {@code KEYCLOAK_HOME}. */
@EnabledIfEnvironmentVariable(named = "KEYCLOAK_HOME", matches = ".+")
class KeycloakIT extends LoginScenarios {
  @SuppressWarnings("InlineFormatString") // It is too long to read within a call.
  private static final String REALM =
      """
      {"realm": "site", "enabled": true, "accessTokenLifespan": %d, "oauth2DevicePollingInterval": 1,
       "revokeRefreshToken": true,
       "users": [
        {"id": "ada", "username": "ada", "enabled": true, "realmRoles": ["default-roles-site"],
         "email": "ada@example.org", "firstName": "ada", "lastName": "test",
         "credentials": [{"type": "password", "value": "ada"}]},
        {"id": "bob", "username": "bob", "enabled": true,
         "email": "bob@example.org", "firstName": "bob", "lastName": "test",
         "credentials": [{"type": "password", "value": "bob"}]}],
       "clients": [
        {"clientId": "pinwatch", "secret": "%s", "redirectUris": ["%s/login/callback"],
         "attributes": {"oauth2.device.authorization.grant.enabled": "true",
                        "pkce.code.challenge.method": "S256"},
         "protocolMappers": [
          {"name": "audience", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper",
           "config": {"included.client.audience": "pinwatch", "access.token.claim": "true"}}]}]}
      """;

  private static HttpEndpoint http;
  private static Program keycloak;

  @BeforeAll
  static void start() throws Exception {
    http = HttpEndpoint.onFreePort(null);
    services = new OidcServices(folder, http.url() + "/realms/site");
    Path home = Path.of(System.getenv("KEYCLOAK_HOME"));
    Files.writeString(
        Files.createDirectories(home.resolve("data/import")).resolve("site-realm.json"),
        REALM.formatted(TOKEN_SECONDS, OidcServices.CLIENT_SECRET, site()));
    keycloak =
        Program.start(
            folder,
            Map.of(
                "KC_BOOTSTRAP_ADMIN_USERNAME",
                "admin",
                "KC_BOOTSTRAP_ADMIN_PASSWORD",
                "admin",
                "JAVA",
                Program.JAVA,
                "JAVA_OPTS_APPEND",
                "-XX:TieredStopAtLevel=1"),
            List.of(
                home + "/bin/kc.sh",
                "start-dev",
                "--db=dev-mem",
                "--import-realm",
                "--http-host=127.0.0.1",
                "--http-port=" + http.port()));
    http.awaitAnswer("/realms/site", keycloak);
    services.awaitJobs();
  }

  @AfterAll
  static void stop() {
    keycloak.close();
  }

  @Override
  void setHanging(boolean hanging) {
    keycloak.signal(hanging ? "STOP" : "CONT");
  }

  @Override
  void endSessionsOfAda() {
    byte[] form =
        "grant_type=password&client_id=admin-cli&username=admin&password=admin"
            .getBytes(StandardCharsets.UTF_8);
    var grant =
        http.post(
            "/realms/master/protocol/openid-connect/token",
            form,
            "Content-Type",
            "application/x-www-form-urlencoded");
    HttpEndpoint admin = http.withToken(new JsonObject(grant.body()).getString("access_token"));
    assertThat(admin.post("/admin/realms/site/users/ada/logout", new byte[0]).statusCode())
        .isEqualTo(204);
  }

  @Override
  void confirmDeviceAsAda(String address) {
    Browser browser = newBrowser();
    browser.driver.get(address);
    browser.awaitOne("#password");
    submitPassword(browser, "ada");
    browser.awaitOne("[name=accept]");
    browser.one("[name=accept]").click();
  }
}

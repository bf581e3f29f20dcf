package io.pinwatch.pages;

import static io.pinwatch.pages.OidcServices.CLIENT;
import static io.pinwatch.pages.OidcServices.CLIENT_SECRET;
import static io.pinwatch.pages.OidcServices.REALM;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.http.OAuth2HttpRequest;
import no.nav.security.mock.oauth2.http.OAuth2HttpResponse;
import no.nav.security.mock.oauth2.http.OAuth2HttpResponseKt;
import no.nav.security.mock.oauth2.http.Route;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;
import no.nav.security.mock.oauth2.token.OAuth2TokenProvider;
import okhttp3.Credentials;
import okhttp3.Headers;

/** mock-oauth2-server, with what it lacks: the device flow, sessions that end, and hanging. */
final class MockProvider implements Route {
  private static final String FORM =
      """
      <!doctype html>
      <form method="post" onsubmit="claims.value = JSON.stringify({preferred_username: username.value, typ: 'ID'})">
        <input id="username" name="username"><input id="password" type="password">
        <input id="claims" name="claims" type="hidden">
      </form>""";
  private static final String TERMINAL = "terminal-";

  final MockOAuth2Server server;
  private final Set<String> refreshTokens = ConcurrentHashMap.newKeySet();
  private volatile CompletableFuture<Void> awake = CompletableFuture.completedFuture(null);
  private volatile boolean renews = true;
  private volatile boolean confirmed;

  MockProvider(Path folder) throws IOException {
    Path form = Files.writeString(folder.resolve("form.html"), FORM);
    var shortLived =
        new DefaultOAuth2TokenCallback(
            REALM, "someone", "JWT", null, Map.of(), LoginScenarios.TOKEN_SECONDS);
    server =
        new MockOAuth2Server(
            new OAuth2Config(
                true, form.toString(), null, false, new OAuth2TokenProvider(), Set.of(shortLived)),
            this);
    server.start(InetAddress.getLoopbackAddress(), 0);
  }

  void setHanging(boolean hanging) {
    if (hanging) {
      awake = new CompletableFuture<>();
    } else {
      awake.complete(null);
    }
  }

  /** Renews nothing until the next log-in. */
  void endSessions() {
    renews = false;
  }

  void confirmDeviceAsAda() {
    confirmed = true;
  }

  @Override
  public boolean match(OAuth2HttpRequest request) {
    awake.join();
    String call = request.getUrl().pathSegments().getLast();
    String body = String.valueOf(request.getBody());
    renews |= call.equals("authorize");
    return Set.of("openid-configuration", "device").contains(call)
        || body.contains(TERMINAL)
        || (!renews && body.contains("refresh_token"));
  }

  @Override
  public OAuth2HttpResponse invoke(OAuth2HttpRequest request) {
    String device = server.url("/" + REALM + "/device").toString();
    String call = request.getUrl().pathSegments().getLast();
    if (call.equals("openid-configuration")) {
      String metadata = OAuth2HttpResponseKt.json(request.toWellKnown()).getBody();
      return answer(200, new JsonObject(metadata).put("device_authorization_endpoint", device));
    }
    if (!Credentials.basic(CLIENT, CLIENT_SECRET)
        .equals(request.getHeaders().get("Authorization"))) {
      return answer(401, JsonObject.of("error", "invalid_client"));
    }
    var form = request.getFormParameters();
    if (call.equals("device")) {
      confirmed = false;
      return answer(
          200,
          JsonObject.of(
              "device_code",
              TERMINAL + "code",
              "user_code",
              "ABCD",
              "verification_uri",
              device,
              "expires_in",
              600,
              "interval",
              1));
    }
    if (call.equals("revoke")) {
      refreshTokens.remove(form.get("token"));
      return answer(200, JsonObject.of());
    }
    if (form.get("device_code") != null) {
      return confirmed ? tokens() : answer(400, JsonObject.of("error", "authorization_pending"));
    }
    return refreshTokens.remove(form.get("refresh_token"))
        ? tokens()
        : answer(400, JsonObject.of("error", "invalid_grant"));
  }

  private OAuth2HttpResponse tokens() {
    String refresh = TERMINAL + UUID.randomUUID();
    refreshTokens.add(refresh);
    var ada =
        new DefaultOAuth2TokenCallback(
            REALM, "ada", "JWT", List.of(CLIENT), Map.of("preferred_username", "ada"), 60);
    String access = server.issueToken(REALM, CLIENT, ada).serialize();
    return answer(
        200,
        JsonObject.of(
            "access_token",
            access,
            "refresh_token",
            refresh,
            "expires_in",
            LoginScenarios.TOKEN_SECONDS));
  }

  private static OAuth2HttpResponse answer(int status, JsonObject body) {
    return new OAuth2HttpResponse(
        Headers.of("Content-Type", "application/json"), status, body.encode(), null);
  }
}

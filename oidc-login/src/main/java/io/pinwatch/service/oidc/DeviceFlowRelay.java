package io.pinwatch.service.oidc;

import io.pinwatch.service.Answers;
import io.pinwatch.service.access.Login;
import io.quarkus.oidc.OIDCException;
import io.quarkus.oidc.OidcConfigurationMetadata;
import io.quarkus.oidc.runtime.OidcUtils;
import io.quarkus.oidc.runtime.TenantConfigBean;
import io.quarkus.oidc.runtime.TenantConfigContext;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import io.vertx.mutiny.core.MultiMap;
import io.vertx.mutiny.core.buffer.Buffer;
import io.vertx.mutiny.ext.web.client.HttpResponse;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * Passes the requests of {@code pinwatch login} (RFC 8628) on to the provider, and adds the
 * client's secret. So a site registers one client, and a terminal needs to reach Pinwatch only.
 * Anyone may call it, so the caller chooses neither the grant nor the scopes.
 */
@Singleton
class DeviceFlowRelay {
  private static final int LONGEST_FORM = 16_384;
  private static final int MOST_AT_ONCE = 64;
  private static final String OFFLINE = "offline_access";

  /**
   * @param endpoint its name in the provider's metadata
   * @param passed the caller's parameters that are passed on
   */
  private record Call(
      String path, String endpoint, Map<String, String> fixed, List<String> passed) {}

  private static final Call START =
      new Call(
          "/login/device/start",
          "device_authorization_endpoint",
          Map.of(),
          List.of("code_challenge", "code_challenge_method"));
  private static final List<Call> CALLS =
      List.of(
          START,
          new Call(
              "/login/device/token",
              "token_endpoint",
              Map.of("grant_type", "urn:ietf:params:oauth:grant-type:device_code"),
              List.of("device_code", "code_verifier")),
          new Call(
              "/login/device/refresh",
              "token_endpoint",
              Map.of("grant_type", "refresh_token"),
              List.of("refresh_token")),
          new Call(
              "/login/device/revoke",
              "revocation_endpoint",
              Map.of("token_type_hint", "refresh_token"),
              List.of("token")));

  private final Provider<TenantConfigBean> tenants;
  private final boolean enabled;
  private final boolean offlineAccess;
  private final Semaphore places = new Semaphore(MOST_AT_ONCE);

  DeviceFlowRelay(
      Provider<TenantConfigBean> tenants,
      @ConfigProperty(name = Login.HAS_PROVIDER, defaultValue = "false") boolean enabled,
      @ConfigProperty(name = "pinwatch.oidc-offline-access") boolean offlineAccess) {
    this.tenants = tenants;
    this.enabled = enabled;
    this.offlineAccess = offlineAccess;
  }

  void route(@Observes Router router) {
    if (!enabled) {
      return;
    }
    for (Call call : CALLS) {
      router
          .post(call.path())
          .handler(BodyHandler.create(false).setBodyLimit(LONGEST_FORM))
          .handler(context -> relay(context, call));
    }
  }

  private void relay(RoutingContext context, Call call) {
    if (!places.tryAcquire()) {
      Answers.refuse(context, 503, "Too many log-ins are waiting for the provider.");
      return;
    }
    OidcRoutes.inTime(
            Uni.createFrom()
                .deferred(() -> tenants.get().getDefaultTenant().initialize())
                .chain(tenant -> ask(context, call, tenant)))
        .eventually(() -> places.release())
        .subscribe()
        .with(
            answer -> {
              if (answer == null) {
                Answers.refuse(context, 501, "The log-in provider has no " + call.endpoint() + ".");
              } else {
                passBack(context, answer);
              }
            },
            failure -> context.fail(new OIDCException(failure)));
  }

  /** Gives null if the provider does not offer the call. */
  private Uni<HttpResponse<Buffer>> ask(
      RoutingContext context, Call call, TenantConfigContext tenant) {
    if (!tenant.ready()) {
      throw new OIDCException("the provider has not been reached");
    }
    String endpoint = tenant.getOidcMetadata().get(call.endpoint());
    if (endpoint == null) {
      return Uni.createFrom().nullItem();
    }
    String client = tenant.oidcConfig().clientId().orElseThrow();
    MultiMap form =
        MultiMap.caseInsensitiveMultiMap().addAll(call.fixed()).add("client_id", client);
    for (String name : call.passed()) {
      form.add(name, Objects.requireNonNullElse(context.request().getFormAttribute(name), ""));
    }
    if (call.equals(START)) {
      form.add("scope", scopes(tenant));
    }
    return tenant
        .getOidcProviderClient()
        .getWebClient()
        .postAbs(endpoint)
        .basicAuthentication(client, tenant.oidcConfig().credentials().secret().orElseThrow())
        .putHeader("Accept", "application/json")
        .timeout(OidcRoutes.PROVIDER_TIMEOUT.toMillis())
        .sendForm(form);
  }

  /** Without offline access, a log-in would end whenever the terminal idles for some minutes. */
  private String scopes(TenantConfigContext tenant) {
    var scopes = new LinkedHashSet<>(OidcUtils.getAllScopes(tenant.oidcConfig()));
    OidcConfigurationMetadata provider = tenant.getOidcMetadata();
    if (offlineAccess
        && Objects.requireNonNullElse(provider.getSupportedScopes(), List.of()).contains(OFFLINE)) {
      scopes.add(OFFLINE);
    }
    return String.join(" ", scopes);
  }

  /** Every refusal becomes a 400, so that none is taken for one of Pinwatch's own. */
  private static void passBack(RoutingContext context, HttpResponse<Buffer> answer) {
    if (answer.statusCode() >= 500) {
      context.fail(new OIDCException("the provider answered " + answer.statusCode()));
      return;
    }
    context
        .response()
        .setStatusCode(answer.statusCode() == 200 ? 200 : 400)
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
        .end(Objects.requireNonNullElse(answer.bodyAsString(), "{}"));
  }
}

package io.pinwatch.analysis.pages;

import io.pinwatch.service.MessagePage;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.container.ContainerResponseContext;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** Turns a refusal that was written for scripts into a page, when a browser will show it. */
class ErrorPages {
  @ServerResponseFilter
  void asPage(HttpServerRequest request, ContainerResponseContext response) {
    int status = response.getStatus();
    if (status < 400
        || response.getEntity() instanceof byte[]
        || !MessagePage.isWantedBy(request)) {
      return;
    }
    String reason =
        response.getEntity() instanceof String text
            ? "The server says: " + text.strip() + "."
            : "There is no page at this address.";
    try (var page =
        Html.refusal(status, status == 503 ? "Not ready yet" : "No such page", reason)
            .getResponse()) {
      response.getHeaders().putAll(page.getHeaders());
      response.setEntity(page.getEntity(), null, page.getMediaType());
    }
  }
}

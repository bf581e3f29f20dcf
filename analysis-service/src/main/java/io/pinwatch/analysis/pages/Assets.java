package io.pinwatch.analysis.pages;

import io.pinwatch.report.html.Asset;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** The pages' script and style sheet. */
@Singleton
class Assets {
  private static final String FOR_EVER = "private, max-age=31536000, immutable";

  void route(@Observes Router router) {
    for (Asset asset : Asset.values()) {
      router
          .get(asset.path())
          .handler(
              context -> {
                // During an upgrade, a page may ask a replica for another release's text.
                boolean asked = asset.url().equals(context.request().uri());
                context
                    .response()
                    .putHeader(HttpHeaders.CONTENT_TYPE, asset.mediaType() + "; charset=utf-8")
                    .putHeader(HttpHeaders.CACHE_CONTROL, asked ? FOR_EVER : "no-store")
                    .end(asset.text());
              });
    }
  }
}

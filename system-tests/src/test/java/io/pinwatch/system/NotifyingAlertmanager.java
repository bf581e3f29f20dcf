package io.pinwatch.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A real Alertmanager that notifies of each alert at once, and what it has sent. */
final class NotifyingAlertmanager implements AutoCloseable {
  private final List<JsonObject> notifications = new CopyOnWriteArrayList<>();
  private final HttpServer hook;
  private final Alertmanager alertmanager;

  NotifyingAlertmanager(Path folder) throws IOException {
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    hook = HttpServer.create(address, 0, "/", this::receive);
    hook.start();
    String settings =
        """
      route: {receiver: hook, group_by: ['...'], group_wait: 0s, group_interval: 1s}
      receivers: [{name: hook, webhook_configs: [url: 'http://127.0.0.1:%d']}]
      """
            .formatted(hook.getAddress().getPort());
    alertmanager = Alertmanager.start(folder, HttpEndpoint.onFreePort(null), settings);
  }

  private void receive(HttpExchange exchange) throws IOException {
    notifications.add(new JsonObject(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
    exchange.sendResponseHeaders(204, -1);
  }

  String url() {
    return alertmanager.site().url();
  }

  /** Each notification about a job, as {@code firing} or {@code resolved}. */
  List<String> of(String job) {
    return notifications.stream()
        .filter(each -> job.equals(each.getJsonObject("commonLabels").getString("job_id")))
        .map(each -> each.getString("status"))
        .toList();
  }

  @Override
  public void close() {
    alertmanager.close();
    hook.stop(0);
  }
}

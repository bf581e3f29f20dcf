package io.pinwatch.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;

/** Prints each notification that Alertmanager posts, on a line of its own. */
final class Webhook {
  static final int PORT = 9095;

  private Webhook() {}

  static void main(String[] address) throws IOException {
    HttpServer.create(
            new InetSocketAddress(address[0], PORT),
            0,
            "/",
            exchange -> {
              System.out.println(
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8).strip());
              exchange.sendResponseHeaders(204, -1);
            })
        .start();
  }
}

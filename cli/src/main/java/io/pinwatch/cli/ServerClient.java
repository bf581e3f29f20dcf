package io.pinwatch.cli;

import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Optional;

/** Calls a server's API with the token in the environment, or else as the person who logged in. */
final class ServerClient {
  private interface TokenSource {
    String get() throws InterruptedException;
  }

  private final ServerConnection server;
  private final TokenSource token;
  private final String ifRefused;

  private ServerClient(ServerConnection server, TokenSource token, String ifRefused) {
    this.server = server;
    this.token = token;
    this.ifRefused = ifRefused;
  }

  static ServerClient of(ServerConnection server, Map<String, String> environment) {
    if (Token.isSetIn(environment)) {
      return withToken(
          server,
          Token.in(environment),
          "the token in " + Token.variableIn(environment) + " for this");
    }
    var login = new SavedLogin(server, environment);
    if (!login.exists()) {
      throw new UsageException(
          "log in with `"
              + login.command()
              + "`, or set PINWATCH_TOKEN to the server's token, or PINWATCH_TOKEN_FILE to a file that holds it");
    }
    return new ServerClient(
        server, login::accessToken, "your log-in; run `" + login.command() + "`");
  }

  /** The last argument ends the sentence "SERVER does not accept". */
  static ServerClient withToken(ServerConnection server, String token, String ifRefused) {
    return new ServerClient(server, () -> token, ifRefused);
  }

  ServerConnection server() {
    return server;
  }

  <T extends Record> T get(String path, Class<T> type) throws InterruptedException {
    return server.read(send(server.request(path)), type);
  }

  /** Empty if the server has nothing at this path. */
  Optional<byte[]> find(String path) throws InterruptedException {
    HttpResponse<byte[]> response = authorized(server.request(path));
    return response.statusCode() == 404 ? Optional.empty() : Optional.of(bodyOf(response));
  }

  /** Returns the body of a successful answer. The request must be safe to repeat. */
  byte[] send(HttpRequest.Builder request) throws InterruptedException {
    return bodyOf(authorized(request));
  }

  private HttpResponse<byte[]> authorized(HttpRequest.Builder request) throws InterruptedException {
    return server.send(request.header("Authorization", "Bearer " + token.get()).build());
  }

  private byte[] bodyOf(HttpResponse<byte[]> response) {
    int status = response.statusCode();
    if (status == 401 || status == 403) {
      throw new UsageException(server.url() + " does not accept " + ifRefused);
    }
    if (status / 100 != 2) {
      throw server.errorOf(response);
    }
    return response.body();
  }
}

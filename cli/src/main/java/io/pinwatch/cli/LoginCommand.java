package io.pinwatch.cli;

import io.pinwatch.cli.DeviceFlow.DeviceCode;
import io.pinwatch.cli.DeviceFlow.LoginTokens;
import io.pinwatch.report.Formats;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "login",
    description =
        "Logs you in to a server, so that other commands act as you. You confirm a code in any browser.",
    footerHeading = "%nExample:%n",
    footer = "  pinwatch login --server https://pinwatch.example.org")
final class LoginCommand implements Callable<Integer> {
  private record Session(String user) {}

  @Mixin private ServerOption serverOption = new ServerOption();

  @Override
  public Integer call() throws InterruptedException {
    ServerConnection server = serverOption.connection();
    LoginTokens tokens = new DeviceFlow(server).logIn(LoginCommand::show);
    Session session =
        ServerClient.withToken(
                server,
                tokens.accessToken(),
                "its provider's access token; your operator must add Pinwatch's client to the token's audience")
            .get("/api/v1/session", Session.class);
    new SavedLogin(server, System.getenv()).save(tokens);
    System.out.println(
        Formats.visible("You are logged in to " + server.url() + " as " + session.user() + "."));
    if (Token.isSetIn(System.getenv())) {
      Screens.tell(
          "commands use "
              + Token.variableIn(System.getenv())
              + " and not this log-in, until you unset it");
    }
    return 0;
  }

  private static void show(DeviceCode code) {
    String address =
        Objects.requireNonNullElse(code.verificationUriComplete(), code.verificationUri());
    System.out.println(
        "Open this address in a browser, on any machine:\n\n  " + Formats.visible(address));
    System.out.println(
        "\nThe code is "
            + Formats.visible(code.userCode())
            + ". Waiting until you have confirmed it...");
  }
}

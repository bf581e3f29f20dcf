package io.pinwatch.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "logout",
    description = "Ends your log-in to a server, and deletes its tokens.",
    footerHeading = "%nExample:%n",
    footer = "  pinwatch logout --server https://pinwatch.example.org")
final class LogoutCommand implements Callable<Integer> {
  @Mixin private ServerOption serverOption = new ServerOption();

  @Override
  public Integer call() throws InterruptedException {
    ServerConnection server = serverOption.connection();
    var login = new SavedLogin(server, System.getenv());
    if (!login.exists()) {
      System.out.println("You are not logged in to " + server.url() + ".");
      return 0;
    }
    String refreshToken;
    try {
      refreshToken = login.read().refreshToken();
    } finally {
      login.delete();
    }
    System.out.println("You are logged out of " + server.url() + ".");
    try {
      if (refreshToken != null) {
        new DeviceFlow(server).revoke(refreshToken);
      }
    } catch (ServerException | UsageException e) {
      Screens.tell(
          "the provider was not told, so a copy of the tokens would still work: " + e.getMessage());
      return 1;
    }
    return 0;
  }
}

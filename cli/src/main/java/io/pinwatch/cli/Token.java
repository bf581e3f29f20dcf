package io.pinwatch.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/** The token for the server. It is never an argument, since every user can read those. */
final class Token {
  private Token() {}

  static boolean isSetIn(Map<String, String> environment) {
    return !environment.getOrDefault(variableIn(environment), "").isBlank();
  }

  /** The variable that counts. */
  static String variableIn(Map<String, String> environment) {
    return environment.containsKey("PINWATCH_TOKEN_FILE")
        ? "PINWATCH_TOKEN_FILE"
        : "PINWATCH_TOKEN";
  }

  static String in(Map<String, String> environment) {
    String file = environment.get("PINWATCH_TOKEN_FILE");
    String text;
    try {
      text =
          file == null
              ? environment.getOrDefault("PINWATCH_TOKEN", "")
              : Files.readString(Path.of(file));
    } catch (IOException e) {
      throw new UsageException("cannot read the token in " + file, e);
    }
    // The server's list will do: its first token is the one to send.
    String token = text.strip().split("\\s", 2)[0];
    if (!token.matches("\\p{Graph}+")) {
      throw new UsageException(
          "set PINWATCH_TOKEN to the server's token, or PINWATCH_TOKEN_FILE to a file that holds it");
    }
    return token;
  }

  /** Reads the token's file at each use, so that it can be replaced without a restart. */
  static Supplier<String> followedIn(Map<String, String> environment) {
    String first = in(environment);
    String file = environment.get("PINWATCH_TOKEN_FILE");
    // A pipe can be read only once.
    if (file == null || !Files.isRegularFile(Path.of(file))) {
      return () -> first;
    }
    return new Supplier<>() {
      private String last = first;

      @Override
      public String get() {
        try {
          last = in(environment);
        } catch (UsageException _) {
          // The file is being replaced. If it stays so, the server's refusal is told in time.
        }
        return last;
      }
    };
  }
}

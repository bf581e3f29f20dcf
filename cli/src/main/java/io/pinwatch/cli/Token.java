package io.pinwatch.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The token for the server. It is never an argument, since every user can read those. */
final class Token {
  private Token() {}

  static String in(Map<String, String> environment) {
    String file = environment.get("PINWATCH_TOKEN_FILE");
    String token;
    try {
      token =
          (file == null
                  ? environment.getOrDefault("PINWATCH_TOKEN", "")
                  : Files.readString(Path.of(file)))
              .strip();
    } catch (IOException e) {
      throw new Refusal("cannot read the token in " + file, e);
    }
    if (!token.matches("\\p{Graph}+")) {
      throw new Refusal(
          "set PINWATCH_TOKEN to the server's token, or PINWATCH_TOKEN_FILE to a file that holds it");
    }
    return token;
  }
}

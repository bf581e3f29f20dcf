package io.pinwatch.cli;

/** Bad usage or unreadable input: the user gets the message as one line, and exit status 2. */
final class Refusal extends RuntimeException {
  Refusal(String message) {
    super(message);
  }

  Refusal(String message, Throwable cause) {
    super(message, cause);
  }
}

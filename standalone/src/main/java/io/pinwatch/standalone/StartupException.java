package io.pinwatch.standalone;

/** Why {@code up} cannot start: the user gets the message as one line, and exit status 2. */
final class StartupException extends RuntimeException {
  StartupException(String message) {
    super(message);
  }
}

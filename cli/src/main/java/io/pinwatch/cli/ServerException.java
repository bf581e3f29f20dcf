package io.pinwatch.cli;

import io.pinwatch.report.Formats;
import org.jspecify.annotations.Nullable;

/** The server cannot be reached, or fails: the user gets the message, and exit status 1. */
final class ServerException extends RuntimeException {
  ServerException(String message) {
    this(message, null);
  }

  ServerException(String message, @Nullable Throwable cause) {
    super(Formats.visible(message), cause);
  }
}

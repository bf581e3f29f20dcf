package io.pinwatch.cli;

import io.pinwatch.report.Formats;
import java.util.function.Supplier;

/** Bad usage or unreadable input: the user gets the message as one line, and exit status 2. */
final class UsageException extends RuntimeException {
  /** Turns an argument that the action finds illegal into a refusal. */
  static <T> T unless(Supplier<T> action) {
    try {
      return action.get();
    } catch (IllegalArgumentException e) {
      throw new UsageException(Formats.visible(String.valueOf(e.getMessage())), e);
    }
  }

  UsageException(String message) {
    super(message);
  }

  UsageException(String message, Throwable cause) {
    super(message, cause);
  }
}

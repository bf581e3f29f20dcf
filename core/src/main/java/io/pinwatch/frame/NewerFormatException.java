package io.pinwatch.frame;

import java.io.Serial;

/** What a later release wrote. It is not damaged, so it must be kept for one that can read it. */
public final class NewerFormatException extends IllegalArgumentException {
  @Serial private static final long serialVersionUID = 1;

  private NewerFormatException(String message) {
    super(message);
  }

  /** Throws if the version that was found is later than the one that this release writes. */
  public static void check(String what, int found, int own) {
    if (found > own) {
      throw new NewerFormatException(
          "%s has format %d from a newer Pinwatch, and this one reads up to format %d; upgrade it"
              .formatted(what, found, own));
    }
  }

  public static boolean isBehind(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof NewerFormatException || (cause != null && isBehind(cause));
  }
}

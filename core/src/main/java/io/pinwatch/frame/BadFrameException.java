package io.pinwatch.frame;

import org.jspecify.annotations.Nullable;

/** Bytes that are no valid frame. The message names the cause. */
public final class BadFrameException extends Exception {
  private final boolean tooLarge;

  BadFrameException(String reason, boolean tooLarge, @Nullable Throwable cause) {
    super("bad frame: " + reason, cause);
    this.tooLarge = tooLarge;
  }

  public boolean tooLarge() {
    return tooLarge;
  }
}

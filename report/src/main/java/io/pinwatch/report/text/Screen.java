package io.pinwatch.report.text;

import org.jspecify.annotations.Nullable;

/**
 * Where text goes.
 *
 * @param height the lines of a live view's screen; null for output that scrolls
 */
public record Screen(int width, @Nullable Integer height, boolean colour) {
  /** For files and pipes. */
  public static final Screen PLAIN = new Screen(120, null, false);

  public Screen {
    width = Math.clamp(width, 40, 400);
  }
}

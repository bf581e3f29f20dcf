package io.pinwatch.report;

import java.io.Serial;

/** An input that cannot be read. The message names the file, the line and the reason. */
public final class ReportException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  private final boolean tooLarge;

  private ReportException(boolean tooLarge, String file, String reason) {
    super(Formats.visible(file + ": " + reason));
    this.tooLarge = tooLarge;
  }

  public ReportException(String file, String reason) {
    this(false, file, reason);
  }

  public ReportException(String file, long line, String reason) {
    this(file + ":" + line, reason);
  }

  public static ReportException beyondLimit(String file, String reason) {
    return new ReportException(true, file, reason);
  }

  /** Whether the input may be sound, but is past a stated limit. */
  public boolean tooLarge() {
    return tooLarge;
  }
}

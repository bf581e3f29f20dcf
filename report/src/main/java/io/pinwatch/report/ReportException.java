package io.pinwatch.report;

import java.io.Serial;

/** An input that cannot be read. The message names the file, the line and the reason. */
public final class ReportException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  public ReportException(String file, String reason) {
    super(Formats.visible(file + ": " + reason));
  }

  public ReportException(String file, long line, String reason) {
    this(file + ":" + line, reason);
  }
}

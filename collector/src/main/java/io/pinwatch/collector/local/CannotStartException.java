package io.pinwatch.collector.local;

/** A command that does not start, with the message and the exit status that a shell would give. */
public final class CannotStartException extends RuntimeException {
  private final int status;

  CannotStartException(String message, int status) {
    super(message);
    this.status = status;
  }

  public int status() {
    return status;
  }
}

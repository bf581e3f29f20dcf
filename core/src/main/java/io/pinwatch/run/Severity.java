package io.pinwatch.run;

/** In rising order. */
public enum Severity implements Named {
  INFO,
  WARNING,
  CRITICAL
}

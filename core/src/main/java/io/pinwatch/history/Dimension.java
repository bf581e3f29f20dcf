package io.pinwatch.history;

import io.pinwatch.run.Named;

/** What the totals can be grouped by, and the job list filtered by. */
public enum Dimension implements Named {
  USER,
  ACCOUNT,
  NAMESPACE,
  PROGRAM,
  NODE,
  CAUSE
}

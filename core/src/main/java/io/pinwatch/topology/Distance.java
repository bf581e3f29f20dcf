package io.pinwatch.topology;

import io.pinwatch.run.Named;

/** The widest boundary that a migration crosses, nearest first. */
public enum Distance implements Named {
  SMT,
  CORE,
  L3,
  NUMA,
  PACKAGE
}

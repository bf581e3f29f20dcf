package io.pinwatch.topology;

import io.pinwatch.run.Named;
import java.util.List;

/** The widest boundary that a migration crosses, nearest first. */
public enum Distance implements Named {
  SMT,
  CORE,
  L3,
  NUMA,
  PACKAGE;

  public static final List<Distance> ALL = List.of(values());

  /** Its place in {@link #ALL}, and its number on the wire. */
  @SuppressWarnings("EnumOrdinal") // The order is the meaning.
  public int index() {
    return ordinal();
  }
}

package io.pinwatch.findings;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Severity;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Drops the findings that are only the symptoms of another. */
final class RootCauses {
  private static final Set<Cause> INDEPENDENT =
      EnumSet.of(Cause.FIRST_TOUCH, Cause.MPI_MISMATCH, Cause.TRESPASS);

  private RootCauses() {}

  static List<Finding> of(List<Finding> found) {
    return found.stream()
        .filter(symptom -> found.stream().noneMatch(root -> explains(root, symptom)))
        .toList();
  }

  private static boolean explains(Finding root, Finding symptom) {
    Cause cause = symptom.cause();
    Kind kind = symptom.kind();
    // What is only information must not hide an alarm.
    if (root.cause() == cause
        || INDEPENDENT.contains(cause)
        || (root.severity() == Severity.INFO && symptom.severity() != Severity.INFO)) {
      return false;
    }
    return switch (root.cause()) {
      case QUOTA -> true;
      case NARROW_MASK, OVERLAP, ISOLATED_PUS, NEIGHBOUR, TOO_MANY_THREADS ->
          kind != Kind.THROTTLING
              && kind != Kind.OVERSUBSCRIPTION
              && (cause != Cause.GARBAGE_COLLECTION || root.cause() != Cause.TOO_MANY_THREADS);
      case STALLED ->
          kind == Kind.IMBALANCE || kind == Kind.MIGRATION || kind == Kind.IDLE_ALLOCATION;
      case GARBAGE_COLLECTION, SPINNING ->
          cause == Cause.THREADS
              || cause == Cause.UNPINNED
              || kind == Kind.LOW_ACTIVITY
              || (cause == Cause.TOO_MANY_THREADS && root.cause() == Cause.GARBAGE_COLLECTION);
      case INTERPRETER_LOCK, LOCK ->
          cause == Cause.THREADS
              || cause == Cause.UNPINNED
              || cause == Cause.BLOCKED
              || cause == Cause.TOO_FEW_THREADS;
      case IO, PIPELINE -> cause == Cause.BLOCKED || cause == Cause.TOO_FEW_THREADS;
      case POOL -> cause == Cause.PIPELINE || cause == Cause.TOO_FEW_THREADS;
      case PACKED, BLOCKED, LATE_START -> cause == Cause.TOO_FEW_THREADS;
      case REGION -> cause == Cause.THREADS;
      default -> false;
    };
  }
}

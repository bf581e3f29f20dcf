package io.pinwatch.report;

import io.pinwatch.run.CoreTime;
import io.pinwatch.run.Metrics;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of {@link CoreTime}, in the order and the words of every report. */
public enum CoreTimePart {
  USEFUL("Useful", "Running the program's own code, and the kernel's for it."),
  MPI("MPI", "Inside an MPI library, where a rank also waits for others."),
  SPINNING("OpenMP and spinning", "Inside an OpenMP runtime, or in another busy wait."),
  GARBAGE_COLLECTION("Garbage collection", "Inside a runtime's garbage collector."),
  UNSPLIT("Busy, use unknown", "Running, but it is not known whether working or spinning."),
  QUEUEING("Queueing", "The job left a granted core unused while its threads waited for a PU."),
  IDLE("Idle", "The job left a granted core unused.");

  /** A smaller share would be printed as 0.0%. */
  private static final double LEAST_SHARE = 0.0005;

  public final String title;
  public final String explanation;

  CoreTimePart(String title, String explanation) {
    this.title = title;
    this.explanation = explanation;
  }

  /** Those that are large enough to show. */
  public static List<CoreTimePart> in(CoreTime time) {
    return Stream.of(values()).filter(part -> part.share(time) >= LEAST_SHARE).toList();
  }

  /** Its name in JSON. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public double share(CoreTime time) {
    return seconds(time) / time.granted();
  }

  /** Null where the source cannot tell this part from the others. */
  public @Nullable Double knownSeconds(Metrics metrics) {
    CoreTime time = CoreTime.of(metrics);
    boolean known =
        switch (this) {
          case USEFUL, MPI, SPINNING, GARBAGE_COLLECTION -> metrics.usefulSeconds() != null;
          case QUEUEING -> metrics.waitSeconds() != null;
          case UNSPLIT, IDLE -> true;
        };
    return time == null || !known ? null : seconds(time);
  }

  private double seconds(CoreTime time) {
    return switch (this) {
      case USEFUL -> time.useful();
      case MPI -> time.mpi();
      case SPINNING -> time.spinning();
      case GARBAGE_COLLECTION -> time.garbageCollection();
      case UNSPLIT -> time.unsplit();
      case QUEUEING -> time.queueing();
      case IDLE -> time.idle();
    };
  }
}

package io.pinwatch.run;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a job: live, under {@code pinwatch run}, or read from a report. A value that the
 * source lacks is null or an empty list, never zero.
 *
 * @param notes what the reader should know about the data, such as why placement is only sampled
 * @param rolling the measures over the rolling window, while the job runs
 */
@RecordBuilder
public record Run(
    String name,
    @Nullable Job job,
    @Nullable Placement placement,
    List<String> notes,
    Configuration configuration,
    Metrics metrics,
    @Nullable Metrics rolling,
    List<Node> nodes,
    List<Region> regions,
    List<Finding> findings,
    List<Moment> timeline)
    implements RunBuilder.With {

  /** Starts a note that says why the run has no findings, whatever its threads did. */
  public static final String NO_VERDICT = "No verdict: ";

  /** A run as a reader found it, before it is measured and diagnosed. */
  public static Run unmeasured(
      String name, Configuration configuration, List<Node> nodes, List<Region> regions) {
    return new Run(
        name,
        null,
        null,
        List.of(),
        configuration,
        Metrics.NONE,
        null,
        nodes,
        regions,
        List.of(),
        List.of());
  }

  public Stream<ThreadRun> threads() {
    return nodes.stream()
        .flatMap(node -> node.processes().stream())
        .flatMap(process -> process.threads().stream());
  }

  public Run withNote(String note) {
    return withNotes(Stream.concat(notes.stream(), Stream.of(note)).toList());
  }

  public Run withoutArguments() {
    return withConfiguration(configuration.withoutArguments());
  }
}

package io.pinwatch.analysis.history;

import io.pinwatch.history.Dimension;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeUsage;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that a job can be found by, as one text, so that one trigram index serves every search and
 * filter. Each value is a line that starts with its field's letter.
 *
 * <p>Values and search words are in lower case, so no word matches a field's letter or a cause,
 * which are in upper case. No value holds a line break, so none can pose as another field.
 */
final class SearchText {
  static final String LOST = line('S', "LOST");

  private SearchText() {}

  static String of(JobRecord record) {
    JobStatus status = record.getStatus();
    JobDetails details = status.getDetails();
    var lines = new LinkedHashSet<String>();
    for (Dimension dimension : Dimension.values()) {
      valuesOf(record, dimension).forEach(value -> lines.add(exactly(dimension, value)));
    }
    Stream.of(
            status.getId(),
            status.getCluster(),
            status.getFile(),
            details.getName(),
            details.getPartition(),
            details.getArrayId(),
            details.getWorkload())
        .filter(value -> !value.isEmpty())
        .forEach(value -> lines.add(line('T', word(value))));
    Optional.ofNullable(JobStatuses.job(status).arrayElement())
        .ifPresent(id -> lines.add(arrayElement(id)));
    Owners.of(record).forEach(owner -> lines.add(owner(owner)));
    if (status.getLost()) {
      lines.add(LOST);
    }
    return String.join("", lines).replace("\n\n", "\n");
  }

  static Stream<String> valuesOf(JobRecord record, Dimension dimension) {
    JobStatus status = record.getStatus();
    Stream<String> values =
        switch (dimension) {
          case USER -> Stream.of(status.getJob().getUser());
          case ACCOUNT -> Stream.of(status.getDetails().getAccount());
          case NAMESPACE -> Stream.of(status.getJob().getNamespace());
          case PROGRAM -> Stream.of(status.getProgram());
          case NODE -> record.getNodesList().stream().map(NodeUsage::getName);
          case CAUSE -> status.getFindingsList().stream().map(FindingRecord::getCause);
        };
    return values.filter(value -> !value.isEmpty());
  }

  /** Matches any part of any value. */
  static String word(String word) {
    return StoredNames.printable(word).toLowerCase(Locale.ROOT);
  }

  /** Matches the whole of a value. */
  static String exactly(Dimension dimension, String value) {
    String lower = word(StoredNames.of(value));
    return switch (dimension) {
      case USER -> line('U', lower);
      case ACCOUNT -> line('A', lower);
      case NAMESPACE -> line('K', lower);
      case PROGRAM -> line('P', lower);
      case NODE -> line('N', lower);
      case CAUSE -> line('C', lower.toUpperCase(Locale.ROOT));
    };
  }

  static String arrayElement(String id) {
    return line('E', word(id));
  }

  /** In its own case, since it decides who sees the job. */
  static String owner(String owner) {
    return line('O', owner);
  }

  private static String line(char field, String value) {
    return "\n" + field + value + "\n";
  }
}

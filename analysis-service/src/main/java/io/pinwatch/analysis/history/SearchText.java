package io.pinwatch.analysis.history;

import io.pinwatch.history.Dimension;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.run.Named;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.NodeUsage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

  private static final Pattern STEP = Pattern.compile("(.*), step (.+)");
  private static final Pattern FIELD_AND_VALUE = Pattern.compile("([a-z]+):(.+)");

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
    if (status.getGrantedCores() > 0) {
      lines.add(onlyByField('G', Integer.toString(status.getGrantedCores())));
    }
    for (String label : status.getStepsList()) {
      Matcher step = STEP.matcher(label);
      if (step.matches()) {
        lines.add(line('T', word(step.group(1))));
        lines.add(onlyByField('L', step.group(2)));
      }
    }
    UnevenNodes.busiestNode(record)
        .ifPresent(node -> lines.add(line('B', word(StoredNames.of(node)))));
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

  /** What a word of a search may match. One such as {@code node:cn1} also names a whole value. */
  static List<String> choices(String word) {
    String part = word(word);
    Matcher named = FIELD_AND_VALUE.matcher(part);
    if (!named.matches()) {
      return List.of(part);
    }
    String value = named.group(2);
    Optional<String> whole =
        switch (named.group(1)) {
          case "cores" -> Optional.of(onlyByField('G', value));
          case "step" -> Optional.of(onlyByField('L', value));
          case "busiest" -> Optional.of(line('B', value));
          case String field -> Named.find(Dimension.class, field).map(each -> exactly(each, value));
        };
    return Stream.concat(whole.stream(), Stream.of(part)).toList();
  }

  /** Digits become capitals, so that a search for job 128 does not find every job of 128 cores. */
  private static String onlyByField(char field, String value) {
    var capitals = new StringBuilder();
    word(value)
        .toUpperCase(Locale.ROOT)
        .chars()
        .forEach(c -> capitals.append((char) (c >= '0' && c <= '9' ? c - '0' + 'A' : c)));
    return line(field, capitals.toString());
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

  /** Matches that element of any array. */
  static String arrayIndex(String index) {
    return "_" + word(index) + "\n";
  }

  /** In its own case, since it decides who sees the job. */
  static String owner(String owner) {
    return line('O', owner);
  }

  private static String line(char field, String value) {
    return "\n" + field + value + "\n";
  }
}

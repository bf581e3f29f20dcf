package io.pinwatch.report.html;

import io.pinwatch.report.CoreTimePart;
import io.pinwatch.report.Formats;
import io.pinwatch.report.MetricColumn;
import io.pinwatch.run.CoreTime;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Placement;
import io.pinwatch.run.Run;
import io.pinwatch.topology.Distance;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The model in the words of the pages. A map holds labels and values, without the unknown ones. */
public final class PageLabels {

  private static final Map<String, String> ACRONYMS =
      Map.of("pu", "PU", "pus", "PUs", "cpu", "CPU", "numa", "NUMA", "smt", "SMT", "l3", "L3");

  private PageLabels() {}

  public static String title(Kind kind) {
    return label(kind.id());
  }

  /** Open findings first, and of those the gravest. */
  public static List<Finding> inOrder(List<Finding> findings, @Nullable Job job) {
    return findings.stream()
        .sorted(
            Comparator.comparing((Finding finding) -> isOver(finding, job))
                .thenComparing(Finding::severity, Comparator.reverseOrder()))
        .toList();
  }

  /** Whether its cause is gone from a job that still runs. */
  public static boolean isOver(Finding finding, @Nullable Job job) {
    return job != null && job.isRunning() && finding.closedSeconds() != null;
  }

  /** A bar of core time, for those who cannot see it. */
  public static String split(CoreTime time) {
    return CoreTimePart.in(time).stream()
        .map(part -> part.title + " " + Formats.percent(part.share(time)))
        .collect(Collectors.joining(", "));
  }

  public static String minute(long epochMillis) {
    return time(epochMillis, "uuuu-MM-dd HH:mm 'UTC'");
  }

  /** Those of the named measures that some run has. */
  public static List<MetricColumn<Metrics>> measures(List<Metrics> runs, String... keys) {
    return MetricColumn.known(MetricColumn.usefulFirst(MetricColumn.METRICS), runs).stream()
        .filter(column -> List.of(keys).contains(column.key()))
        .toList();
  }

  /** A measure over the rolling window, unless it is a total, which would only confuse. */
  public static String now(MetricColumn<Metrics> measure, @Nullable Metrics rolling) {
    boolean total =
        measure.unit() == MetricColumn.Unit.SECONDS || measure.key().equals("migrations");
    return rolling == null || total ? "" : measure.text(rolling);
  }

  public static Map<String, String> facts(Run run) {
    var facts = new LinkedHashMap<String, String>();
    Job job = run.job();
    if (job != null) {
      put(facts, "Job", job.id().equals(run.name()) ? null : job.id());
      put(facts, "Name", run.name().equals(job.name()) ? null : job.name());
      put(facts, "Array element", job.arrayElement());
      put(facts, "File", job.file());
      put(facts, "User", job.user());
      put(facts, "Account", job.account());
      put(facts, "Partition", job.partition());
      put(facts, "Granted cores", Formats.number(job.grantedCores()));
      put(facts, "Steps", String.join("; ", job.steps()));
      put(facts, "Workload", job.workload());
      put(facts, "Namespace", job.namespace());
      put(facts, "Cluster", job.cluster());
      // An upload tells only when it arrived.
      boolean uploaded = job.state() == Job.State.ENDED && job.startedAt() == job.sampledAt();
      put(facts, uploaded ? "Received" : "Started", Formats.time(job.startedAt()));
      if (job.state() != Job.State.ENDED) {
        put(facts, "Last sample", time(job.sampledAt(), "HH:mm:ss 'UTC'"));
      }
    }
    put(facts, "Nodes", Formats.number(run.metrics().nodes()));
    put(facts, "Processes", Formats.number(run.metrics().processes()));
    put(facts, "Threads", Formats.number(run.metrics().threads()));
    if (run.placement() != null) {
      put(facts, "Time per PU", run.placement() == Placement.EXACT ? "exact" : "sampled");
    }
    return facts;
  }

  public static Map<String, String> configuration(Run run) {
    var lines = new LinkedHashMap<String, String>();
    put(lines, "Command", run.configuration().runCommand());
    put(lines, "Launcher", run.configuration().mpiCommand());
    put(lines, "Directory", run.configuration().runDirectory());
    new TreeMap<>(run.configuration().environment())
        .forEach((name, value) -> put(lines, name, value.isEmpty() ? "\"\"" : value));
    return lines;
  }

  public static Map<String, String> evidence(Finding finding) {
    var evidence = new LinkedHashMap<String, String>();
    new TreeMap<>(finding.evidence())
        .forEach((key, value) -> put(evidence, label(key), evidenceValue(key, value)));
    put(evidence, "Opened at", Formats.seconds(finding.openedSeconds()));
    put(evidence, "Closed at", Formats.seconds(finding.closedSeconds()));
    return evidence;
  }

  public static Map<String, String> migrations(Run run) {
    var counts = new LinkedHashMap<String, String>();
    for (Distance distance : Distance.values()) {
      Long count = run.metrics().migrationsByDistance().get(distance.id());
      put(counts, label(distance.id()), Formats.number(count));
    }
    return counts;
  }

  private static String time(long epochMillis, String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
        .format(Instant.ofEpochMilli(epochMillis).atOffset(ZoneOffset.UTC));
  }

  private static String evidenceValue(String key, double value) {
    if (key.endsWith("_ratio") || key.endsWith("balance") || key.equals("overhead")) {
      return Formats.percent(value);
    }
    if (key.endsWith("speedup")) {
      return Formats.factor(value);
    }
    return key.endsWith("_seconds") ? Formats.seconds(value) : Formats.number(value);
  }

  /** {@code shared_pus} as "Shared PUs". */
  private static String label(String key) {
    String words =
        Stream.of(key.split("[_-]", -1))
            .map(word -> ACRONYMS.getOrDefault(word, word))
            .collect(Collectors.joining(" "));
    return words.isEmpty() ? words : Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }

  private static void put(Map<String, String> map, String label, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      map.put(Formats.visible(label), Formats.visible(value));
    }
  }
}

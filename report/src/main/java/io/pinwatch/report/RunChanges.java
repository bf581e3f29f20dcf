package io.pinwatch.report;

import io.pinwatch.run.Configuration;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Run;
import io.pinwatch.run.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Says in words how a run differs from its baseline. */
public final class RunChanges {
  /** Two runs of one program commonly differ by this much. */
  private static final double NOISE = 1.02;

  private RunChanges() {}

  /** Each line's label and text, without the lines that have nothing to say. */
  public static Map<String, String> between(Comparison.Row base, Comparison.Row row) {
    var lines = new LinkedHashMap<String, String>();
    lines.put("Result", gain(base, row));
    lines.put("Changed", String.join("; ", changedSettings(base, row)));
    // A run that could not be judged has lost no finding.
    if (Verdict.of(row.run()) != Verdict.UNKNOWN) {
      lines.put("Findings gone", String.join(", ", alarmsOnlyIn(base.run(), row.run())));
    }
    lines.put("New findings", String.join(", ", alarmsOnlyIn(row.run(), base.run())));
    lines.values().removeIf(String::isEmpty);
    return lines;
  }

  static List<String> alarmsOnlyIn(Run run, Run other) {
    var only = new ArrayList<>(alarms(run.findings()));
    only.removeAll(alarms(other.findings()));
    return only;
  }

  /** Names the findings that are more than information. */
  public static List<String> alarms(List<Finding> findings) {
    return findings.stream()
        .filter(finding -> finding.severity() != Severity.INFO)
        .map((Finding finding) -> finding.kind().id() + " (" + finding.cause().id() + ")")
        .distinct()
        .toList();
  }

  private static String gain(Comparison.Row base, Comparison.Row row) {
    Double speedup = row.speedup();
    return speedup == null ? "" : gain(speedup, base.seconds(), row.seconds());
  }

  public static String gain(
      double speedup, @Nullable Double baseSeconds, @Nullable Double seconds) {
    String verdict =
        speedup > NOISE
            ? Formats.factor(speedup) + " as fast"
            : speedup < 1 / NOISE ? Formats.factor(1 / speedup) + " as slow" : "about as fast";
    return verdict
        + ", "
        + Formats.seconds(seconds)
        + " instead of "
        + Formats.seconds(baseSeconds);
  }

  private static List<String> changedSettings(Comparison.Row base, Comparison.Row row) {
    Map<String, String> before = settings(base);
    Map<String, String> after = settings(row);
    var names = new LinkedHashSet<>(before.keySet());
    names.addAll(after.keySet());
    return names.stream()
        .filter(name -> !Objects.equals(before.get(name), after.get(name)))
        .map(
            name ->
                name
                    + " from "
                    + before.getOrDefault(name, "none")
                    + " to "
                    + after.getOrDefault(name, "none"))
        .toList();
  }

  private static Map<String, String> settings(Comparison.Row row) {
    Run run = row.run();
    Configuration configuration = run.configuration();
    var settings = new LinkedHashMap<String, String>();
    put(settings, "workers", row.threads());
    put(settings, "nodes", run.metrics().nodes());
    put(
        settings,
        "granted PUs",
        run.nodes().size() == 1 ? run.nodes().getFirst().allocation() : null);
    put(settings, "command", configuration.runCommand());
    put(settings, "launcher", configuration.mpiCommand());
    settings.putAll(new TreeMap<>(configuration.environment()));
    // Ids differ between any two launches.
    settings
        .keySet()
        .removeIf(
            name ->
                name.matches("(?i).*(_ID|JOBID|APID|NAMESPACE)|" + Comparison.THREADS_VARIABLE));
    return settings;
  }

  private static void put(Map<String, String> settings, String name, @Nullable Object value) {
    if (value != null) {
      settings.put(name, value.toString());
    }
  }
}

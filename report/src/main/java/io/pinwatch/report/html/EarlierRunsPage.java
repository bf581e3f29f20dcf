package io.pinwatch.report.html;

import static io.pinwatch.run.Addresses.encoded;

import io.pinwatch.history.EarlierRuns;
import io.pinwatch.history.ListedJob;
import io.pinwatch.report.Formats;
import io.pinwatch.report.RunChanges;
import io.pinwatch.run.Job;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has changed since a job's earlier runs. The job's page shows its content.
 *
 * @param runs null if the history does not have the run, or not yet
 * @param uploaded it is an upload, which never has earlier runs
 */
public record EarlierRunsPage(@Nullable EarlierRuns runs, boolean uploaded) {
  public byte[] bytes() {
    return Templates.render("earlierRuns.jte", this);
  }

  public boolean mayChange() {
    return runs == null ? !uploaded : runs.run().job().state() != Job.State.ENDED;
  }

  public String comparison(ListedJob earlier) {
    String id = encoded(earlier.job().permanentId());
    return "/compare?job="
        + id
        + "&job="
        + encoded(Objects.requireNonNull(runs).run().job().permanentId())
        + "&baseline="
        + id;
  }

  /** Each line's label and text, without the lines that have nothing to say. */
  public Map<String, String> changesSince(ListedJob earlier) {
    ListedJob run = Objects.requireNonNull(runs).run();
    List<String> before = RunChanges.alarms(earlier.findings());
    List<String> now = RunChanges.alarms(run.findings());
    var lines = new LinkedHashMap<String, String>();
    boolean judged =
        !runs.tooShort()
            && (run.metrics().usefulSeconds() != null || earlier.metrics().usefulSeconds() == null);
    String absent = !judged ? "Not judged in this run" : mayChange() ? "Not seen so far" : "Gone";
    lines.put(absent, joined(before.stream().filter(each -> !now.contains(each))));
    lines.put("Still there", joined(before.stream().filter(now::contains)));
    lines.put("New", joined(now.stream().filter(each -> !before.contains(each))));
    if (!mayChange()) {
      lines.put("Time", time(earlier.metrics().wallSeconds(), run.metrics().wallSeconds()));
      lines.put(
          "Granted",
          granted(earlier.metrics().allocatedCoreSeconds(), run.metrics().allocatedCoreSeconds()));
    }
    lines.values().removeIf(String::isEmpty);
    return lines;
  }

  private static String time(@Nullable Double before, @Nullable Double now) {
    return before == null || now == null || before <= 0 || now <= 0
        ? ""
        : RunChanges.gain(before / now, before, now);
  }

  private static String granted(@Nullable Double before, @Nullable Double now) {
    return before == null || now == null
        ? ""
        : Formats.coreTime(now) + " instead of " + Formats.coreTime(before);
  }

  private static String joined(Stream<String> findings) {
    return findings.collect(Collectors.joining(", "));
  }
}

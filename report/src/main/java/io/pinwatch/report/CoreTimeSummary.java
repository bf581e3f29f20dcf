package io.pinwatch.report;

import io.pinwatch.live.tables.LazyNodes;
import io.pinwatch.run.CoreTime;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a report leads with.
 *
 * @param whole says what the parts are parts of
 * @param now in the rolling window, while the job runs
 * @param balance the useful balance, or why it is unknown; empty for a lone worker
 * @param ranks all of them, or those with the least and the most useful time; none if only one
 */
public record CoreTimeSummary(
    CoreTime total,
    String whole,
    @Nullable CoreTime now,
    String balance,
    String ranksTitle,
    List<Rank> ranks) {
  public record Rank(int number, CoreTime time) {}

  /** Null for a run without CPU and wall time. */
  public static @Nullable CoreTimeSummary of(Run run, int mostRanks) {
    CoreTime total = CoreTime.of(run.metrics());
    if (total == null || CoreTimePart.in(total).isEmpty()) {
      return null;
    }
    List<Rank> ranks = ranks(run);
    String title = "Each rank";
    if (ranks.size() > mostRanks) {
      int half = mostRanks / 2;
      title =
          "The " + half + " least and the " + half + " most useful of " + ranks.size() + " ranks";
      ranks.sort(Comparator.comparingDouble(rank -> rank.time().useful() + rank.time().unsplit()));
      ranks.subList(half, ranks.size() - half).clear();
    }
    if (!(run.nodes() instanceof LazyNodes)
        && run.nodes().stream().anyMatch(CoreTimeSummary::lacksItsProcesses)) {
      title += " on the loaded nodes";
    }
    return new CoreTimeSummary(
        total,
        whole(run, total),
        run.rolling() == null ? null : CoreTime.of(run.rolling()),
        balance(run),
        title,
        ranks.size() < 2 ? List.of() : ranks);
  }

  /** As most nodes do on the page of a large job. */
  private static boolean lacksItsProcesses(Node node) {
    return Objects.requireNonNullElse(node.metrics().threads(), 0) > 0
        && node.processes().stream().allMatch(process -> process.metrics().equals(Metrics.NONE));
  }

  private static String whole(Run run, CoreTime total) {
    String amount = Formats.coreTime(total.granted());
    boolean granted =
        run.metrics().allocatedCoreSeconds() != null
            && run.nodes().stream().anyMatch(node -> node.allocation() != null);
    return amount + (granted ? " granted" : ", counting a core for each worker");
  }

  /** A wrapper script has its rank's number too, so the process with the most CPU time counts. */
  private static List<Rank> ranks(Run run) {
    var busiest = new TreeMap<Integer, Metrics>();
    for (Node node : run.nodes()) {
      for (ProcessRun process : node.processes()) {
        if (process.rank() != null) {
          busiest.merge(process.rank(), process.metrics(), (a, b) -> cpu(a) >= cpu(b) ? a : b);
        }
      }
    }
    var ranks = new ArrayList<Rank>();
    busiest.forEach(
        (number, metrics) -> {
          CoreTime time = CoreTime.of(metrics);
          if (time != null) {
            ranks.add(new Rank(number, time));
          }
        });
    return ranks;
  }

  private static double cpu(Metrics metrics) {
    return Objects.requireNonNullElse(metrics.cpuSeconds(), 0.0);
  }

  private static String balance(Run run) {
    Metrics metrics = run.metrics();
    if (metrics.workers() == null || metrics.workers() < 2) {
      return "";
    }
    if (metrics.usefulLoadBalance() != null) {
      return "The useful balance is " + Formats.percent(metrics.usefulLoadBalance()) + ".";
    }
    String reason;
    if (metrics.usefulSeconds() != null) {
      reason = "there are too few samples, or no two workers do the same job";
    } else if (run.placement() == null) {
      reason = "this report does not tell work from spinning, as a MAQAO result directory does";
    } else {
      reason = "what the threads executed was not sampled";
    }
    return "The useful balance is unknown: " + reason + ".";
  }
}

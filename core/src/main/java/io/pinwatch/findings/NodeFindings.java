package io.pinwatch.findings;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.wire.ActivitySums;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;

/** Makes one finding of those that several nodes have for the same cause. */
final class NodeFindings {
  private record Located(Finding finding, String node) {}

  private NodeFindings() {}

  static List<Finding> merged(ActivitySums job, List<ActivitySums> nodes, List<String> names) {
    var byCause = new EnumMap<Cause, List<Located>>(Cause.class);
    for (int node = 0; node < nodes.size(); node++) {
      for (Finding finding : Finding.allOf(nodes.get(node).getFindingsList())) {
        byCause
            .computeIfAbsent(finding.cause(), _ -> new ArrayList<>())
            .add(new Located(finding, names.get(node)));
      }
    }
    return byCause.values().stream()
        .map(alike -> nodes.size() == 1 ? alike.getFirst().finding() : merged(job, alike))
        .toList();
  }

  private static Finding merged(ActivitySums job, List<Located> alike) {
    Located worst =
        Collections.min(alike, Comparator.comparing(Located::finding, Finding.WORST_FIRST));
    String others =
        alike.size() > 1 ? " (and " + Phrases.count(alike.size() - 1, "other node") + ")" : "";
    Finding finding =
        worst
            .finding()
            .withSummary("On " + worst.node() + others + ": " + worst.finding().summary());
    for (Located located : alike) {
      finding = finding.plusNeighbours(located.finding());
    }
    if (finding.wastedCoreSeconds() == null) {
      return finding;
    }
    double wasted = alike.stream().mapToDouble(located -> located.finding().wasteOrZero()).sum();
    if (!finding.savesTime() || !job.hasAllocatedCoreSeconds()) {
      return finding.withWastedCoreSeconds(wasted);
    }
    double granted = job.getAllocatedCoreSeconds();
    // Ranks wait for each other, so one slow node holds the cores of all.
    boolean coupled =
        job.getStepsList().stream().anyMatch(step -> step.getRanks().getCpu().getCount() > 1);
    return Losses.withLoss(finding, coupled ? granted * finding.savedShare() : wasted, granted);
  }
}

package io.pinwatch.report.read;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.pinwatch.findings.Diagnosis;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.Comparison;
import io.pinwatch.report.PuShares;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Node;
import io.pinwatch.run.Placement;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Pu;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import io.pinwatch.topology.PuSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Joins the runs that {@code srun pinwatch run} saves, one for each rank, into the job's run. */
public final class Ranks {
  private record Job(List<Run> parts, Set<Integer> ranks) {}

  private static final Set<Cause> ACROSS_RANKS =
      EnumSet.of(Cause.RANKS, Cause.NODES, Cause.COMMUNICATION, Cause.STALLED);

  private Ranks() {}

  /**
   * Runs of one command and one launch with different ranks become one; the others stay as they
   * are. Where the launcher names no launch, a rank joins those that started closest to it.
   */
  public static List<Run> join(List<Run> runs, Thresholds thresholds) {
    var jobs = new ArrayList<Job>();
    var position = new IdentityHashMap<Run, Integer>();
    runs.forEach(run -> position.putIfAbsent(run, position.size()));
    for (Run run : runs.stream().sorted(Comparator.comparingLong(Ranks::startOf)).toList()) {
      Set<Integer> ranks = ranksOf(run);
      Job job =
          jobs.stream()
              .filter(known -> belongs(run, ranks, known))
              .max(Comparator.comparingLong(known -> startOf(known.parts().getFirst())))
              .orElse(null);
      if (job == null) {
        job = new Job(new ArrayList<>(), new HashSet<>());
        jobs.add(job);
      }
      job.parts().add(run);
      job.ranks().addAll(ranks);
    }
    jobs.sort(
        Comparator.comparingInt(
            job -> job.parts().stream().mapToInt(position::get).min().orElseThrow()));
    return jobs.stream()
        .map(job -> job.parts().size() == 1 ? job.parts().getFirst() : joined(job, thresholds))
        .toList();
  }

  private static long startOf(Run run) {
    return run.job() == null ? 0 : run.job().startedAt();
  }

  private static Set<Integer> ranksOf(Run run) {
    return run.nodes().stream()
        .flatMap(node -> node.processes().stream())
        .map(ProcessRun::rank)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  private static boolean belongs(Run run, Set<Integer> ranks, Job job) {
    Configuration first = job.parts().getFirst().configuration();
    return !ranks.isEmpty()
        && !job.ranks().isEmpty()
        && Collections.disjoint(job.ranks(), ranks)
        && Objects.equals(run.configuration().runCommand(), first.runCommand())
        && Objects.equals(run.configuration().launch(), first.launch());
  }

  private static Run joined(Job job, Thresholds thresholds) {
    List<Run> parts =
        job.parts().stream()
            .sorted(Comparator.comparing(run -> Collections.min(ranksOf(run))))
            .toList();
    Run first = parts.getFirst();
    var notes =
        new ArrayList<>(parts.stream().flatMap(run -> run.notes().stream()).distinct().toList());
    int missing = Collections.max(job.ranks()) + 1 - job.ranks().size();
    if (missing > 0) {
      notes.add(
          "The files lack " + missing + " of the ranks 0 to " + Collections.max(job.ranks()) + ".");
    }
    boolean alike = parts.stream().allMatch(run -> run.placement() == first.placement());
    double wall =
        parts.stream()
            .mapToDouble(run -> Objects.requireNonNullElse(run.metrics().wallSeconds(), 0.0))
            .max()
            .orElse(0);
    Run whole =
        Diagnosis.ofReport(
            new Run(
                first.name(),
                first.job(),
                alike ? first.placement() : Placement.SAMPLED,
                notes,
                first.configuration(),
                Metrics.NONE,
                null,
                grouped(parts, Run::nodes, Node::name).stream().map(Ranks::node).toList(),
                grouped(parts, Run::regions, Comparison.RegionKey::of).stream()
                    .map(copies -> region(copies, wall))
                    .toList(),
                List.of(),
                List.of()),
            thresholds);
    return whole.withFindings(findings(parts, whole.findings()));
  }

  private static <T> Collection<List<T>> grouped(
      List<Run> parts, Function<Run, List<T>> items, Function<T, Object> key) {
    return parts.stream()
        .flatMap(run -> items.apply(run).stream())
        .collect(groupingBy(key, LinkedHashMap::new, toList()))
        .values();
  }

  private static Node node(List<Node> copies) {
    var pus = new TreeMap<Integer, Pu>();
    var processes = new ArrayList<ProcessRun>();
    PuSet allocation = PuSet.EMPTY;
    for (Node copy : copies) {
      copy.pus().forEach(pu -> pus.putIfAbsent(pu.pu(), pu));
      processes.addAll(copy.processes());
      allocation = allocation.or(PuSet.parse(Objects.requireNonNullElse(copy.allocation(), "")));
    }
    Node first = copies.getFirst();
    return new Node(
        first.name(),
        first.pod(),
        allocation.isEmpty() ? null : allocation.toString(),
        Metrics.NONE,
        null,
        PuShares.of(pus.values(), processes),
        processes);
  }

  private static Region region(List<Region> copies, double runSeconds) {
    Region r = copies.getFirst();
    Double wall = mean(copies, Region::wallSeconds);
    Double sync = mean(copies, Region::syncSeconds);
    Double overhead = wall == null || sync == null || wall == 0 ? null : sync / wall;
    return new Region(
        r.function(),
        r.location(),
        r.threads(),
        mean(copies, Region::instances),
        r.address(),
        r.level(),
        r.ancestorThread(),
        r.invoker(),
        r.kind(),
        wall,
        sync,
        mean(copies, Region::waitSeconds),
        overhead,
        Region.speedup(1, overhead),
        Region.speedup(runSeconds, sync),
        null);
  }

  private static @Nullable Double mean(
      List<Region> copies, Function<Region, @Nullable Double> value) {
    var mean =
        copies.stream()
            .map(value)
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue)
            .average();
    return mean.isPresent() ? mean.getAsDouble() : null;
  }

  /** The ranks' own findings, each cause once, and those that only the whole job can show. */
  private static List<Finding> findings(List<Run> parts, List<Finding> ofWhole) {
    var findings = new ArrayList<Finding>();
    grouped(parts, Run::findings, Finding::cause)
        .forEach(alike -> findings.add(merged(alike, parts.size())));
    for (Finding finding : ofWhole) {
      // To one rank, another on its PUs looks like a neighbour; and waiting explains imbalance.
      if (finding.cause() == Cause.OVERLAP) {
        findings.removeIf(own -> own.cause() == Cause.NEIGHBOUR || own.cause() == Cause.OVERLAP);
        findings.add(finding);
      } else if (ACROSS_RANKS.contains(finding.cause())
          && findings.stream()
              .noneMatch(
                  own -> own.kind() == Kind.OVERSUBSCRIPTION || own.kind() == Kind.THROTTLING)) {
        findings.add(finding);
      }
    }
    findings.sort(Finding.WORST_FIRST);
    return findings;
  }

  private static Finding merged(List<Finding> alike, int ranks) {
    Finding worst = Finding.together(alike).orElseThrow();
    return alike.size() == 1
        ? worst
        : worst.withSummary(
            worst.summary()
                + " The same holds in "
                + alike.size()
                + " of the "
                + ranks
                + " ranks.");
  }
}

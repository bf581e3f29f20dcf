package io.pinwatch.live.job;

import io.pinwatch.findings.Losses;
import io.pinwatch.findings.Phases;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Severity;
import io.pinwatch.wire.FindingLifecycleState;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Opens and closes a job's findings. A finding is confirmed when both the rolling window and its
 * last second show it: the window alone would blame a change of phase for ten seconds, and the last
 * second alone would blame every burst. It opens after 3 s of confirmation, and closes 5 s after
 * the last one, or later if it has come and gone in a slower rhythm.
 */
final class FindingLifecycle {
  // Frames come a little early or late.
  private static final double JITTER = 0.1;
  private static final double LONGEST_PATIENCE = 30;
  private static final double SHORTEST_JUDGED_SECONDS = 1;

  private static final class TrackedFinding {
    Finding finding;
    double held;
    double confirmedAt;
    double longestGap;

    TrackedFinding(Finding finding, double confirmedAt) {
      this.finding = finding;
      this.confirmedAt = confirmedAt;
    }

    boolean isOpen() {
      return finding.openedSeconds() != null;
    }
  }

  private final Thresholds limits;
  private final Map<Cause, TrackedFinding> byCause = new EnumMap<>(Cause.class);
  private final List<Finding> closed = new ArrayList<>();

  /** The waste before this time has been counted, so a new finding may not claim it again. */
  private double countedUntil;

  FindingLifecycle(Thresholds limits) {
    this.limits = limits;
  }

  /**
   * Moves on to the given time on the job's clock.
   *
   * @param recentSpan the seconds that the recent findings cover
   */
  void advance(double now, List<Finding> window, List<Finding> recent, double recentSpan) {
    double uncounted = Math.max(recentSpan, now - countedUntil);
    for (Finding finding : window) {
      recent.stream()
          .filter(latest -> latest.cause() == finding.cause())
          .forEach(latest -> confirm(finding, latest, now, recentSpan, uncounted));
    }
    for (TrackedFinding tracked : List.copyOf(byCause.values())) {
      Cause cause = tracked.finding.cause();
      boolean inWindow = window.stream().anyMatch(finding -> finding.cause() == cause);
      double patience =
          Math.max(limits.closeSeconds(), Math.min(LONGEST_PATIENCE, 2 * tracked.longestGap));
      if (tracked.isOpen() ? now - tracked.confirmedAt >= patience - JITTER : !inWindow) {
        close(cause, now, false);
      }
    }
  }

  void closeAll(double now) {
    for (TrackedFinding tracked : List.copyOf(byCause.values())) {
      if (!tracked.isOpen()
          && now >= SHORTEST_JUDGED_SECONDS
          && tracked.held >= now / 2
          && Phases.isPlainAtOnce(tracked.finding)) {
        tracked.finding = tracked.finding.withOpenedSeconds(now);
      }
      close(tracked.finding.cause(), now, true);
    }
  }

  /**
   * Keeps one closed finding for each cause and severity, so that flapping cannot grow the list.
   */
  void addClosed(Finding finding) {
    merge(finding, closed);
  }

  private static void merge(Finding finding, List<Finding> closed) {
    for (int i = 0; i < closed.size(); i++) {
      Finding other = closed.get(i);
      if (other.cause() == finding.cause() && other.severity() == finding.severity()) {
        closed.set(
            i,
            plusLoss(finding, other, 1)
                .plusNeighbours(other)
                .withOpenedSeconds(
                    Math.min(
                        Objects.requireNonNull(other.openedSeconds()),
                        Objects.requireNonNull(finding.openedSeconds())))
                .withClosedSeconds(
                    Math.max(
                        Objects.requireNonNull(other.closedSeconds()),
                        Objects.requireNonNull(finding.closedSeconds()))));
        return;
      }
    }
    closed.add(finding);
  }

  boolean isEmpty() {
    return byCause.isEmpty() && closed.isEmpty();
  }

  /**
   * The open findings, then the closed ones; each worst first.
   *
   * @param past closed findings from times that were judged apart
   */
  List<Finding> findings(List<Finding> past) {
    var open = new EnumMap<Cause, Finding>(Cause.class);
    opened().forEach(tracked -> open.put(tracked.finding.cause(), shown(tracked)));
    var over = new ArrayList<>(closed);
    for (Finding finding : past) {
      if (open.computeIfPresent(
              finding.cause(), (_, still) -> plusLoss(still, finding, 1).plusNeighbours(finding))
          == null) {
        merge(finding, over);
      }
    }
    return Stream.concat(
            open.values().stream().sorted(Finding.WORST_FIRST),
            over.stream().sorted(Finding.WORST_FIRST))
        .toList();
  }

  /** Every finding, with the open ones closed at the time when they were last seen. */
  Stream<Finding> asPast() {
    return Stream.concat(
        closed.stream(),
        opened().map(tracked -> shown(tracked).withClosedSeconds(tracked.confirmedAt)));
  }

  private Stream<TrackedFinding> opened() {
    return byCause.values().stream().filter(TrackedFinding::isOpen);
  }

  private void confirm(
      Finding latest, Finding recent, double now, double recentSpan, double uncounted) {
    countedUntil = recent.wastedCoreSeconds() == null ? countedUntil : now;
    TrackedFinding tracked = byCause.get(latest.cause());
    if (tracked == null) {
      // It began before the window showed it.
      double since =
          Math.min(
              uncounted,
              Math.max(
                  recentSpan,
                  recentSpan
                      * latest.wasteOrZero()
                      / Math.max(recent.wasteOrZero(), Double.MIN_NORMAL)));
      byCause.put(
          latest.cause(),
          new TrackedFinding(plusLoss(withoutLoss(latest), recent, since / recentSpan), now));
      return;
    }
    Finding before = tracked.finding;
    double gap = Math.max(0, now - tracked.confirmedAt);
    double seen = Math.min(gap, recentSpan + JITTER);
    tracked.held += seen;
    tracked.longestGap = Math.max(tracked.longestGap, gap - seen);
    tracked.confirmedAt += gap;
    Finding told =
        tracked.isOpen() && latest.severity().compareTo(before.severity()) < 0 ? before : latest;
    told =
        Phases.withMeanEvidence(told, before, recent, tracked.held > 0 ? seen / tracked.held : 1);
    Double opened =
        tracked.isOpen()
            ? before.openedSeconds()
            : tracked.held >= Phases.secondsToOpen(latest, limits) - JITTER
                ? Double.valueOf(now)
                : null;
    tracked.finding =
        plusLoss(plusLoss(withoutLoss(told), before, 1), recent, seen / recentSpan)
            .plusNeighbours(before)
            .withOpenedSeconds(opened);
  }

  private void close(Cause cause, double now, boolean ended) {
    TrackedFinding tracked = Objects.requireNonNull(byCause.remove(cause));
    if (tracked.isOpen()) {
      addClosed(shown(tracked, ended ? now : tracked.confirmedAt, ended).withClosedSeconds(now));
    }
  }

  private Finding shown(TrackedFinding tracked) {
    return shown(tracked, tracked.confirmedAt, false);
  }

  private Finding shown(TrackedFinding tracked, double age, boolean ended) {
    return Phases.mayPass(tracked.finding, tracked.held, age, ended, limits)
        ? tracked.finding.withSeverity(Severity.INFO)
        : tracked.finding;
  }

  private static Finding withoutLoss(Finding finding) {
    return finding.wastedCoreSeconds() == null ? finding : finding.withWastedCoreSeconds(0.0);
  }

  /** Adds so many times another's waste. The speedup is then that of both spans together. */
  private static Finding plusLoss(Finding finding, Finding other, double times) {
    if (finding.wastedCoreSeconds() == null || other.wasteOrZero() * times <= 0) {
      return finding;
    }
    double wasted = finding.wasteOrZero() + times * other.wasteOrZero();
    if (!finding.savesTime() || !other.savesTime()) {
      return finding.withWastedCoreSeconds(wasted);
    }
    double granted =
        finding.wasteOrZero() / finding.savedShare()
            + times * other.wasteOrZero() / other.savedShare();
    return Losses.withLoss(finding, wasted, granted);
  }

  FindingLifecycleState save() {
    var state = FindingLifecycleState.newBuilder().setCountedUntil(countedUntil);
    for (TrackedFinding tracked : byCause.values()) {
      state
          .addTrackedBuilder()
          .setFinding(tracked.finding.toRecord())
          .setHeld(tracked.held)
          .setConfirmedAt(tracked.confirmedAt)
          .setLongestGap(tracked.longestGap);
    }
    closed.forEach(finding -> state.addClosed(finding.toRecord()));
    return state.build();
  }

  void restore(FindingLifecycleState state) {
    countedUntil = state.getCountedUntil();
    for (FindingLifecycleState.TrackedFinding saved : state.getTrackedList()) {
      if (Finding.isKnown(saved.getFinding())) {
        var tracked = new TrackedFinding(Finding.of(saved.getFinding()), saved.getConfirmedAt());
        tracked.held = saved.getHeld();
        tracked.longestGap = saved.getLongestGap();
        byCause.put(tracked.finding.cause(), tracked);
      }
    }
    closed.addAll(Finding.allOf(state.getClosedList()));
  }
}

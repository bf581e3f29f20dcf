package io.pinwatch.live.job;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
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

  FindingLifecycle(Thresholds limits) {
    this.limits = limits;
  }

  /**
   * Moves on to the given time on the job's clock.
   *
   * @param recentSpan the seconds that the recent findings cover
   */
  void advance(double now, List<Finding> window, List<Finding> recent, double recentSpan) {
    for (Finding finding : window) {
      recent.stream()
          .filter(latest -> latest.cause() == finding.cause())
          .forEach(latest -> confirm(finding, latest.wasteOrZero() / recentSpan, now, recentSpan));
    }
    for (TrackedFinding tracked : List.copyOf(byCause.values())) {
      Cause cause = tracked.finding.cause();
      boolean inWindow = window.stream().anyMatch(finding -> finding.cause() == cause);
      double patience =
          Math.max(limits.closeSeconds(), Math.min(LONGEST_PATIENCE, 2 * tracked.longestGap));
      if (tracked.isOpen() ? now - tracked.confirmedAt >= patience - JITTER : !inWindow) {
        close(cause, now);
      }
    }
  }

  void closeAll(double now) {
    for (TrackedFinding tracked : List.copyOf(byCause.values())) {
      // What held for most of a job that has ended was no passing phase.
      tracked.held = tracked.held >= now / 2 ? Double.POSITIVE_INFINITY : tracked.held;
      close(tracked.finding.cause(), now);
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
            plusWaste(finding, other.wasteOrZero())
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
   * @param past closed findings from times that these episodes missed
   */
  List<Finding> findings(List<Finding> past) {
    var open = new EnumMap<Cause, Finding>(Cause.class);
    opened().forEach(tracked -> open.put(tracked.finding.cause(), shown(tracked)));
    var over = new ArrayList<>(closed);
    for (Finding finding : past) {
      if (open.computeIfPresent(
              finding.cause(), (_, still) -> plusWaste(still, finding.wasteOrZero()))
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

  private void confirm(Finding latest, double wasteRate, double now, double recentSpan) {
    TrackedFinding tracked = byCause.get(latest.cause());
    if (tracked == null) {
      byCause.put(latest.cause(), new TrackedFinding(latest, now));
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
    double needed =
        latest.kind() == Kind.IDLE_ALLOCATION ? limits.idleSeconds() : limits.openSeconds();
    Double opened =
        tracked.isOpen()
            ? before.openedSeconds()
            : tracked.held >= needed - JITTER ? Double.valueOf(now) : null;
    tracked.finding =
        (told.wastedCoreSeconds() == null
                ? told
                : told.withWastedCoreSeconds(before.wasteOrZero() + wasteRate * seen))
            .withOpenedSeconds(opened);
  }

  private void close(Cause cause, double now) {
    TrackedFinding tracked = Objects.requireNonNull(byCause.remove(cause));
    if (tracked.isOpen()) {
      addClosed(shown(tracked).withClosedSeconds(now));
    }
  }

  /**
   * Reading input or writing a checkpoint looks like low activity, so at first it alerts nobody.
   */
  private Finding shown(TrackedFinding tracked) {
    boolean mayPass =
        tracked.finding.kind() == Kind.LOW_ACTIVITY && tracked.held < limits.idleSeconds();
    return mayPass ? tracked.finding.withSeverity(Severity.INFO) : tracked.finding;
  }

  private static Finding plusWaste(Finding finding, double more) {
    return finding.wastedCoreSeconds() == null
        ? finding
        : finding.withWastedCoreSeconds(finding.wasteOrZero() + more);
  }

  FindingLifecycleState save() {
    var state = FindingLifecycleState.newBuilder();
    for (TrackedFinding tracked : byCause.values()) {
      state.addTracked(
          FindingLifecycleState.TrackedFinding.newBuilder()
              .setFinding(tracked.finding.toRecord())
              .setHeld(tracked.held)
              .setConfirmedAt(tracked.confirmedAt)
              .setLongestGap(tracked.longestGap));
    }
    closed.forEach(finding -> state.addClosed(finding.toRecord()));
    return state.build();
  }

  void restore(FindingLifecycleState state) {
    for (FindingLifecycleState.TrackedFinding saved : state.getTrackedList()) {
      if (!Finding.isKnown(saved.getFinding())) {
        continue;
      }
      var tracked = new TrackedFinding(Finding.of(saved.getFinding()), saved.getConfirmedAt());
      tracked.held = saved.getHeld();
      tracked.longestGap = saved.getLongestGap();
      byCause.put(tracked.finding.cause(), tracked);
    }
    closed.addAll(Finding.allOf(state.getClosedList()));
  }
}

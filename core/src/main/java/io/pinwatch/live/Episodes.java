package io.pinwatch.live;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Severity;
import io.pinwatch.wire.EpisodesState;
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
final class Episodes {
  // Frames come a little early or late.
  private static final double JITTER = 0.1;
  private static final double LONGEST_PATIENCE = 30;

  private static final class Episode {
    Finding finding;
    double held;
    double confirmedAt;
    double longestGap;

    Episode(Finding finding, double confirmedAt) {
      this.finding = finding;
      this.confirmedAt = confirmedAt;
    }

    boolean isOpen() {
      return finding.openedSeconds() != null;
    }
  }

  private final Thresholds limits;
  private final Map<Cause, Episode> episodes = new EnumMap<>(Cause.class);
  private final List<Finding> closed = new ArrayList<>();

  Episodes(Thresholds limits) {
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
    for (Episode episode : List.copyOf(episodes.values())) {
      Cause cause = episode.finding.cause();
      boolean inWindow = window.stream().anyMatch(finding -> finding.cause() == cause);
      double patience =
          Math.max(limits.closeSeconds(), Math.min(LONGEST_PATIENCE, 2 * episode.longestGap));
      if (episode.isOpen() ? now - episode.confirmedAt >= patience - JITTER : !inWindow) {
        close(cause, now);
      }
    }
  }

  void closeAll(double now) {
    for (Episode episode : List.copyOf(episodes.values())) {
      // What held for most of a job that has ended was no passing phase.
      episode.held = episode.held >= now / 2 ? Double.POSITIVE_INFINITY : episode.held;
      close(episode.finding.cause(), now);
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
                .withTimes(
                    Math.min(
                        Objects.requireNonNull(other.openedSeconds()),
                        Objects.requireNonNull(finding.openedSeconds())),
                    Math.max(
                        Objects.requireNonNull(other.closedSeconds()),
                        Objects.requireNonNull(finding.closedSeconds()))));
        return;
      }
    }
    closed.add(finding);
  }

  boolean isEmpty() {
    return episodes.isEmpty() && closed.isEmpty();
  }

  /**
   * The open findings, then the closed ones; each worst first.
   *
   * @param past closed findings from times that these episodes missed
   */
  List<Finding> findings(List<Finding> past) {
    var open = new EnumMap<Cause, Finding>(Cause.class);
    opened().forEach(episode -> open.put(episode.finding.cause(), shown(episode)));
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
        opened()
            .map(
                episode ->
                    shown(episode)
                        .withTimes(episode.finding.openedSeconds(), episode.confirmedAt)));
  }

  private Stream<Episode> opened() {
    return episodes.values().stream().filter(Episode::isOpen);
  }

  private void confirm(Finding latest, double wasteRate, double now, double recentSpan) {
    Episode episode = episodes.get(latest.cause());
    if (episode == null) {
      episodes.put(latest.cause(), new Episode(latest, now));
      return;
    }
    Finding before = episode.finding;
    double gap = Math.max(0, now - episode.confirmedAt);
    double seen = Math.min(gap, recentSpan + JITTER);
    episode.held += seen;
    episode.longestGap = Math.max(episode.longestGap, gap - seen);
    episode.confirmedAt += gap;
    Finding told =
        episode.isOpen() && latest.severity().compareTo(before.severity()) < 0 ? before : latest;
    double needed =
        latest.kind() == Kind.IDLE_ALLOCATION ? limits.idleSeconds() : limits.openSeconds();
    Double opened =
        episode.isOpen()
            ? before.openedSeconds()
            : episode.held >= needed - JITTER ? Double.valueOf(now) : null;
    episode.finding =
        (told.wastedCoreSeconds() == null
                ? told
                : told.withWaste(before.wasteOrZero() + wasteRate * seen))
            .withTimes(opened, null);
  }

  private void close(Cause cause, double now) {
    Episode episode = Objects.requireNonNull(episodes.remove(cause));
    if (episode.isOpen()) {
      addClosed(shown(episode).withTimes(episode.finding.openedSeconds(), now));
    }
  }

  /**
   * Reading input or writing a checkpoint looks like low activity, so at first it alerts nobody.
   */
  private Finding shown(Episode episode) {
    boolean mayPass =
        episode.finding.kind() == Kind.LOW_ACTIVITY && episode.held < limits.idleSeconds();
    return mayPass ? episode.finding.withSeverity(Severity.INFO) : episode.finding;
  }

  private static Finding plusWaste(Finding finding, double more) {
    return finding.wastedCoreSeconds() == null
        ? finding
        : finding.withWaste(finding.wasteOrZero() + more);
  }

  EpisodesState save() {
    var state = EpisodesState.newBuilder();
    for (Episode episode : episodes.values()) {
      state.addEpisodes(
          EpisodesState.Episode.newBuilder()
              .setFinding(episode.finding.toRecord())
              .setHeld(episode.held)
              .setConfirmedAt(episode.confirmedAt)
              .setLongestGap(episode.longestGap));
    }
    closed.forEach(finding -> state.addClosed(finding.toRecord()));
    return state.build();
  }

  void restore(EpisodesState state) {
    for (EpisodesState.Episode saved : state.getEpisodesList()) {
      var episode = new Episode(Finding.of(saved.getFinding()), saved.getConfirmedAt());
      episode.held = saved.getHeld();
      episode.longestGap = saved.getLongestGap();
      episodes.put(episode.finding.cause(), episode);
    }
    state.getClosedList().forEach(record -> closed.add(Finding.of(record)));
  }
}

package io.pinwatch.alert;

import io.pinwatch.run.Finding;
import io.pinwatch.run.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one Alertmanager has yet to hear: new alerts, open ones that are due again, and the end of
 * those that have closed. An alert whose job has left the board is not resolved, since another
 * replica may have it now; if none has, it lapses.
 */
final class Outbox {
  static final long RESEND = Duration.ofSeconds(30).toMillis();

  /** How long Alertmanager holds an alert that is not sent again. It outlasts a restart. */
  static final long LAPSE = Duration.ofMinutes(5).toMillis();

  record Notice(Alert alert, boolean resolved) {}

  private static final class Firing {
    Alert alert;
    long deliveredAt = -RESEND;
    long openAt;
    boolean closed;

    Firing(Alert alert) {
      this.alert = alert;
    }
  }

  private final Map<Map<String, String>, Firing> firing = new HashMap<>();

  List<Notice> due(List<KnownJob> jobs, long now) {
    Set<String> present = new HashSet<>();
    Set<Map<String, String>> open = new HashSet<>();
    for (KnownJob job : jobs) {
      present.add(job.job().id());
      for (Finding finding : job.open()) {
        Alert alert = Alert.of(job.job(), finding);
        if (finding.severity() != Severity.INFO
            && (job.isFresh(now) || firing.containsKey(alert.labels()))) {
          open.add(alert.labels());
          keepOpen(alert, now);
        }
      }
    }
    firing.values().removeIf(state -> now - state.openAt > LAPSE);
    var notices = new ArrayList<Notice>();
    firing.forEach(
        (labels, state) -> {
          if (open.contains(labels)) {
            if (now - state.deliveredAt >= RESEND) {
              notices.add(new Notice(state.alert, false));
            }
          } else if (state.closed || present.contains(state.alert.job().id())) {
            state.closed = true;
            notices.add(new Notice(state.alert, true));
          }
        });
    return notices;
  }

  private void keepOpen(Alert alert, long now) {
    Firing state = firing.computeIfAbsent(alert.labels(), _ -> new Firing(alert));
    state.alert = alert;
    state.openAt = now;
    state.closed = false;
  }

  void delivered(Notice notice, long now) {
    firing.computeIfPresent(
        notice.alert().labels(),
        (_, state) -> {
          state.deliveredAt = now;
          return notice.resolved() ? null : state;
        });
  }
}

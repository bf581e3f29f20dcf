package io.pinwatch.alert;

import io.pinwatch.run.Finding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Severity;
import io.pinwatch.service.FailureGuard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What must still be sent to one Alertmanager: new alerts, open ones that are due again, and the
 * end of those that have closed. An alert whose job is no longer among the active jobs is not
 * resolved, since another replica may have it now. If none has, the alert expires.
 *
 * <p>A finding that arrives late must stay open for as long as it was late. A backlog that is read
 * quickly therefore raises only what is still open at its end.
 */
final class Outbox {
  static final long RESEND = Duration.ofSeconds(30).toMillis();

  /** How long Alertmanager holds an alert that is not sent again. It outlasts a restart. */
  static final long LAPSE = Duration.ofMinutes(5).toMillis();

  private static final long ON_TIME = Duration.ofSeconds(5).toMillis();

  record Notice(Alert alert, boolean resolved) {}

  private static final class Firing {
    Alert alert;
    long deliveredAt = -RESEND;
    long openAt;
    boolean closed;

    Firing(Alert alert, long openAt) {
      this.alert = alert;
      this.openAt = openAt;
    }
  }

  // Both by the key of the alert.
  private final Map<Map<String, String>, Firing> firing = new HashMap<>();
  private final Map<Map<String, String>, Long> waitingSince = new HashMap<>();

  private final FailureGuard guard;

  Outbox(FailureGuard guard) {
    this.guard = guard;
  }

  /** Takes over an alert that an earlier replica raised, to keep or resolve as its job requires. */
  void adopt(Alert alert, long now) {
    var state = new Firing(alert, now);
    state.deliveredAt = alert.openAt();
    // The earlier replica's labels hold, unless this one has sent its own already.
    firing.merge(alert.key(), state, (own, held) -> own.deliveredAt < 0 ? held : own);
  }

  List<Notice> due(List<KnownJob> jobs, long now) {
    Map<String, Job> present = new HashMap<>();
    Set<Map<String, String>> open = new HashSet<>();
    for (KnownJob job : jobs) {
      present.put(job.job().id(), job.job());
      guard.run(job.job().id(), () -> noteOpen(job, open, now));
    }
    waitingSince.keySet().retainAll(open);
    firing.values().removeIf(state -> now - state.openAt > LAPSE);

    var notices = new ArrayList<Notice>();
    firing.forEach(
        (key, state) -> {
          Job job = present.get(state.alert.jobId());
          if (open.contains(key)) {
            if (now - state.deliveredAt >= RESEND) {
              notices.add(new Notice(state.alert, false));
            }
          } else if (state.closed || (job != null && state.alert.isOutdatedBy(job))) {
            state.closed = true;
            notices.add(new Notice(state.alert, true));
          }
        });
    return notices;
  }

  private void noteOpen(KnownJob job, Set<Map<String, String>> open, long now) {
    for (Finding finding : job.unmuted()) {
      if (finding.severity() != Severity.INFO) {
        Alert alert = Alert.of(job, finding);
        open.add(alert.key());
        if (firing.containsKey(alert.key()) || mayRaise(alert, job, now)) {
          keepOpen(alert, now);
        }
      }
    }
  }

  private boolean mayRaise(Alert alert, KnownJob job, long now) {
    long since = waitingSince.computeIfAbsent(alert.key(), _ -> now);
    long late = job.receivedAt() - job.job().sampledAt() - ON_TIME;
    return job.isFresh(now) && now - since >= late;
  }

  private void keepOpen(Alert alert, long now) {
    Firing state = firing.computeIfAbsent(alert.key(), _ -> new Firing(alert, now));
    if (alert.openAt() >= state.alert.openAt()) {
      state.alert = alert.withLabelsOf(state.alert);
      state.closed = false;
    }
    state.openAt = now;
  }

  void delivered(Notice notice, long now) {
    firing.computeIfPresent(
        notice.alert().key(),
        (_, state) -> {
          state.deliveredAt = now;
          return notice.resolved() ? null : state;
        });
  }
}

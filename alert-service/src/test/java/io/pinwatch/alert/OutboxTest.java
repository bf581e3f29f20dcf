package io.pinwatch.alert;

import static io.pinwatch.alert.Samples.NOW;
import static io.pinwatch.alert.Samples.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.wire.JobStatus;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private final Board board = new Board();
  private final Outbox outbox = new Outbox();
  private long now = NOW;

  @Test
  void anOpenFindingIsSentAgainUntilItsJobEnds() {
    hear(status("j", now, "warning"));
    assertThat(outbox.due(board.jobs(now), now).getFirst().alert().labels())
        .isEqualTo(
            Map.of(
                "alertname", "PinwatchSmtSharing",
                "job_id", "j",
                "cause", "packed",
                "severity", "warning",
                "user", "ada"));
    assertThat(deliver()).containsExactly("firing warning");
    assertThat(deliver()).isEmpty();
    now += Outbox.RESEND;
    assertThat(deliver()).containsExactly("firing warning");

    hear(status("j", now, "warning").setEnded(true));
    assertThat(deliver()).containsExactly("resolved warning");
    assertThat(deliver()).isEmpty();
  }

  @Test
  void aRiseInSeverityResolvesTheOldAlert() {
    hear(status("j", now, "warning"));
    deliver();
    hear(status("j", now, "critical"));

    assertThat(deliver()).containsExactlyInAnyOrder("resolved warning", "firing critical");
  }

  @Test
  void infoUploadsAndReplaysPageNobody() {
    hear(status("info", now, "info"));
    hear(status("upload", now, "critical").setUploaded(true).setEnded(true));
    hear(status("replay", now - 120_000, "critical"));

    assertThat(deliver()).isEmpty();
  }

  @Test
  void anOlderStatusDoesNotReopenAFinding() {
    hear(status("j", now));
    hear(status("j", now - 1000, "critical"));

    assertThat(deliver()).isEmpty();
  }

  @Test
  void silenceKeepsAnAlertOpen() {
    hear(status("j", now, "warning"));
    deliver();
    now += 120_000;

    assertThat(deliver()).containsExactly("firing warning");
  }

  @Test
  void aJobThatMovesToAnotherReplicaIsNotResolved() {
    hear(status("j", now, "warning"));
    deliver();
    board.forget(List.of(0));

    assertThat(deliver()).isEmpty();
  }

  @Test
  void aResolutionWaitsForAnAlertmanagerThatIsDown() {
    hear(status("j", now, "warning"));
    deliver();
    hear(status("j", now).setEnded(true));
    outbox.due(board.jobs(now), now);
    now += 60_000;

    assertThat(deliver()).containsExactly("resolved warning");
  }

  private void hear(JobStatus.Builder status) {
    board.accept(status.build(), 0, now);
  }

  private List<String> deliver() {
    List<Outbox.Notice> due = outbox.due(board.jobs(now), now);
    due.forEach(notice -> outbox.delivered(notice, now));
    return due.stream()
        .map(n -> (n.resolved() ? "resolved " : "firing ") + n.alert().labels().get("severity"))
        .toList();
  }
}

package io.pinwatch.alert;

import static io.pinwatch.alert.Samples.NOW;
import static io.pinwatch.alert.Samples.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.service.FailureGuard;
import io.pinwatch.wire.FindingRecord;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobStatus;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private static final FailureGuard GUARD = new FailureGuard("test", new SimpleMeterRegistry());

  private ActiveJobs activeJobs = Samples.activeJobs();
  private final Outbox outbox = new Outbox(GUARD);
  private long now = NOW;

  @Test
  void anOpenFindingIsSentAgainUntilItsJobEnds() {
    hear(status("j", now, "warning"));
    assertThat(outbox.due(activeJobs.jobs(now), now).getFirst().alert().labels())
        .isEqualTo(
            Map.of(
                "alertname",
                "PinwatchSmtSharing",
                "job_id",
                "j",
                "run_id",
                "j~1",
                "cause",
                "packed",
                "severity",
                "warning",
                "user",
                "ada"));
    assertThat(deliver()).containsExactly("firing warning");
    assertThat(deliver()).isEmpty();
    now += Outbox.RESEND;
    assertThat(deliver()).containsExactly("firing warning");

    hear(status("j", now, "warning").setEnded(true));
    assertThat(deliver()).containsExactly("resolved warning");
    assertThat(deliver()).isEmpty();
  }

  @Test
  void theNextRunOfAJobHasAnAlertAndALinkOfItsOwn() {
    hear(status("j", now, "warning"));
    deliver();
    hear(status("j", ++now, "warning").setRunId("j~2"));

    assertThat(outbox.due(activeJobs.jobs(now), now))
        .extracting(
            notice ->
                notice.resolved()
                    + " "
                    + notice.alert().toJson(now, now, "http://site").getString("generatorURL"))
        .containsExactlyInAnyOrder("true http://site/jobs/j~1", "false http://site/jobs/j~2");
  }

  @Test
  void theAlertOfALostJobIsResolvedAndReturnsWithTheJob() {
    var running = status("j", now, "warning");
    hear(running);
    deliver();
    now += 240_000;
    deliver();
    hear(JobStatuses.asLost(running.build()).toBuilder());
    assertThat(deliver()).containsExactly("resolved warning");

    hear(status("j", now, "warning"));
    assertThat(deliver()).containsExactly("firing warning");
  }

  @Test
  void anAlertKeepsTheProgramAndAccountThatItWasRaisedWith() {
    var details = JobDetails.newBuilder().setAccount("physics");
    hear(status("j", now, "warning").setProgram("setup").setDetails(details));
    Alert raised = outbox.due(activeJobs.jobs(now), now).getFirst().alert();
    assertThat(raised.labels())
        .containsEntry("program", "setup")
        .containsEntry("account", "physics");
    deliver();

    hear(status("j", ++now, "warning").setProgram("solver").setDetails(details));
    assertThat(deliver()).isEmpty();

    now += Outbox.RESEND;
    var successor = new Outbox(GUARD);
    successor.adopt(raised, now);
    for (Outbox each : List.of(outbox, successor)) {
      assertThat(each.due(activeJobs.jobs(now), now))
          .extracting(notice -> notice.alert().labels())
          .containsExactly(raised.labels());
    }
  }

  @Test
  void aJobThatOptsOutResolvesItsAlert() {
    hear(status("j", now, "warning"));
    deliver();

    hear(status("j", ++now, "warning").setDetails(JobDetails.newBuilder().setMuted("packed")));

    assertThat(deliver()).containsExactly("resolved warning");
    assertThat(deliver()).isEmpty();
  }

  @Test
  void aMutedFindingStaysMutedWhenAnotherProgramBecomesTheBusiest() {
    activeJobs = Samples.activeJobs("packed program=g16");
    assertThat(activeJobs.accept(status("j", now, "warning").setProgram("g16").build(), 0, now))
        .isEmpty();
    hear(status("j", ++now, "warning").setProgram("l502"));
    assertThat(deliver()).isEmpty();

    hear(status("j", ++now).setProgram("l502"));
    hear(status("j", ++now, "warning").setProgram("l502"));
    assertThat(deliver()).containsExactly("firing warning");
  }

  @Test
  void aCauseOfALaterReleaseIsPassedOver() {
    var unknown = FindingRecord.newBuilder().setCause("cosmic-rays").setSeverity("critical");

    hear(status("j", now, "warning").addFindings(unknown));

    assertThat(deliver()).containsExactly("firing warning");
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
    activeJobs.forget(List.of(0));

    assertThat(deliver()).isEmpty();
  }

  @Test
  void aResolutionWaitsForAnAlertmanagerThatIsDown() {
    hear(status("j", now, "warning"));
    deliver();
    hear(status("j", now).setEnded(true));
    outbox.due(activeJobs.jobs(now), now);
    now += 60_000;

    assertThat(deliver()).containsExactly("resolved warning");
  }

  @Test
  void aBacklogRaisesOnlyWhatIsStillOpenAtItsEnd() {
    long outage = now - 50_000;
    var sent = new ArrayList<String>();
    for (long sampled = outage; sampled <= now; sampled += 1000, now += 100) {
      hear(
          sampled < outage + 30_000 ? status("over", sampled, "warning") : status("over", sampled));
      hear(status("lasting", sampled, "critical"));
      sent.addAll(deliver());
    }

    assertThat(sent).containsExactly("firing critical");
  }

  @Test
  void aSteadyLagDelaysAnAlertButDoesNotLoseIt() {
    hear(status("j", now - 40_000, "warning"));
    assertThat(deliver()).isEmpty();
    now += 40_000;
    hear(status("j", now - 40_000, "warning"));

    assertThat(deliver()).containsExactly("firing warning");
  }

  @Test
  void aRepeatAfterTheEndDoesNotBringTheJobBack() {
    long end = now;
    hear(status("j", end, "warning").setEnded(true));
    now += 15_000;
    assertThat(activeJobs.jobs(now)).isEmpty();
    hear(status("j", end, "warning"));

    assertThat(activeJobs.jobs(now)).isEmpty();
  }

  @Test
  void anAdoptedAlertIsResolvedOnlyByALaterStatusOfItsOwnJob() {
    hear(status("j", now, "warning"));
    Alert raised = new Outbox(GUARD).due(activeJobs.jobs(now), now).getFirst().alert();
    activeJobs.forget(List.of(0));
    JsonObject held = new JsonObject(raised.toJson(now, now, null).encode());
    held.put("updatedAt", Instant.ofEpochMilli(now).toString());
    outbox.adopt(Alert.parse(held).orElseThrow(), now);

    hear(status("j", now - 20_000));
    assertThat(deliver()).isEmpty();
    hear(status("j", now + 1000).setCluster("another"));
    assertThat(deliver()).isEmpty();
    hear(status("j", now + 2000));
    assertThat(deliver()).containsExactly("resolved warning");
  }

  @Test
  void underChurnTheActiveJobsLevelOff() {
    for (int second = 0; second < 900; second++, now += 1000) {
      hear(status("ends" + second, now, "warning"));
      hear(status("falls silent" + second, now, "warning"));
      deliver();
      hear(status("ends" + second, now, "warning").setEnded(true));
    }

    assertThat(activeJobs.jobs(now)).hasSizeBetween(600, 610);
    now += 600_000;
    assertThat(activeJobs.jobs(now)).isEmpty();
    assertThat(deliver()).isEmpty();
  }

  private void hear(JobStatus.Builder status) {
    activeJobs.accept(status.build(), 0, now);
  }

  private List<String> deliver() {
    List<Outbox.Notice> due = outbox.due(activeJobs.jobs(now), now);
    due.forEach(notice -> outbox.delivered(notice, now));
    return due.stream()
        .map(n -> (n.resolved() ? "resolved " : "firing ") + n.alert().labels().get("severity"))
        .toList();
  }
}

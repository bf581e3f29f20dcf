package io.pinwatch.analysis.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pinwatch.report.html.Excerpt;
import io.pinwatch.service.UploadId;
import jakarta.ws.rs.WebApplicationException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RequestLimiterTest {
  private static final List<String> JOB = List.of("4711");

  private final RequestLimiter limiter = new RequestLimiter(1L << 30, Duration.ZERO);

  @Test
  void aThirdPageMustWaitButNotADownload() {
    limiter.page(
        JOB,
        () ->
            limiter.page(
                JOB,
                () -> {
                  assertBusy(() -> limiter.page(JOB, () -> "third"));
                  assertThat(limiter.download(JOB, () -> "file")).isEqualTo("file");
                  return "second";
                }));

    assertThat(limiter.page(JOB, () -> "later")).isEqualTo("later");
  }

  @Test
  void uploadsAreReadOneAtATimeAndAFailureFreesTheTurn() {
    List<String> upload = List.of(UploadId.of(new byte[0]).jobId(0));

    assertBusy(() -> limiter.page(upload, () -> limiter.download(upload, () -> "second")));
    assertThat(limiter.download(upload, () -> "later")).isEqualTo("later");
  }

  @Test
  void largeDownloadsLeaveRoomForSmallOnes() {
    Runnable release = limiter.reserve(Long.MAX_VALUE);

    assertBusy(() -> limiter.reserve(Excerpt.MOST_ROWS + 1));
    limiter.reserve(Excerpt.MOST_ROWS);
    release.run();
    limiter.reserve(Long.MAX_VALUE);
  }

  private static void assertBusy(Runnable request) {
    assertThatThrownBy(request::run)
        .isInstanceOfSatisfying(
            WebApplicationException.class,
            refusal -> assertThat(refusal.getResponse().getStatus()).isEqualTo(503));
  }
}

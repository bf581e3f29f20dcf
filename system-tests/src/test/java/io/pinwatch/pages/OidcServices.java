package io.pinwatch.pages;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.frame.Frames;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.Kafka;
import io.pinwatch.system.Service;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Frame;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The ingest and analysis services behind a provider, with three jobs that have ended. */
final class OidcServices {
  static final String REALM = "site";
  static final String CLIENT = "pinwatch";
  static final String CLIENT_SECRET = "client-secret-0123456789";
  static final String FRAME_TOKEN = "frame-token-0123456789";
  static final String READ_TOKEN = "read-token-0123456789";

  final Service ingest;
  final Service analysis;
  private final Kafka kafka;

  OidcServices(Path folder, String issuer) throws Exception {
    kafka = Kafka.start(folder);
    ingest = new Service(folder, "ingest", FRAME_TOKEN, settings(issuer));
    analysis = new Service(folder, "analysis", READ_TOKEN, settings(issuer));
  }

  void awaitJobs() {
    Stream.of(ingest, analysis).forEach(Service::awaitReady);
    var node =
        new SimulatedNode("n1", 4)
            .runs("in-a-pod", "ada", 1, 1, 0, 3)
            .runs("adas-job", "ada", 1, 1, 0, 3)
            .runs("bobs-job", "bob", 1, 1, 0, 3);
    for (int second = 0; second <= 4; second++) {
      Frame.Builder frame = node.frame(second).toBuilder();
      if (frame.getJobsCount() > 0) {
        frame.getJobsBuilder(0).getIdentityBuilder().setNamespace("climate");
      }
      var answer = ingest.site().post("/api/v1/frames", Frames.encode(frame.build()));
      assertThat(answer.statusCode()).as(answer.body()).isEqualTo(204);
    }
    Stream.of("in-a-pod", "adas-job", "bobs-job").forEach(analysis.site()::awaitEnd);
    HttpEndpoint.eventually()
        .ignoreExceptions()
        .until(() -> analysis.site().json("/api/v1/jobs?state=ended").getInteger("total") == 3);
  }

  Map<String, String> settings(String issuer) {
    var settings = new HashMap<>(kafka.environment());
    settings.put("PINWATCH_FRAME_TOKEN", FRAME_TOKEN);
    settings.put("PINWATCH_READ_TOKEN", READ_TOKEN);
    settings.put("PINWATCH_PARTITIONS", "2");
    settings.put("PINWATCH_OIDC_URL", issuer);
    settings.put("PINWATCH_OIDC_CLIENT_ID", CLIENT);
    settings.put("PINWATCH_OIDC_CLIENT_SECRET", CLIENT_SECRET);
    settings.put("PINWATCH_OIDC_OPERATORS", "admins, staff");
    settings.put("PINWATCH_OIDC_NAMESPACE_GROUPS", "team-*");
    settings.put("PINWATCH_OIDC_SCOPES", "profile, email");
    return settings;
  }

  void close() throws Exception {
    Stream.of(ingest, analysis).forEach(Service::close);
    kafka.close();
  }
}

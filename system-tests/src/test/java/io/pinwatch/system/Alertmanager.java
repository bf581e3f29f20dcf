package io.pinwatch.system;

import io.pinwatch.testing.Needs;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real Alertmanager that notifies nobody, unless it is given other settings. */
public record Alertmanager(HttpEndpoint site, Program program) implements AutoCloseable {
  public static Alertmanager start(Path parent, HttpEndpoint site) throws IOException {
    return start(parent, site, "route: {receiver: nobody}\nreceivers: [name: nobody]");
  }

  static Alertmanager start(Path parent, HttpEndpoint site, String settings) throws IOException {
    Path binary = Needs.program("prometheus-alertmanager");
    Path folder = Files.createTempDirectory(parent, "alertmanager");
    Files.writeString(folder.resolve("alertmanager.yml"), settings);
    Program program =
        Program.start(
            folder,
            Map.of(),
            List.of(
                binary.toString(),
                "--config.file=alertmanager.yml",
                "--storage.path=.",
                "--web.listen-address=127.0.0.1:" + site.port(),
                "--cluster.listen-address="));
    site.awaitAnswer("/-/ready", program);
    return new Alertmanager(site, program);
  }

  public List<JsonObject> firing(String jobId) {
    return new JsonArray(site.get("/api/v2/alerts").body())
        .stream()
            .map(JsonObject.class::cast)
            .filter(alert -> jobId.equals(alert.getJsonObject("labels").getString("job_id")))
            .toList();
  }

  @Override
  public void close() {
    program.close();
  }
}

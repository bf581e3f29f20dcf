package io.pinwatch.deploy;

import static io.pinwatch.system.Program.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.testing.Needs;
import io.vertx.core.json.JsonArray;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** Stands in for images: Pinwatch's by its Dockerfile, and others by this machine's programs. */
final class Images {
  private Images() {}

  /** Puts the image's files into the container, and returns its entry point. */
  static List<String> unpack(String image, Container container) throws IOException {
    String name = image.substring(image.lastIndexOf('/') + 1, image.lastIndexOf(':'));
    return switch (name) {
      case "pinwatch-collector", "pinwatch-services" -> {
        assertThat(image).endsWith(":" + System.getProperty("pinwatch.version"));
        yield stage(name.substring("pinwatch-".length()), container);
      }
      case "prometheus" -> program("prometheus", container);
      case "alertmanager" -> program("prometheus-alertmanager", container);
      case "busybox" -> List.of();
      default -> throw new IllegalArgumentException("nothing stands in for " + image);
    };
  }

  private static List<String> program(String name, Container container) {
    container.mount(Needs.program(name), "/opt/" + name, true);
    return List.of("/opt/" + name);
  }

  private static List<String> stage(String target, Container container) throws IOException {
    for (String line :
        Files.readAllLines(CHECKOUT.resolve("deploy/images/Dockerfile")).stream()
            .dropWhile(each -> !each.endsWith(" AS " + target))
            .toList()) {
      List<String> words = Sandbox.words(line);
      if (line.startsWith("COPY ")) {
        container.mount(CHECKOUT.resolve(words.get(words.size() - 2)), words.getLast(), true);
      } else if (line.startsWith("ENTRYPOINT ")) {
        return Json.texts(new JsonArray(line.substring("ENTRYPOINT ".length())));
      }
    }
    throw new IllegalArgumentException("the Dockerfile has no stage " + target);
  }
}

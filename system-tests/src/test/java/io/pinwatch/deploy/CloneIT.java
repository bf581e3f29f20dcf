package io.pinwatch.deploy;

import static io.pinwatch.system.Program.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CloneIT {
  @Test
  void aFreshCloneRunsACommandAndTheDemo(@TempDir Path folder) throws InterruptedException {
    Needs.that(Files.exists(CHECKOUT.resolve(".git")), "a git checkout");
    String git = Needs.program("git").toString();
    Program.start(folder, Map.of(), List.of(git, "clone", "file://" + CHECKOUT, "clone"))
        .awaitSuccess();

    try (Program run =
        Program.start(
            folder, Map.of(), Sandbox.words("clone/pinwatch run --json run.json -- sleep 0.2"))) {
      assertThat(run.process().waitFor(10, TimeUnit.MINUTES)).as("the build ends").isTrue();
      run.awaitSuccess();
      assertThat(folder.resolve("run.json")).content().contains("sleep");
    }

    String demo = "clone/pinwatch up --demo --data data --port " + Program.freePort();
    try (Program up = Program.start(folder, Map.of(), Sandbox.words(demo))) {
      Sandbox.awaitOutput(up, "demo-stacked: oversubscription");
    }
  }
}

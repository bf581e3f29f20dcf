package io.pinwatch.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RulesTest {
  @Test
  void thePipelinesRulesFireWhenTheyShould(@TempDir Path folder) {
    Path cases =
        Program.CHECKOUT.resolve(
            "system-tests/src/test/resources/io/pinwatch/deploy/rules-test.yml");
    List<String> command = List.of("" + Needs.program("promtool"), "test", "rules", "" + cases);

    assertThat(Program.start(folder, Map.of(), command).awaitSuccess()).contains("SUCCESS");
  }
}

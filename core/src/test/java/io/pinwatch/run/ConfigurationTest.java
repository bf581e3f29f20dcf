package io.pinwatch.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /home/ada/solver --password=x /data | solver
          KEY='a b' TOKEN=c/d ./solver x      | solver
          '/home/a b/my solver' x             | 'my solver'
          <executable> 782 20                 | <executable>
          """)
  void onlyTheProgramsNameStays(String command, String program) {
    var environment = Map.of("OMP_NUM_THREADS", "2", "I_MPI_ROOT", "/opt/ada", "API_TOKEN", "x");
    var expected = new Configuration(program, program, null, Map.of("OMP_NUM_THREADS", "2"));

    assertThat(new Configuration(command, command, "/home/ada", environment).withoutArguments())
        .isEqualTo(expected)
        .isEqualTo(expected.withoutArguments());
  }

  @Test
  void whatWasKeptOnPurposeStays() {
    var kept = new Configuration("./solver -n 4", null, "/home/ada", Map.of(), null, true);

    assertThat(kept.withoutArguments()).isEqualTo(kept);
  }
}

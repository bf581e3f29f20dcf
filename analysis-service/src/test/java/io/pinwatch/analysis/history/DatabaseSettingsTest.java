package io.pinwatch.analysis.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseSettingsTest {
  private static final String SHARED = "quarkus.datasource.shared.";

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "postgres", "jdbc:postgresql"})
  void theLogInMovesOutOfTheUrl(String scheme) {
    Config config = with(scheme + "://ada:a+b%40%24%7Bc%7D@db_1:5432,db_2/jobs?sslmode=require");

    assertThat(
            Stream.of("jdbc.url", "username", "password", "active")
                .map(name -> config.getValue(SHARED + name, String.class)))
        .containsExactly(
            "jdbc:postgresql://db_1:5432,db_2/jobs?sslmode=require", "ada", "a+b@${c}", "true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"mysql://ada:secret@db/jobs", "postgresql://ada:secret word@db/jobs", "db:5432"})
  void aBadUrlIsRefusedAndNotShown(String url) {
    assertThatThrownBy(() -> with(url))
        .hasMessageContaining("PINWATCH_DATABASE_URL must be")
        .hasMessageNotContaining("secret");
  }

  private static Config with(String url) {
    return new SmallRyeConfigBuilder()
        .addDefaultInterceptors()
        .withSources(new PropertiesConfigSource(Map.of(DatabaseSettings.URL, url), "test", 300))
        .withSources(new DatabaseSettings())
        .build();
  }
}

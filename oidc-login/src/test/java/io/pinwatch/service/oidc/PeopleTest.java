package io.pinwatch.service.oidc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pinwatch.service.access.Viewer;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PeopleTest {
  private static final People PLAIN = new People("name", Optional.empty(), Optional.empty());

  @Test
  void groupsCountOnlyOnceTheyAreNamed() {
    Set<String> groups = Set.of("staff", "default", "team-climate");
    var named = new People("name", Optional.of(Set.of("admins", " staff")), Optional.of("team-*"));
    JsonObject ada = JsonObject.of("name", "ada");

    assertThat(PLAIN.viewer(ada, groups)).isEqualTo(new Viewer(false, "ada", Set.of()));
    assertThat(named.viewer(ada, groups)).isEqualTo(new Viewer(true, "ada", Set.of("climate")));
  }

  @Test
  void aUserMayBeANumber() {
    assertThat(PLAIN.viewer(JsonObject.of("name", 1001), Set.of()).sees("1001", "")).isTrue();
  }

  @Test
  void aPersonWithoutANameDoesNotOwnTheJobsWithoutOne() {
    for (JsonObject claims : List.of(JsonObject.of(), JsonObject.of("name", ""))) {
      assertThat(PLAIN.viewer(claims, Set.of()).sees("", "")).isFalse();
    }
  }

  @Test
  void aPodsUserDoesNotOwnItsJob() {
    assertThat(PLAIN.viewer(JsonObject.of("name", "ada"), Set.of()).sees("ada", "web")).isFalse();
  }

  @Test
  void namespaceGroupsNeedTheirStar() {
    assertThatThrownBy(() -> new People("name", Optional.empty(), Optional.of("team-")))
        .hasMessageContaining("must end in one *");
  }
}

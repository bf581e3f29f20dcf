package io.pinwatch.service.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TokensTest {
  private static Tokens of(Map<String, String> settings) {
    return new Tokens(name -> Optional.ofNullable(settings.get(name)));
  }

  @Test
  void aRolesOwnTokensReplaceTheGeneralOne() {
    Tokens tokens = of(Map.of("pinwatch.token", "all", "pinwatch.frame-token", " old new\n"));

    assertThat(tokens.rolesOfToken("all")).containsExactly(Role.UPLOAD, Role.READ);
    assertThat(tokens.rolesOfToken("old")).containsExactly(Role.FRAME);
    assertThat(tokens.rolesOfToken("new")).containsExactly(Role.FRAME);
    assertThat(tokens.rolesOfToken("")).isEmpty();
  }

  @Test
  void aSessionIsNoTokenAndSendsNoFrames() {
    Tokens tokens = of(Map.of("pinwatch.token", "all"));

    assertThat(tokens.rolesOfSession(Tokens.sessionOf("all")))
        .containsExactly(Role.UPLOAD, Role.READ);
    assertThat(tokens.rolesOfToken(Tokens.sessionOf("all"))).isEmpty();
  }

  @Test
  void aBlankTokenIsNone() {
    assertThatThrownBy(() -> of(Map.of("pinwatch.token", " "))).hasMessageContaining("no token");
  }
}

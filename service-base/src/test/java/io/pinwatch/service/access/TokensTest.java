package io.pinwatch.service.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
  void theReadTokenUploadsOnlyFromABrowser() {
    Tokens tokens = of(Map.of("pinwatch.read-token", "read", "pinwatch.upload-token", "up"));

    assertThat(tokens.rolesOfToken("read")).containsExactly(Role.READ);
    assertThat(tokens.rolesOfSession(Tokens.sessionOf("read"))).contains(Role.UPLOAD);
    assertThat(tokens.rolesOfSession(Tokens.sessionOf("up"))).containsExactly(Role.UPLOAD);
  }

  @Test
  void aFileIsFollowedAndOnlyItsTextRevokes(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("tokens"), "old\n");
    Map<String, String> settings =
        Map.of("pinwatch.read-token-file", file.toString(), "pinwatch.token", "all");
    Tokens tokens = of(settings);

    Files.writeString(file, "new\n");
    tokens.reread();
    assertThat(tokens.rolesOfToken("old")).isEmpty();
    assertThat(tokens.rolesOfSession(Tokens.sessionOf("old"))).isEmpty();

    Files.delete(file);
    tokens.reread();
    assertThat(tokens.rolesOfToken("new")).containsExactly(Role.READ);
    assertThatThrownBy(() -> of(settings)).hasMessageContaining("cannot read the tokens in");

    Files.writeString(file, "");
    tokens.reread();
    assertThat(tokens.rolesOfToken("new")).isEmpty();
    assertThat(tokens.rolesOfToken("all")).doesNotContain(Role.READ);
  }

  @Test
  void aBlankTokenIsNone() {
    assertThatThrownBy(() -> of(Map.of("pinwatch.token", " "))).hasMessageContaining("no token");
  }
}

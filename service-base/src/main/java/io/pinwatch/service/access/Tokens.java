package io.pinwatch.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.Expressions;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;

/**
 * The configured tokens and their roles. A setting may list several, apart by spaces, so that one
 * can be replaced without downtime. Only digests are compared, so timing tells nothing of a token.
 */
@Singleton
@Startup(1)
public class Tokens {
  private static final Pattern SPACES = Pattern.compile("\\s+");

  private final Map<String, Set<Role>> byToken = new HashMap<>();
  private final Map<String, Set<Role>> bySession = new HashMap<>();
  private final List<String> readTokens = new ArrayList<>();

  @Inject
  Tokens(Config config) {
    this(name -> Expressions.withoutExpansion(() -> config.getOptionalValue(name, String.class)));
  }

  Tokens(Function<String, Optional<String>> settings) {
    for (Role role : Role.values()) {
      settings
          .apply("pinwatch." + role.id() + "-token")
          .or(() -> settings.apply("pinwatch.token"))
          .stream()
          .flatMap(SPACES::splitAsStream)
          .filter(token -> !token.isEmpty())
          .forEach(token -> grant(token, role));
    }
    if (byToken.isEmpty()) {
      throw new ConfigurationException(
          "no token is set: set PINWATCH_FRAME_TOKEN, PINWATCH_UPLOAD_TOKEN and"
              + " PINWATCH_READ_TOKEN, or PINWATCH_TOKEN for all three");
    }
  }

  private void grant(String token, Role role) {
    byToken.computeIfAbsent(digest(token), _ -> EnumSet.noneOf(Role.class)).add(role);
    if (role == Role.READ) {
      readTokens.add(token);
    }
    if (role != Role.FRAME) {
      bySession
          .computeIfAbsent(digest(sessionOf(token)), _ -> EnumSet.noneOf(Role.class))
          .add(role);
    }
  }

  /** What one replica of the analysis may show to another. */
  public List<String> readTokens() {
    return List.copyOf(readTokens);
  }

  Set<Role> rolesOfToken(String token) {
    return byToken.getOrDefault(digest(token), Set.of());
  }

  Set<Role> rolesOfSession(String session) {
    return bySession.getOrDefault(digest(session), Set.of());
  }

  /** What a browser keeps in place of the token. It cannot send frames. */
  public static String sessionOf(String token) {
    return digest("session " + token);
  }

  private static String digest(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}

package io.pinwatch.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.Expressions;
import io.vertx.core.Vertx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;

/**
 * The configured tokens and their roles. A setting or its file may list several, and files are read
 * again, so that a token can be replaced without downtime. Only digests are compared, so timing
 * tells nothing of a token.
 */
@Singleton
@Startup(1)
public class Tokens {
  private static final Pattern SPACES = Pattern.compile("\\s+");
  private static final Duration REREAD = Duration.ofSeconds(2);

  private record Grants(
      Map<String, Set<Role>> byToken, Map<String, Set<Role>> bySession, List<String> readTokens) {
    void add(String token, Role role) {
      rolesIn(byToken, token).add(role);
      if (role == Role.READ) {
        readTokens.add(token);
      }
      if (role != Role.FRAME) {
        // A browser is a person's, and the pages offer every person the upload.
        rolesIn(bySession, sessionOf(token)).addAll(List.of(role, Role.UPLOAD));
      }
    }

    private static Set<Role> rolesIn(Map<String, Set<Role>> byDigest, String secret) {
      return byDigest.computeIfAbsent(digest(secret), _ -> EnumSet.noneOf(Role.class));
    }
  }

  private final Map<Role, Supplier<String>> sources = new EnumMap<>(Role.class);
  private final Map<String, TokenFile> files = new HashMap<>();
  private volatile Grants grants;

  @Inject
  Tokens(Config config, Vertx vertx) {
    this(name -> Expressions.withoutExpansion(() -> config.getOptionalValue(name, String.class)));
    if (!files.isEmpty()) {
      vertx.setPeriodic(
          REREAD.toMillis(), _ -> vertx.executeBlocking(Executors.callable(this::reread)));
    }
  }

  Tokens(Function<String, Optional<String>> settings) {
    for (Role role : Role.values()) {
      source(settings, "pinwatch." + role.id() + "-token")
          .or(() -> source(settings, "pinwatch.token"))
          .ifPresent(source -> sources.put(role, source));
    }
    grants = read();
    if (grants.byToken().isEmpty()) {
      throw new ConfigurationException(
          "no token is set: set PINWATCH_FRAME_TOKEN, PINWATCH_UPLOAD_TOKEN and"
              + " PINWATCH_READ_TOKEN, or PINWATCH_TOKEN for all three");
    }
  }

  private Optional<Supplier<String>> source(
      Function<String, Optional<String>> settings, String name) {
    return settings
        .apply(name + "-file")
        .<Supplier<String>>map(path -> files.computeIfAbsent(path, TokenFile::new)::read)
        .or(() -> settings.apply(name).<Supplier<String>>map(text -> () -> text));
  }

  synchronized void reread() {
    grants = read();
  }

  private Grants read() {
    var found = new Grants(new HashMap<>(), new HashMap<>(), new ArrayList<>());
    sources.forEach(
        (role, source) ->
            SPACES
                .splitAsStream(source.get())
                .filter(token -> !token.isEmpty())
                .forEach(token -> found.add(token, role)));
    return found;
  }

  /** For asking another replica. */
  public List<String> readTokens() {
    return List.copyOf(grants.readTokens());
  }

  Set<Role> rolesOfToken(String token) {
    return grants.byToken().getOrDefault(digest(token), Set.of());
  }

  Set<Role> rolesOfSession(String session) {
    return grants.bySession().getOrDefault(digest(session), Set.of());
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

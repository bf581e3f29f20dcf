package io.pinwatch.service.oidc;

import io.pinwatch.service.access.Viewer;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Says whose jobs a person sees, from what the provider says of them. No group counts unasked. */
@Singleton
@Startup(1)
class People {
  private final String userClaim;
  private final Set<String> operators;
  private final Optional<String> namespacePrefix;

  /**
   * @param namespaceGroups the names of the namespaces' groups, with a last * for the namespace
   */
  People(
      @ConfigProperty(name = "pinwatch.oidc-user-claim") String userClaim,
      @ConfigProperty(name = "pinwatch.oidc-operators") Optional<Set<String>> operators,
      @ConfigProperty(name = "pinwatch.oidc-namespace-groups") Optional<String> namespaceGroups) {
    if (namespaceGroups.filter(pattern -> !pattern.matches("[^*]*\\*")).isPresent()) {
      throw new ConfigurationException(
          "PINWATCH_OIDC_NAMESPACE_GROUPS must end in one *, for the namespace, as in team-*");
    }
    this.userClaim = userClaim;
    this.operators =
        operators.stream()
            .flatMap(Set::stream)
            .map(String::strip)
            .filter(group -> !group.isEmpty())
            .collect(Collectors.toSet());
    this.namespacePrefix = namespaceGroups.map(pattern -> pattern.replace("*", ""));
  }

  Viewer viewer(JsonObject claims, Set<String> groups) {
    Object user = claims.getValue(userClaim);
    return new Viewer(
        !Collections.disjoint(groups, operators),
        // A collector that cannot look a user's name up gives their number.
        user instanceof String || user instanceof Number ? user.toString() : "",
        groups.stream().flatMap(this::namespaceOf).collect(Collectors.toSet()));
  }

  private Stream<String> namespaceOf(String group) {
    return namespacePrefix.stream()
        .filter(group::startsWith)
        .map(prefix -> group.substring(prefix.length()));
  }
}

package io.pinwatch.alert;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Kind;
import io.pinwatch.run.Named;
import io.pinwatch.wire.JobStatus;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * Says which findings must not alert: those that the job itself mutes, and those that match one of
 * the operator's rules, such as {@code low-activity program=g16 user=ada}.
 */
@Singleton
class MuteRules {
  private static final String ALL = "all";

  /** A value may hold spaces, as some programs' names do. */
  private static final Pattern BEFORE_CONDITION = Pattern.compile("\\s+(?=\\w+=)");

  private enum Field implements Named {
    PROGRAM(JobStatus::getProgram),
    USER(status -> status.getJob().getUser()),
    NAMESPACE(status -> status.getJob().getNamespace()),
    ACCOUNT(status -> status.getDetails().getAccount()),
    CLUSTER(JobStatus::getCluster);

    @SuppressWarnings("ImmutableEnumChecker") // The functions keep no state.
    private final Function<JobStatus, String> value;

    Field(Function<JobStatus, String> value) {
      this.value = value;
    }
  }

  private record Rule(String subject, Predicate<JobStatus> applies) {}

  private final List<Rule> rules;

  MuteRules(@ConfigProperty(name = "pinwatch.mute-rules") Optional<List<String>> rules) {
    this.rules =
        rules.orElse(List.of()).stream()
            .filter(rule -> !rule.isBlank())
            .map(rule -> parse(rule.strip()))
            .toList();
  }

  boolean mutes(JobStatus status, Cause cause) {
    return Stream.concat(
            Stream.of(status.getDetails().getMuted().split(",", -1)),
            rules.stream().filter(rule -> rule.applies().test(status)).map(Rule::subject))
        .anyMatch(List.of(ALL, cause.id(), cause.kind().id())::contains);
  }

  private static Rule parse(String rule) {
    String[] words = BEFORE_CONDITION.split(rule, -1);
    String subject = words[0];
    if (!subject.equals(ALL)
        && Stream.<Named>concat(Stream.of(Cause.values()), Stream.of(Kind.values()))
            .noneMatch(known -> known.id().equals(subject))) {
      throw refusal(rule, "must start with a cause, a kind or \"all\"");
    }
    return new Rule(
        subject,
        Stream.of(words)
            .skip(1)
            .map(word -> condition(rule, word))
            .reduce(_ -> true, Predicate::and));
  }

  private static Predicate<JobStatus> condition(String rule, String text) {
    String[] pair = text.split("=", 2);
    Field field =
        Named.find(Field.class, pair[0])
            .orElseThrow(
                () ->
                    refusal(
                        rule, "may only ask for program, user, namespace, account and cluster"));
    if (pair[1].isEmpty()) {
      throw refusal(rule, "gives no value for " + pair[0]);
    }
    return status -> field.value.apply(status).equals(pair[1]);
  }

  private static ConfigurationException refusal(String rule, String reason) {
    return new ConfigurationException(
        "PINWATCH_MUTE_RULES: \"%s\" %s, as in \"low-activity program=g16\""
            .formatted(rule, reason));
  }
}

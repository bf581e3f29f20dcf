package io.pinwatch.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pinwatch.run.Cause;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobStatus;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MuteRulesTest {
  private static final JobStatus JOB =
      JobStatus.newBuilder()
          .setProgram("Web Content")
          .setCluster("north")
          .setJob(JobIdentity.newBuilder().setUser("ada").setNamespace("ci"))
          .setDetails(JobDetails.newBuilder().setAccount("physics"))
          .build();

  @ParameterizedTest
  @CsvSource({
    "quota, true",
    "throttling user=ada, true",
    "all namespace=ci, true",
    "'  quota  program=Web Content account=physics cluster=north ', true",
    "quota program=Web, false",
    "quota user=ada namespace=prod, false",
    "imbalance user=ada, false",
    "' ', false"
  })
  void aRuleMutesWhereAllItsConditionsHold(String rule, boolean muted) {
    assertThat(rules(rule).mutes(JOB, Cause.QUOTA)).isEqualTo(muted);
  }

  @ParameterizedTest
  @CsvSource({
    "all, true",
    "'ranks,quota', true",
    "throttling, true",
    "'ranks,quot', false",
    "'', false"
  })
  void aJobMutesWhatItNames(String variable, boolean muted) {
    JobStatus job = JOB.toBuilder().setDetails(JobDetails.newBuilder().setMuted(variable)).build();

    assertThat(rules().mutes(job, Cause.QUOTA)).isEqualTo(muted);
  }

  @ParameterizedTest
  @CsvSource({
    "qouta user=ada, must start with a cause",
    "user=ada, must start with a cause",
    "quota ada, must start with a cause",
    "quota owner=ada, may only ask for program",
    "quota user=, gives no value for user"
  })
  void aRuleThatCannotBeMeantIsRefused(String rule, String reason) {
    assertThatThrownBy(() -> rules(rule))
        .hasMessageContainingAll("PINWATCH_MUTE_RULES", rule, reason);
  }

  private static MuteRules rules(String... rules) {
    return new MuteRules(Optional.of(List.of(rules)));
  }
}

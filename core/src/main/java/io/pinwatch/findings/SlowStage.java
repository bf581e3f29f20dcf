package io.pinwatch.findings;

import io.pinwatch.advice.SizeAdvice;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.ThreadCounter;
import java.util.Optional;

/**
 * Fires when one process never rests, other workers sleep on pipes for most of their time, and half
 * of the granted cores idle. Outside a batch job that is only information.
 */
final class SlowStage implements NodeRule {
  private static final double NEVER_RESTS = 0.85;

  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    ThreadUsage usage = groups.usage();
    if (!usage.has(ThreadCounter.SLEEP_PIPE)) {
      return Optional.empty();
    }
    int slow = ThreadUsage.highest(groups.workers(), worker -> usage.cpu[worker]);
    ProcessInfo stage = groups.activity().processOf(slow);
    double span = groups.activity().span();
    int[] waiting =
        ThreadUsage.filter(
            groups.threads(),
            thread ->
                usage.process[thread] != usage.process[slow]
                    && groups.activity().processOf(thread).parentPid() == stage.parentPid()
                    && usage.cpu[thread] > 0
                    && usage.of(ThreadCounter.SLEEP_PIPE)[thread] >= span / 2);
    if (usage.cpu[slow] < NEVER_RESTS * span || waiting.length == 0) {
      return Optional.empty();
    }
    int cores = Math.max(2, groups.grantedCores());
    return IdleCores.draft(Cause.PIPELINE, groups)
        .flatMap(
            draft ->
                draft
                    .evidence("waiting_threads", waiting.length)
                    .saying(
                        "The other stages of a pipeline wait for "
                            + stage.label()
                            + ", which is busy all the time.",
                        "Give that stage more threads, if it can use them: "
                            + new SizeAdvice(groups, slow).threads(cores)
                            + ". Or ask for fewer cores."));
  }
}

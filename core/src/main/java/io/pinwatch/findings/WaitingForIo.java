package io.pinwatch.findings;

import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.measure.ThreadUsage;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.run.ThreadCounter;
import java.util.Optional;

/**
 * Fires when the workers sleep on a disk or file system for half of their lives, and half of the
 * granted cores idle. Outside a batch job that is only information.
 */
final class WaitingForIo implements NodeRule {
  @Override
  public Optional<Finding> judge(ThreadGroups groups, Thresholds limits) {
    ThreadUsage usage = groups.usage();
    double onDisk =
        usage.sumOfKnown(ThreadCounter.SLEEP_DISK, groups.workers())
            / ThreadUsage.sum(usage.life, groups.workers());
    if (!(onDisk >= 1 - limits.activity())) {
      return Optional.empty();
    }
    return IdleCores.draft(Cause.IO, groups)
        .flatMap(
            draft ->
                draft
                    .evidence("io_ratio", onDisk)
                    .saying(
                        "The workers of "
                            + groups.activity().processOf(groups.mainWorker()).label()
                            + " wait for a disk or file system for "
                            + Phrases.percent(onDisk)
                            + " of their time.",
                        "Read and write in larger blocks, sync less often, or keep the files on the node's own disk. `strace -f -c -w -p PID` shows the slow calls. Until then, fewer cores do the same work."));
  }
}

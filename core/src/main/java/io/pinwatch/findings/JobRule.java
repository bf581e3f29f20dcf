package io.pinwatch.findings;

import io.pinwatch.run.Finding;
import io.pinwatch.wire.ActivitySums;
import java.util.List;
import java.util.Optional;

/** A rule that needs the whole job, and so sees only sums: the job's, and each node's. */
interface JobRule {
  Optional<Finding> judge(ActivitySums job, List<ActivitySums> nodes, Thresholds limits);
}

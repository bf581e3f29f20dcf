package io.pinwatch.findings;

import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Finding;
import java.util.Optional;

/** A rule that one node's threads can decide. */
interface NodeRule {
  Optional<Finding> judge(ThreadGroups groups, Thresholds limits);
}

package io.pinwatch.analysis.stages;

import io.pinwatch.live.node.NodeHealth;

/**
 * A node as the node stage last saw it.
 *
 * @param troubledAt when its rules last found something in a job, in epoch milliseconds; else 0
 */
public record KnownNode(NodeHealth health, long troubledAt) {
  public String cluster() {
    return health.newest().getCluster();
  }

  public String name() {
    return health.newest().getNode();
  }
}

package io.pinwatch.history;

/**
 * A node that the other nodes of uneven jobs have waited for more often than chance explains.
 *
 * @param unevenJobs the jobs on it whose ranks were uneven across nodes
 * @param busiestIn those of them in which it was the busiest node
 * @param expected how many that would be if all nodes were alike
 */
public record SlowNode(String name, long unevenJobs, long busiestIn, double expected) {}

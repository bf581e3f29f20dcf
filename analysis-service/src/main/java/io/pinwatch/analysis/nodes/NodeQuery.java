package io.pinwatch.analysis.nodes;

/**
 * One page of nodes. A page starts after a node, so that no replica sends more than one page.
 *
 * @param search part of a node's name, in any case; empty for all
 * @param afterName with its cluster, the last node of the page before; empty for the first page
 */
public record NodeQuery(
    String search, boolean troubledOnly, String afterName, String afterCluster, int limit) {}

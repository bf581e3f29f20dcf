package io.pinwatch.analysis.stages;

/** The run that a job's stay on a node belongs to. */
public record RunOfStay(String jobOnNode, String runId) {}

package io.pinwatch.alert;

import io.pinwatch.run.Finding;

/** A CDI event: a running job has a new finding, or one whose severity has risen. */
public record FindingOpened(String jobId, Finding finding) {}

package io.pinwatch.run;

/** The part of a thread's CPU time that it spent on one PU. */
public record PuShare(int pu, double share) {}

package io.pinwatch.live.node;

import io.pinwatch.frame.ThreadRows;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;

/**
 * One job's part of a frame.
 *
 * @param frame without its jobs
 * @param busy the node since the frame that came before this one
 */
record Sample(Frame frame, JobSample job, ThreadRows threads, NodeBusy busy) {
  long uptime() {
    return frame.getUptime();
  }

  /** The job is new since the node's frame before, so it is known from its start. */
  boolean isYoung() {
    return busy.from >= 0 && job.getSince() >= busy.from - Window.JITTER;
  }
}

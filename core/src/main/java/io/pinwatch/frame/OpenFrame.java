package io.pinwatch.frame;

import io.pinwatch.wire.Frame;
import java.util.List;

/** A frame, and the threads of each of its jobs as rows. */
public record OpenFrame(Frame frame, List<ThreadRows> threads) {
  public static OpenFrame of(Frame frame) {
    return new OpenFrame(
        frame,
        frame.getJobsList().stream().map(job -> ThreadRows.decode(job.getThreads())).toList());
  }
}

package io.pinwatch.frame;

import io.pinwatch.wire.Frame;
import java.util.List;

/** A frame, and the threads of each of its jobs as rows. */
public record DecodedFrame(Frame frame, List<ThreadRows> threads) {
  public static DecodedFrame of(Frame frame) {
    return new DecodedFrame(
        frame,
        frame.getJobsList().stream().map(job -> ThreadRows.decode(job.getThreads())).toList());
  }
}

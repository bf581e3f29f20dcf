package io.pinwatch.report.html;

import io.pinwatch.run.Job;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * The page of one run, or of several side by side.
 *
 * @param served whether a service serves it; otherwise it is one self-contained file
 */
public record RunPage(List<Run> runs, boolean served) {
  /** Writes a self-contained file in UTF-8, and leaves the stream open. */
  public static void write(List<Run> runs, OutputStream out) throws IOException {
    out.write(new RunPage(runs, false).bytes());
  }

  public byte[] bytes() {
    return Templates.render("runs.jte", this);
  }

  public String title() {
    return runs.size() == 1 ? runs.getFirst().name() : runs.size() + " runs";
  }

  /** Whether the page goes on updating itself. */
  public boolean live() {
    return served
        && runs.stream().anyMatch(run -> run.job() != null && run.job().state() != Job.State.ENDED);
  }
}

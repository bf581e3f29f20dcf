package io.pinwatch.report.read;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.report.ReportException;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.report.read.input.Input;
import io.pinwatch.report.read.input.ReadBudget;
import io.pinwatch.run.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.FilenameUtils;

/**
 * One request's body, from which the server reads the runs that {@link Reports} reads here. A file
 * travels as it is, so that it has the same job ids however it is uploaded. These travel as their
 * runs' JSON: a directory, files that form one run, a file with arguments or paths to leave out, a
 * file beyond the limit, and one that is judged by the sender's own thresholds.
 */
public final class Upload {
  private final String name;
  private final byte[] body;

  private Upload(Path path, byte[] body) {
    if (body.length > ReadBudget.MAX_BYTES) {
      throw ReportException.beyondLimit(
          path.toString(),
          "is beyond an upload's limit of " + (ReadBudget.MAX_BYTES >> 20) + " MiB");
    }
    this.name = FilenameUtils.getName(path.toAbsolutePath().normalize().toString());
    this.body = body;
  }

  /** Reads every path, and throws {@link ReportException} if one is bad. */
  public static List<Upload> of(List<Path> paths, Thresholds thresholds) {
    var pipes = new HashMap<Path, Input>();
    // The paths are read together and then apart, but a pipe gives its content only once.
    Function<Path, Input> open =
        path -> {
          Input input =
              Input.isFile(path) ? Input.of(path) : pipes.computeIfAbsent(path, Input::of);
          return new Input(input.name, input.bytes(), ReadBudget.ofFile());
        };
    List<Run> together = Reports.read(paths, open, thresholds);
    var uploads = new ArrayList<Upload>();
    int runsApart = 0;
    for (Path path : paths) {
      List<Run> runs = paths.size() == 1 ? together : Reports.read(List.of(path), open, thresholds);
      runsApart += runs.size();
      List<Run> sent = withoutArguments(runs);
      boolean asItIs =
          sent.equals(runs)
              && thresholds.equals(Thresholds.DEFAULTS)
              && Input.isFile(path)
              && path.toFile().length() <= ReadBudget.MAX_BYTES;
      uploads.add(new Upload(path, asItIs ? Input.of(path).bytes() : RunJson.bytes(sent)));
    }
    return runsApart == together.size()
        ? uploads
        : List.of(new Upload(paths.getFirst(), RunJson.bytes(withoutArguments(together))));
  }

  private static List<Run> withoutArguments(List<Run> runs) {
    return runs.stream().map(Run::withoutArguments).toList();
  }

  public String name() {
    return name;
  }

  public byte[] body() {
    return body;
  }
}

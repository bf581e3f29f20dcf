package io.pinwatch.report;

import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads reports into measured and diagnosed runs. Bad input throws {@link ReportException}. */
public final class Reports {
  /** The largest upload. */
  public static final int MAX_BYTES = 64 << 20;

  private Reports() {}

  /** Reads one file's content; the name is for messages. */
  public static List<Run> read(String name, byte[] content) {
    return RunJson.read(name, content);
  }

  public static List<Run> read(List<Path> paths) {
    var runs = new ArrayList<Run>();
    for (Path path : paths) {
      try {
        runs.addAll(read(path.toString(), Files.readAllBytes(path)));
      } catch (IOException e) {
        throw new ReportException(path.toString(), "cannot be read");
      }
    }
    return runs;
  }
}

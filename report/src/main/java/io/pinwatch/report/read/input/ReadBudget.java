package io.pinwatch.report.read.input;

import io.pinwatch.report.ReportException;
import java.util.Locale;

/**
 * How much more a file, or all the files in an archive, may hold. A few bytes can become a large
 * object, so the content is counted before anything is built from it.
 */
public final class ReadBudget {
  /** The largest upload, and the most that an archive may unpack to. */
  public static final int MAX_BYTES = 64 << 20;

  /** In an upload or a MAQAO report. */
  public static final int MAX_RUNS = 1000;

  private static final int LONGEST_LINE = 1 << 20;

  private final String subject;
  private final int mostRows;
  private final int mostParts;
  private final int mostNodes;
  private long rows;
  private long parts;
  private long nodes;

  private ReadBudget(String subject, int mostRows, int mostParts, int mostNodes) {
    this.subject = subject;
    this.mostRows = mostRows;
    this.mostParts = mostParts;
    this.mostNodes = mostNodes;
  }

  /** What the services can read in the heap that their manifests give them. */
  public static ReadBudget ofUpload() {
    return new ReadBudget("an upload", 250_000, 4_000_000, 20_000);
  }

  /** For a file on the user's own machine. */
  public static ReadBudget ofFile() {
    return new ReadBudget("a file", 2_000_000, 32_000_000, 200_000);
  }

  public static void checkRuns(String file, int count) {
    if (count > MAX_RUNS) {
      throw ReportException.beyondLimit(file, "a report may hold at most " + MAX_RUNS + " runs");
    }
  }

  /** Called for the rows that are built. */
  public void takeRows(String file, long count) {
    rows += count;
    checkRows(file, rows);
  }

  /** Measuring a node takes many times the memory of a row. */
  public void takeNodes(String file, long count) {
    nodes += count;
    if (nodes > mostNodes) {
      throw beyond(file, mostNodes, "nodes");
    }
  }

  public void admit(Input input) {
    boolean json = input.isJson();
    long[] counts = new long[256];
    for (byte character : input.bytes()) {
      counts[character & 0xff]++;
    }
    parts += (json ? "{," : "\t;|,:<\n\r").chars().mapToLong(mark -> counts[mark]).sum();
    if (input.isHtml()) {
      checkRows(input.name, rows + rowTags(input.bytes()));
    } else if (!json) {
      checkRows(input.name, rows + Math.max(counts['\n'], counts['\r']));
      checkLines(input);
    }
    if (parts > mostParts) {
      throw beyond(input.name, mostParts, "cells, tags and values");
    }
  }

  private void checkRows(String file, long count) {
    if (count > mostRows) {
      throw beyond(file, mostRows, "rows, or processes, threads and regions");
    }
  }

  private static long rowTags(byte[] html) {
    long tags = 0;
    for (int at = 2; at < html.length; at++) {
      if (html[at] == 'r' && html[at - 1] == 't' && html[at - 2] == '<') {
        tags++;
      }
    }
    return tags;
  }

  private static void checkLines(Input text) {
    int length = 0;
    for (byte character : text.bytes()) {
      length = character == '\n' || character == '\r' ? 0 : length + 1;
      if (length > LONGEST_LINE) {
        throw ReportException.beyondLimit(text.name, "a line of a table may have at most 1 MiB");
      }
    }
  }

  private ReportException beyond(String file, int most, String what) {
    return ReportException.beyondLimit(
        file, String.format(Locale.ROOT, "%s may hold at most %,d %s", subject, most, what));
  }
}

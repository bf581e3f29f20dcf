package io.pinwatch.bench.features;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** A generated Software Topology table, of ranks with 100 threads, up to ten on a node. */
record GeneratedMaqaoTable(List<List<String>> rows) {
  private static final int THREADS_OF_RANK = 100;
  private static final int THREADS_OF_NODE = 1000;
  private static final List<String> HEADER =
      List.of(
          "ID",
          "Observed Processes",
          "Observed Threads",
          "Time(s)",
          "Elapsed Time (s)",
          "Active Time (%)",
          "Start (after process) (s)",
          "End (before process) (s)",
          "Maximum Time on the Same CPU (s)");

  static GeneratedMaqaoTable of(int threads) {
    var random = new SplittableRandom(1);
    var rows = new ArrayList<>(List.of(HEADER));
    for (int thread = 0; thread < threads; thread++) {
      int tid = 1000 + thread % THREADS_OF_NODE;
      if (thread % THREADS_OF_NODE == 0) {
        int count = Math.min(THREADS_OF_NODE, threads - thread);
        rows.add(List.of("Node n" + thread, "" + count / THREADS_OF_RANK, "" + count, "9.00"));
      }
      if (thread % THREADS_OF_RANK == 0) {
        rows.add(List.of("Process " + tid, "", "" + THREADS_OF_RANK, "9.00"));
      }
      double cpu = random.nextDouble(8, 9);
      String cells = "Thread %d;;;%.2f;10.00;%.2f;0.00;0.00;9.50".formatted(tid, cpu, 10 * cpu);
      rows.add(List.of(cells.split(";", -1)));
    }
    return new GeneratedMaqaoTable(rows);
  }

  /** As copied from a browser. */
  String text() {
    return rows.stream()
        .map(row -> "○" + String.join("\t", row) + "\n")
        .collect(Collectors.joining());
  }

  /** With as much markup for each cell as MAQAO 2026 writes. */
  String page() {
    var page = new StringBuilder("<!DOCTYPE html><html><body><table class=\"_tree_table\">\n");
    for (int row = 0; row < rows.size(); row++) {
      page.append(
          "<tr class=\"_tree_hidden _tr_1_1_1\" id=\"_tr_1_1_1_%d\" style=\"cursor:pointer;\">"
              .formatted(row));
      for (int column = 0; column < rows.get(row).size(); column++) {
        page.append(
            """
            <td id="_tr_1_1_1_%1$d-%2$d" data-_i="%1$d" data-_j="%2$d" \
            data-_p="0_host01_100000_%1$d" class=" _centered" >%3$s%4$s</td>\
            """
                .formatted(
                    row,
                    column,
                    column == 0
                        ? "<span style=\"margin-right:10px;margin-left:33px;\" >&#x25CB;</span>"
                        : "",
                    rows.get(row).get(column)));
      }
      page.append("</tr>\n");
    }
    return page.append("</table></body></html>").toString();
  }
}

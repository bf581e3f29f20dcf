package io.pinwatch.report.read.maqao;

import io.pinwatch.report.Formats;
import io.pinwatch.report.read.maqao.ThreadDraft.Value;

/** {@code lprof_CPUs.csv}: each thread's samples on each PU. */
final class SampleTable {
  private SampleTable() {}

  static RunDraft read(MaqaoTable table) {
    int host = table.column("node");
    int pid = table.column("pid");
    int tid = table.column("tid");
    int puPlusOne = table.column("coreid");
    int count = table.column("samplecount");
    var run = new RunDraft(RunDraft.Source.SAMPLES, table);
    double unplaced = 0;
    for (Row row : table.rows) {
      table.requireWhole(row);
      NodeDraft node = run.node(row.cell(host));
      ThreadDraft thread = node.thread(table.whole(row, pid), table.whole(row, tid));
      int pu = table.pu(row, table.whole(row, puPlusOne) - 1);
      if (pu < 0) {
        unplaced += table.required(row, count);
      } else {
        node.pu(pu, null);
        thread.ranOn(pu, table.required(row, count));
      }
    }
    for (NodeDraft node : run.nodes()) {
      double total = node.threads().stream().mapToDouble(ThreadDraft::timeOnPus).sum();
      node.threads().forEach(thread -> thread.set(Value.SHARE, thread.timeOnPus() / total));
    }
    if (unplaced > 0) {
      run.notes.add(
          Formats.number(unplaced)
              + " of the report's samples name no PU, and are not in the map.");
    }
    return run;
  }
}

package io.pinwatch.report.read.maqao;

import io.pinwatch.report.read.maqao.ThreadDraft.Value;
import org.jspecify.annotations.Nullable;

/** Software Topology: nodes, their processes, and each thread's times. */
final class TopologyTable {
  private final MaqaoTable table;
  private final RunDraft run;
  private final int id;
  private final int threadCount;
  private final int time;
  private final int elapsed;
  private final int active;
  private final int start;
  private final int end;
  private final int samePu;

  private @Nullable NodeDraft node;
  private @Nullable Integer pid;
  private @Nullable Parent nodeRow;
  private @Nullable Parent processRow;
  private int threadsRead;

  /** A node's or a process's row, and how many threads had been read before it. */
  private record Parent(Row row, int threadsBefore) {}

  private TopologyTable(MaqaoTable table) {
    this.table = table;
    run = new RunDraft(RunDraft.Source.TOPOLOGY, table);
    id = table.column("id");
    threadCount = table.column("observedthreads", "threads");
    time = table.column("times");
    elapsed = table.column("elapsedtimes");
    active = table.column("activetime%");
    start = table.column("startafterprocesss");
    end = table.column("endbeforeprocesss");
    samePu = table.column("maximumtimeonthesamecpus");
    table.column("observedprocesses", "processes"); // The rows themselves tell that.
    run.notes.addAll(table.noteUnread());
  }

  static RunDraft read(MaqaoTable table) {
    var reader = new TopologyTable(table);
    table.rows.forEach(reader::take);
    reader.close(reader.processRow);
    reader.close(reader.nodeRow);
    return reader.run;
  }

  private void take(Row row) {
    switch (Label.parse(row.cell(id))) {
      case Label.OfThread label -> thread(row, label);
      case Label.OfProcess label -> {
        close(processRow);
        nodeAbove(row).process(label.pid(), label.rank());
        pid = label.pid();
        processRow = new Parent(row, threadsRead);
      }
      case Label.OfNode label -> {
        close(processRow);
        close(nodeRow);
        node = run.node(label.name());
        pid = null;
        processRow = null;
        nodeRow = new Parent(row, threadsRead);
      }
      default ->
          throw table.refusal(
              row, MaqaoTable.quoted(row.cell(id)) + " is no node, process or thread");
    }
  }

  private NodeDraft nodeAbove(Row row) {
    if (node == null) {
      throw table.refusal(row, "there is no 'Node' row above this row");
    }
    return node;
  }

  private void thread(Row row, Label.OfThread label) {
    if (pid == null) {
      throw table.refusal(row, "there is no process row above this thread");
    }
    table.requireWhole(row);
    ThreadDraft thread = nodeAbove(row).thread(pid, label);
    if (thread.get(Value.CPU) != null) {
      throw table.refusal(row, "thread " + label.tid() + " is listed twice");
    }
    thread.set(Value.CPU, table.required(row, time));
    thread.set(Value.ELAPSED, table.number(row, elapsed));
    thread.set(Value.ACTIVE_RATIO, Numbers.ratio(table.number(row, active)));
    thread.set(Value.START, Math.max(0, table.signed(row, start)));
    thread.set(Value.END, Math.max(0, table.signed(row, end)));
    thread.set(Value.MAX_SAME_PU, table.number(row, samePu));
    threadsRead++;
  }

  /** The counts in the table reveal rows that are missing. */
  private void close(@Nullable Parent parent) {
    if (parent == null) {
      return;
    }
    Row row = parent.row();
    int found = threadsRead - parent.threadsBefore();
    int stated =
        row.cell(threadCount).isEmpty() ? Math.max(1, found) : table.whole(row, threadCount);
    if (found < stated) {
      throw table.refusal(
          row,
          MaqaoTable.quoted(Label.withoutMarkers(row.cell(id)))
              + " has "
              + found
              + " of its "
              + stated
              + " threads: "
              + MaqaoTable.INCOMPLETE);
    }
  }
}

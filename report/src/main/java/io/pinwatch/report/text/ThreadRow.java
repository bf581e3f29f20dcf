package io.pinwatch.report.text;

import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.ThreadRun;
import java.util.ArrayList;
import java.util.List;

/** A thread, with the node and the process that it belongs to. */
record ThreadRow(Node node, ProcessRun process, ThreadRun thread) {
  static List<ThreadRow> of(List<Node> nodes) {
    var members = new ArrayList<ThreadRow>();
    for (Node node : nodes) {
      for (ProcessRun process : node.processes()) {
        for (ThreadRun thread : process.threads()) {
          members.add(new ThreadRow(node, process, thread));
        }
      }
    }
    return members;
  }

  static double busiest(List<ThreadRow> members) {
    double most = 0;
    for (ThreadRow member : members) {
      most = Math.max(most, member.work());
    }
    return most;
  }

  /** One thread's id, or the count of several. */
  static String label(List<ThreadRow> members) {
    return members.size() == 1
        ? Integer.toString(members.getFirst().thread.tid())
        : members.size() + " threads";
  }

  /** CPU time, or what a report gives in its place. */
  double work() {
    Double work = thread.cpuSeconds() != null ? thread.cpuSeconds() : thread.share();
    return work == null ? 0 : work;
  }

  boolean isMain() {
    return process.pid() != null && process.pid() == thread.tid();
  }

  String processLabel() {
    if (process.rank() != null) {
      return "rank " + process.rank();
    }
    return process.pid() == null ? "" : "pid " + process.pid();
  }
}

package io.pinwatch.report.text;

import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.ThreadRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** A thread, with the node and the process that it belongs to. */
record ThreadRow(Node node, ProcessRun process, ThreadRun thread) {
  private static final double HELPER_SHARE = 0.05;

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

  /**
   * Those that asked for a PU less than a twentieth as long as the busiest, such as a launcher's. A
   * rank's main thread or a team's member is never one, since its idleness matters.
   */
  static Predicate<ThreadRow> helpersAmong(List<ThreadRow> members) {
    double least = HELPER_SHARE * members.stream().mapToDouble(ThreadRow::demand).max().orElse(0);
    return row ->
        row.demand() < least
            && row.thread.ompThread() == null
            && !(row.isMain() && row.process.rank() != null);
  }

  /** Useful time where it is known, since threads that spin all have the same CPU time. */
  double usefulWork() {
    return Objects.requireNonNullElse(thread.usefulSeconds(), work());
  }

  private double demand() {
    return work() + Objects.requireNonNullElse(thread.waitSeconds(), 0.0);
  }

  @SuppressWarnings("ReferenceEquality") // Equality would compare all their threads.
  boolean sameProcess(ThreadRow other) {
    return process == other.process;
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

package io.pinwatch.advice;

import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Allocation;
import io.pinwatch.measure.Application;
import io.pinwatch.measure.Launcher;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Phrases;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.Quota;

/** How many threads and processes to run on one node, in the words of the worker's program. */
public final class SizeAdvice {
  private static final int FURTHEST_ANCESTOR = 8;

  private final Activity activity;
  private final Allocation allocation;
  private final ProcessInfo process;
  private final SchedulerOptions scheduler;
  private final ProcessLayout layout;

  public SizeAdvice(ThreadGroups groups, int worker) {
    this.activity = groups.activity();
    this.allocation = activity.allocation();
    this.process = activity.processOf(worker);
    this.scheduler = SchedulerOptions.of(activity.traits().getScheduler());
    this.layout = ProcessLayout.around(groups, worker);
  }

  public String threads(int count) {
    return new ThreadSettings(process).poolSize(count);
  }

  /** For a job whose threads would keep so many PUs busy. */
  public String shrink(double demand) {
    int capacity = allocation.capacity();
    int processes = layout.processes();
    if (processes <= capacity) {
      int each = capacity / processes;
      return "Run "
          + Phrases.count(each, "thread")
          + (processes > 1 ? " in each of the " + processes + " processes: " : ": ")
          + threads(each)
          + "."
          + askForMore(demand);
    }
    String ranks =
        layout.ranks() > capacity
            ? LauncherOptions.of(process.launcher()).ranksPerNode(capacity, layout.nodes())
            : "";
    return "Run at most "
        + Phrases.count(capacity, "process")
        + " at a time on this node"
        + (ranks.isEmpty() ? fewerProcesses(capacity) : ": " + ranks)
        + (layout.threads() > 1 ? ", each with " + threads(1) : "")
        + "."
        + askForMore(demand);
  }

  private String fewerProcesses(int count) {
    ProcessInfo ancestor = activity.parentOf(process);
    for (int i = 0; ancestor != null && i < FURTHEST_ANCESTOR; i++) {
      String setting = Application.of(ancestor).processes;
      if (!setting.isEmpty()) {
        return ": " + Template.fill(setting, count);
      }
      ancestor = activity.parentOf(ancestor);
    }
    return ", by starting fewer of them at once";
  }

  /** No more than this node has. */
  private String askForMore(double demand) {
    int ranks = process.launcher() == Launcher.NONE ? 1 : layout.ranks();
    Topology machine = allocation.topology();
    int cores =
        Math.min(
            Math.ceilDiv((int) Math.ceil(demand - 0.1), ranks),
            machine.cores(machine.online()) / ranks);
    if (scheduler.size.isEmpty()
        || cores * ranks <= allocation.cores()
        || !allocation.isReserved()) {
      return "";
    }
    var request =
        new SchedulerOptions.Request(
            layout.nodes(), ranks * layout.nodes(), cores, allocation.cpusPerCore());
    return " Or ask for more: " + request.in(scheduler.size) + ".";
  }

  public String fitQuota(Quota quota, double demand) {
    int wanted = (int) Math.max(Math.ceil(demand - 0.1), Math.floor(quota.getLimitPus()) + 1);
    int fitting = (int) (quota.getLimitPus() / layout.processes());
    return "Raise the limit"
        + (quota.getOnAncestor() ? " of the parent cgroup" : "")
        + " to "
        + Phrases.count(wanted, "PU")
        + ": "
        + scheduler.limit(wanted)
        + "."
        + (fitting < 1 || fitting >= layout.threads()
            ? ""
            : " Or size the threads to the limit, which ends the stops but adds no CPU time: "
                + threads(fitting)
                + ".");
  }
}

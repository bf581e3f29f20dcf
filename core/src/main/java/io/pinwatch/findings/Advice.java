package io.pinwatch.findings;

import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Allocation;
import io.pinwatch.measure.Launcher;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Phrases;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Quota;
import io.pinwatch.wire.Scheduler;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;

/**
 * What to type on one node, in the words of the launcher that started the process at fault. Only
 * numbers are filled in, so no user's text ever becomes part of a command.
 */
final class Advice {
  private final Activity activity;
  private final Allocation allocation;
  private final Scheduler scheduler;
  private final Launcher launcher;
  private final LauncherOptions options;
  private final ThreadSettings settings;
  private final ProcessLayout layout;

  static Advice to(ThreadGroups groups) {
    return to(groups, Objects.requireNonNull(groups.mainTeam()).members()[0]);
  }

  static Advice to(ThreadGroups groups, int worker) {
    return new Advice(groups, worker);
  }

  private Advice(ThreadGroups groups, int worker) {
    this.activity = groups.activity();
    this.allocation = activity.allocation();
    this.scheduler = activity.traits().getScheduler();
    this.launcher = activity.processOf(worker).launcher();
    this.options =
        new LauncherOptions(
            launcher, Math.max(1, allocation.capacity() / Math.max(1, allocation.cores())));
    this.settings = new ThreadSettings(activity.processOf(worker));
    this.layout = ProcessLayout.around(groups, worker);
  }

  /** A sentence on where a narrow mask comes from, if that can be told. */
  String whyNarrow() {
    boolean launched = options.unbindRanks() != null;
    if (settings.stackingVariable() != null) {
      return launched ? "" : " " + settings.stackingVariable() + " confines them.";
    } else if (settings.binds()) {
      return launched
          ? ""
          : " With OpenMP binding on, the main thread is pinned, and other threads and children inherit its mask.";
    }
    return switch (launcher) {
      case OPEN_MPI ->
          " Unless told otherwise, Open MPI binds each rank to a single core when there are two ranks or fewer.";
      case SRUN -> " srun gives a task one CPU unless it is told otherwise.";
      default -> "";
    };
  }

  /** Where both a launcher and OpenMP bind, either may be at fault, so both get their remedy. */
  String widen() {
    int cores = coresForEachRank();
    String binding = options.bindRanks(cores);
    String ranks =
        binding == null
            ? ""
            : "Give each rank " + Phrases.count(cores, "core") + ": " + binding + ".";
    String fix;
    if (settings.stackingVariable() != null) {
      fix = ("Give each thread a core: " + settings.bind() + ". " + ranks).strip();
    } else if (binding != null) {
      fix =
          ranks
              + (settings.binds()
                  ? " If it has them already, its threads inherit OpenMP's pin of the main thread: "
                      + ThreadSettings.UNBIND
                      + "."
                  : "");
    } else {
      fix =
          (settings.binds()
                  ? "Start it without OpenMP binding: " + ThreadSettings.UNBIND + ". If"
                  : "Where")
              + " taskset, numactl or the program itself sets the mask, remove that or widen it"
              + (activity.traits().getWholeRun()
                  ? " to " + Phrases.count(cores, "core") + "."
                  : ": `taskset -c " + allocation.pus() + "`.");
    }
    boolean tooMany = cores < layout.rankThreads() && layout.threads() > 1;
    return fix
        + (tooMany
            ? " That is "
                + Phrases.count(cores, "core")
                + " for "
                + layout.rankThreads()
                + " threads, so also set "
                + settings.poolSize(Math.max(1, cores * layout.threads() / layout.rankThreads()))
                + "."
            : "");
  }

  String separate(Collection<ProcessInfo> binders) {
    int cores = coresForEachRank();
    boolean oneLaunch =
        binders.stream().map(ProcessInfo::rank).filter(Objects::nonNull).distinct().count()
            == binders.size();
    String binding = oneLaunch ? options.bindRanks(cores) : null;
    if (binding != null) {
      return "Give each rank its own "
          + (cores == 1 ? "core" : cores + " cores")
          + ": "
          + binding
          + (settings.stackingVariable() == null ? "." : ", with " + settings.bind() + ".");
    }
    return switch (launcher) {
      case OPEN_MPI, MPICH, INTEL_MPI ->
          "Each launch binds from the first core on. Start each with "
              + options.unbindRanks()
              + ".";
      case SRUN ->
          "Give each step CPUs of its own: `srun --exact --cpus-per-task="
              + cores
              + "`, without `--overlap`.";
      default ->
          disjointSets(binders.size())
              + (settings.binds()
                  ? ", or " + ThreadSettings.UNBIND + "."
                  : ", or do not bind them.");
    };
  }

  String shrink(double demand) {
    int capacity = allocation.capacity();
    int processes = layout.processes();
    String fewer;
    if (processes <= capacity) {
      int each = capacity / processes;
      fewer =
          "Run "
              + Phrases.count(each, "thread")
              + (processes > 1 ? " in each of the " + processes + " processes: " : ": ")
              + settings.poolSize(each);
    } else {
      String limit = layout.ranks() > capacity ? options.ranksPerNode(capacity) : null;
      fewer =
          "Run at most "
              + Phrases.count(capacity, "process")
              + " at a time on this node"
              + (limit == null
                  ? ", with a smaller pool, `make -j"
                      + capacity
                      + "` or `xargs -P "
                      + capacity
                      + "`"
                  : ": " + limit)
              + (layout.threads() > 1 ? ", each with " + settings.poolSize(1) : "");
    }
    int wanted = (int) Math.ceil(demand - 0.1);
    return fewer
        + switch (scheduler) {
          case SLURM ->
              ". Or ask for more: `--cpus-per-task="
                  + (launcher == Launcher.NONE ? wanted : Math.ceilDiv(wanted, layout.ranks()))
                  + "`.";
          case PBS -> ". Or ask for more: `-l select=1:ncpus=" + wanted + "`.";
          default -> ".";
        };
  }

  String avoidNeighbour(PuSet pus) {
    PuSet free =
        PuSet.of(
            allocation.pus().without(pus).stream()
                .filter(pu -> activity.load().busy().applyAsDouble(pu) < activity.span() / 4)
                .toArray());
    if (free.size() >= pus.size()) {
      return "Other PUs of the allocation are free. Move there: "
          + Objects.requireNonNullElse(options.unbindRanks(), "`taskset -c " + free + "`")
          + ".";
    }
    return switch (scheduler) {
      case SLURM ->
          "Ask for a node of your own with `--exclusive`, and tell the operator: with `ConstrainCores=yes` in cgroup.conf, jobs stay on their own cores.";
      case PBS -> "Ask for a node of your own with `-l allocation=excl`, and tell the operator.";
      case KUBERNETES ->
          "Reserve the CPUs: set `resources.requests.cpu: \""
              + layout.threads() * layout.processes()
              + "\"`. With equal limits, the kubelet's static CPU policy makes them exclusive.";
      default ->
          "Find the other processes with `ps -eLo psr,pcpu,pid,comm --sort=-pcpu`, and stop them or move them off "
              + Phrases.pus(pus)
              + ".";
    };
  }

  String fitQuota(Quota quota, double demand) {
    int wanted = (int) Math.max(Math.ceil(demand - 0.1), Math.floor(quota.getLimitPus()) + 1);
    String raise =
        " the limit"
            + (quota.getOnAncestor() ? " of the parent cgroup" : "")
            + " to "
            + Phrases.count(wanted, "PU")
            + ": "
            + switch (scheduler) {
              case KUBERNETES -> "`resources.limits.cpu: \"" + wanted + "\"`.";
              case DOCKER -> "`docker run --cpus=" + wanted + "`.";
              default ->
                  "`CPUQuota="
                      + wanted * 100
                      + "%` in systemd, or `"
                      + wanted * 100_000
                      + "` per period of 100000 in cpu.max or cpu.cfs_quota_us.";
            };
    int fitting = (int) (quota.getLimitPus() / layout.processes());
    return fitting < 1 || fitting >= layout.threads()
        ? "Raise" + raise
        : "Size the threads to the limit: " + settings.poolSize(fitting) + ". Or raise" + raise;
  }

  String pin() {
    String binding = options.bindRanks(coresForEachRank());
    if (binding != null) {
      return "Bind the ranks: "
          + binding
          + (layout.threads() > 1 ? ", and their threads: " + settings.bind() + "." : ".");
    }
    return apartFirst()
        + "Bind each thread to a core: "
        + settings.bind()
        + (activity.traits().getOpenmp()
            ? "."
            : " for OpenMP, else `pthread_setaffinity_np` in each thread.")
        + (scheduler == Scheduler.KUBERNETES
            ? " Do that only in a pod with exclusive CPUs: whole, equal requests and limits under the static CPU policy."
            : "");
  }

  String bindOnce() {
    return "Bind each thread once, at its start. `strace -f -e trace=sched_setaffinity` shows whether the program rebinds itself; if not, look for a daemon such as numad.";
  }

  String spreadOverCores() {
    String binding =
        launcher == Launcher.SRUN
            ? "`srun --hint=nomultithread` in place of any `--cpu-bind`"
            : options.bindRanks(layout.rankThreads());
    if (binding == null) {
      return apartFirst()
          + "Run one thread on each core: "
          + settings.bind()
          + (scheduler == Scheduler.SLURM ? ", with `sbatch --hint=nomultithread`." : ".");
    }
    return layout.rankThreads() == 1
        ? "Give each rank a core of its own: " + binding + "."
        : "Run one thread on each core: " + settings.bind() + ", with " + binding + ".";
  }

  String evenOutThreads() {
    return activity.traits().getOpenmp()
        ? "Share the work out as it goes: `schedule(dynamic)` on the loop, or `OMP_SCHEDULE=dynamic` if it has `schedule(runtime)`. `pinwatch run --regions` names the region."
        : "Split the work evenly among the threads, or let them take it from a shared queue (in OpenMP, `schedule(dynamic)`).";
  }

  String placeMemory(PuSet nodes) {
    return nodes.size() == 1
        ? "Keep the memory where the threads run: `numactl --cpunodebind="
            + nodes
            + " --membind="
            + nodes
            + "`."
        : "A page lands on the node that first writes it. Initialise the data in the bound threads that use it, or spread it: `numactl --interleave="
            + nodes
            + "`.";
  }

  /** A report may list only the PUs in use, so its allocation sets no bound. */
  private int coresForEachRank() {
    return activity.traits().getWholeRun()
        ? layout.rankThreads()
        : Math.clamp(allocation.cores() / layout.ranks(), 1, layout.rankThreads());
  }

  /** Each OpenMP runtime binds from the first core of its mask, so they must not share one. */
  private String apartFirst() {
    return layout.processes() > 1 ? disjointSets(layout.processes()) + " first. " : "";
  }

  private String disjointSets(int count) {
    int[] pus =
        allocation.pus().stream()
            .boxed()
            .sorted(Comparator.comparingInt(allocation.topology()::core))
            .mapToInt(Integer::intValue)
            .toArray();
    int each = Math.max(1, pus.length / Math.max(2, count));
    return "Give the processes disjoint PUs"
        + (pus.length < 2
            ? ""
            : ", such as `taskset -c "
                + PuSet.of(Arrays.copyOf(pus, each))
                + "` and `taskset -c "
                + PuSet.of(Arrays.copyOfRange(pus, each, 2 * each))
                + "`");
  }
}

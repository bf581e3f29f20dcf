package io.pinwatch.advice;

import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Allocation;
import io.pinwatch.measure.Application;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.measure.ThreadGroups;
import io.pinwatch.run.Phrases;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Scheduler;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;

/** How to bind the threads on one node, in the words of what started the worker at fault. */
public final class BindingAdvice {
  private final Activity activity;
  private final Allocation allocation;
  private final Scheduler scheduler;
  private final ProcessInfo process;
  private final LauncherOptions launcher;
  private final ThreadSettings settings;
  private final ProcessLayout layout;

  public BindingAdvice(ThreadGroups groups, int worker) {
    this.activity = groups.activity();
    this.allocation = activity.allocation();
    this.scheduler = activity.traits().getScheduler();
    this.process = activity.processOf(worker);
    this.launcher = LauncherOptions.of(process.launcher());
    this.settings = new ThreadSettings(process);
    this.layout = ProcessLayout.around(groups, worker);
  }

  /** A sentence on where a narrow mask comes from, if that can be told. */
  public String whyNarrow() {
    if (settings.stackingVariable() == null && !settings.binds()) {
      return launcher.narrowByDefault;
    }
    if (!launcher.unbind.isEmpty()) {
      return "";
    }
    return settings.stackingVariable() != null
        ? " " + settings.stackingVariable() + " confines them."
        : " With OpenMP binding on, the main thread is pinned, and other threads and children inherit its mask.";
  }

  /** Where both a launcher and OpenMP bind, either may be at fault, so both get their remedy. */
  public String widen() {
    int cores = coresForEachRank();
    String binding = launcher.bind(cores, allocation);
    String ranks =
        binding.isEmpty()
            ? ""
            : "Give each rank " + Phrases.count(cores, "core") + ": " + binding + ".";
    String fix;
    if (settings.stackingVariable() != null) {
      fix = ("Give each thread a core: " + settings.bind() + ". " + ranks).strip();
    } else if (!binding.isEmpty()) {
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
              + (allocation.allowsEveryPu()
                  ? ": `taskset -c " + allocation.pus() + "`."
                  : " to " + Phrases.count(cores, "core") + ".");
    }
    if (cores >= layout.rankThreads() || layout.threads() == 1) {
      return fix;
    }
    return fix
        + " That is "
        + Phrases.count(cores, "core")
        + " for "
        + layout.rankThreads()
        + " threads, so also set "
        + settings.poolSize(Math.max(1, cores * layout.threads() / layout.rankThreads()))
        + ".";
  }

  public String separate(Collection<ProcessInfo> binders) {
    int cores = coresForEachRank();
    boolean oneLaunch =
        binders.stream().map(ProcessInfo::rank).filter(Objects::nonNull).distinct().count()
            == binders.size();
    String binding = launcher.bind(cores, allocation);
    if (oneLaunch && !binding.isEmpty()) {
      return "Give each rank its own "
          + (cores == 1 ? "core" : cores + " cores")
          + ": "
          + binding
          + (settings.stackingVariable() == null ? "." : ", with " + settings.bind() + ".");
    } else if (Application.of(process) == Application.GROMACS && !oneLaunch) {
      // mdrun pins its threads itself, whatever mask it is started with.
      return "Each mdrun pins from the first core on. Give the second `-pin on -pinoffset "
          + layout.threads() * allocation.pusPerCore()
          + " -pinstride "
          + allocation.pusPerCore()
          + "`, and each further one the next offset.";
    } else if (launcher == LauncherOptions.SRUN) {
      return "Give each step CPUs of its own: `srun --exact --cpus-per-task="
          + cores * allocation.cpusPerCore()
          + "`, without `--overlap`.";
    } else if (!launcher.unbind.isEmpty()) {
      return "Each launch binds from the first core on. Start each with " + launcher.unbind + ".";
    }
    return disjointSets(binders.size())
        + (settings.binds() ? ", or " + ThreadSettings.UNBIND + "." : ", or do not bind them.");
  }

  public String avoidNeighbour(PuSet pus) {
    PuSet free =
        PuSet.of(
            allocation.pus().without(pus).stream()
                .filter(pu -> activity.load().busy().applyAsDouble(pu) < activity.span() / 4)
                .toArray());
    if (allocation.allowsEveryPu() && free.size() >= pus.size()) {
      return "Other PUs of the allocation are free. Move there: "
          + (launcher.unbind.isEmpty() ? "`taskset -c " + free + "`" : launcher.unbind)
          + ".";
    }
    String exclusive = SchedulerOptions.of(scheduler).exclusive;
    return exclusive.isEmpty()
        ? "Find the other processes with `ps -eLo psr,pcpu,pid,comm --sort=-pcpu`, and stop them or move them off "
            + Phrases.pus(pus)
            + "."
        : Template.fill(exclusive, layout.threads() * layout.processes());
  }

  public String stayInside() {
    return "Remove the binding that the job sets itself"
        + (launcher.unbind.isEmpty() || launcher == LauncherOptions.SRUN
            ? ""
            : ", with " + launcher.unbind)
        + ", so that it keeps to the PUs that the scheduler gives it. The operator can enforce that with cpusets.";
  }

  public String pin() {
    String binding = launcher.bind(coresForEachRank(), allocation);
    if (!binding.isEmpty()) {
      return "Bind the ranks: "
          + binding
          + (layout.threads() > 1 ? ", and their threads: " + settings.bind() + "." : ".");
    }
    return apartFirst()
        + "Bind each thread to a core: "
        + settings.bind()
        + (activity.traits().getOpenmp() || process.hasAnyOf("openmp")
            ? "."
            : " for OpenMP, else `pthread_setaffinity_np` in each thread.")
        + (scheduler == Scheduler.KUBERNETES
            ? " Do that only in a pod with exclusive CPUs: whole, equal requests and limits under the static CPU policy."
            : "");
  }

  public String spreadOverCores() {
    String binding =
        launcher == LauncherOptions.SRUN
            ? "`srun --hint=nomultithread` in place of any `--cpu-bind`"
            : launcher.bind(layout.rankThreads(), allocation);
    if (binding.isEmpty()) {
      return apartFirst()
          + "Run one thread on each core: "
          + settings.bind()
          + (scheduler == Scheduler.SLURM ? ", with `sbatch --hint=nomultithread`." : ".");
    }
    return layout.rankThreads() == 1
        ? "Give each rank a core of its own: " + binding + "."
        : "Run one thread on each core: " + settings.bind() + ", with " + binding + ".";
  }

  private int coresForEachRank() {
    return allocation.grant() == Allocation.Grant.UNLISTED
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
        + (pus.length < 2 || !allocation.allowsEveryPu()
            ? ""
            : ", such as `taskset -c "
                + PuSet.of(Arrays.copyOf(pus, each))
                + "` and `taskset -c "
                + PuSet.of(Arrays.copyOfRange(pus, each, 2 * each))
                + "`");
  }
}

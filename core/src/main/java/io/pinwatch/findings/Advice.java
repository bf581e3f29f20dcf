package io.pinwatch.findings;

import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Crew;
import io.pinwatch.measure.Launcher;
import io.pinwatch.measure.Member;
import io.pinwatch.measure.Place;
import io.pinwatch.measure.Usage;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Quota;
import io.pinwatch.wire.Scheduler;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to type on one node, in the words of the launcher that started the process at fault. Only
 * numbers are filled in, so no user's text ever becomes part of a command.
 */
final class Advice {
  private static final String BIND_OPENMP = "`OMP_PLACES=cores OMP_PROC_BIND=spread`";
  private static final List<String> POOL_SIZES = List.of("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS");

  private final Activity activity;
  private final Place place;
  private final Member process;
  private final Scheduler scheduler;

  /** The working processes on this node, and the workers of the one at fault. */
  private final int processes;

  private final int threads;

  static Advice to(Crew crew) {
    return to(crew, Objects.requireNonNull(crew.mainTeam()).members()[0]);
  }

  static Advice to(Crew crew, int worker) {
    return new Advice(crew, worker);
  }

  private Advice(Crew crew, int worker) {
    int[] owners = crew.usage().process;
    this.activity = crew.activity();
    this.place = activity.place();
    this.process = activity.processOf(worker);
    this.scheduler = activity.traits().getScheduler();
    this.processes =
        (int)
            Math.max(
                1, Arrays.stream(crew.workers()).map(other -> owners[other]).distinct().count());
    // A report without times has no workers.
    int[] counted = crew.workers().length > 0 ? crew.workers() : crew.threads();
    this.threads = Usage.filter(counted, other -> owners[other] == owners[worker]).length;
  }

  /** A sentence on where a narrow mask comes from, if that can be told. */
  String whyNarrow() {
    if (stackingVariable() != null) {
      return " " + stackingVariable() + " confines them.";
    }
    return switch (process.launcher()) {
      case OPEN_MPI ->
          " Unless told otherwise, Open MPI binds each rank to a single core when there are two ranks or fewer.";
      case SRUN -> " srun gives a task one CPU unless it is told otherwise.";
      default ->
          bindsOpenMp()
              ? " With OpenMP binding on, the main thread is pinned, and other threads and children inherit its mask."
              : "";
    };
  }

  String widen() {
    // A report may list only the PUs in use, so its allocation sets no bound.
    int cores =
        activity.traits().getReport() ? threads : Math.clamp(place.cores() / processes, 1, threads);
    String fewer =
        cores < threads
            ? " There "
                + (cores == 1 ? "is 1 core" : "are " + cores + " cores")
                + " for its "
                + threads
                + " threads, so also set "
                + poolSize(cores)
                + "."
            : "";
    String variable = stackingVariable();
    if (variable != null) {
      return "Give each thread a core: "
          + (variable.startsWith("OMP_") ? "set " : "`unset " + variable + "` and set ")
          + BIND_OPENMP
          + "."
          + fewer;
    }
    String binding = bindRanks(cores);
    if (binding != null) {
      return "Give each rank " + Words.count(cores, "core") + ": " + binding + "." + fewer;
    }
    String unbind =
        bindsOpenMp()
            ? "Start it without OpenMP binding: `unset OMP_PROC_BIND OMP_PLACES`. If taskset, numactl or the program itself sets the mask"
            : "Where taskset, numactl or the program itself sets the mask";
    return unbind
        + ", remove that or widen it"
        + (activity.traits().getReport()
            ? " to " + Words.count(cores, "core")
            : ": `taskset -c " + place.allocation() + "`")
        + "."
        + fewer;
  }

  String separate(Collection<Member> binders) {
    int cores = Math.clamp(place.cores() / processes, 1, threads);
    boolean oneLaunch =
        binders.stream().allMatch(binder -> binder.rank() != null)
            && binders.stream().map(Member::rank).distinct().count() == binders.size();
    String binding = oneLaunch ? bindRanks(cores) : null;
    if (binding != null) {
      return "Give each rank its own "
          + (cores == 1 ? "core" : cores + " cores")
          + ": "
          + binding
          + (stackingVariable() == null ? "." : ", and `unset " + stackingVariable() + "`.");
    }
    int[] pus =
        place.allocation().stream()
            .boxed()
            .sorted(Comparator.comparingInt(place.topology()::core))
            .mapToInt(Integer::intValue)
            .toArray();
    int each = Math.max(1, pus.length / binders.size());
    String sets =
        pus.length < 2
            ? ""
            : ", such as `taskset -c "
                + PuSet.of(Arrays.copyOf(pus, each))
                + "` and `taskset -c "
                + PuSet.of(Arrays.copyOfRange(pus, each, 2 * each))
                + "`";
    return switch (process.launcher()) {
      case OPEN_MPI, MPICH, INTEL_MPI ->
          "Each launch binds from the first core on. Start each with " + unbindRanks() + ".";
      case SRUN ->
          "Give each step CPUs of its own: `srun --exact --cpus-per-task="
              + cores
              + "`, without `--overlap`.";
      default ->
          "Give the processes disjoint PUs"
              + sets
              + (bindsOpenMp()
                  ? ", or `unset OMP_PROC_BIND OMP_PLACES`."
                  : ", or do not bind them.");
    };
  }

  String shrink(double demand) {
    int capacity = place.capacity();
    String fewer;
    if (processes <= capacity) {
      fewer =
          "Run "
              + Words.count(Math.max(1, Math.floorDiv(capacity, processes)), "thread")
              + (processes > 1 ? " in each of the " + processes + " processes: " : ": ")
              + poolSize(Math.max(1, capacity / processes));
    } else {
      fewer =
          "Run at most "
              + Words.count(capacity, "process")
              + " at a time on this node"
              + limitRanks(capacity)
              + (threads > 1 ? ", each with " + poolSize(1) : "");
    }
    int wanted = (int) Math.ceil(demand - 0.1);
    return fewer
        + switch (scheduler) {
          case SLURM ->
              ". Or ask for more: `--cpus-per-task="
                  + (process.launcher() == Launcher.NONE ? wanted : Math.ceilDiv(wanted, processes))
                  + "`.";
          case PBS -> ". Or ask for more: `-l select=1:ncpus=" + wanted + "`.";
          default -> ".";
        };
  }

  String avoidNeighbour(PuSet pus) {
    PuSet free =
        PuSet.of(
            place.allocation().without(pus).stream()
                .filter(pu -> activity.load().busy().applyAsDouble(pu) < activity.span() / 4)
                .toArray());
    if (free.size() >= pus.size()) {
      String unbind = unbindRanks();
      return "Other PUs of the allocation are free. Move there: "
          + (unbind == null ? "`taskset -c " + free + "`" : unbind)
          + ".";
    }
    return switch (scheduler) {
      case SLURM ->
          "Ask for a node of your own with `--exclusive`, and tell the operator: with `ConstrainCores=yes` in cgroup.conf, jobs stay on their own cores.";
      case PBS -> "Ask for a node of your own with `-l place=excl`, and tell the operator.";
      case KUBERNETES ->
          "Reserve the CPUs: set `resources.requests.cpu: \""
              + threads * processes
              + "\"`. With equal limits, the kubelet's static CPU policy makes them exclusive.";
      default ->
          "Find the other processes with `ps -eLo psr,pcpu,pid,comm --sort=-pcpu`, and stop them or move them off "
              + Words.pus(pus)
              + ".";
    };
  }

  String fitQuota(Quota quota, double demand) {
    int wanted = (int) Math.max(Math.ceil(demand - 0.1), Math.floor(quota.getLimitPus()) + 1);
    String raise =
        "Raise the limit"
            + (quota.getOnAncestor() ? " of the parent cgroup" : "")
            + " to "
            + Words.count(wanted, "PU")
            + ": "
            + switch (scheduler) {
              case KUBERNETES -> "`resources.limits.cpu: \"" + wanted + "\"`";
              case DOCKER -> "`docker run --cpus=" + wanted + "`";
              default ->
                  "`CPUQuota="
                      + wanted * 100
                      + "%` in systemd, or `"
                      + wanted * 100_000
                      + "` per period of 100000 in cpu.max or cpu.cfs_quota_us";
            };
    int fitting = (int) (quota.getLimitPus() / processes);
    return fitting < 1 || fitting >= threads
        ? raise + "."
        : "Size the threads to the limit: "
            + poolSize(fitting)
            + ". Or r"
            + raise.substring(1)
            + ".";
  }

  String pin() {
    String binding =
        bindRanks(
            Math.clamp(
                activity.traits().getReport() ? threads : place.cores() / processes, 1, threads));
    if (binding != null) {
      return "Bind the ranks: "
          + binding
          + (threads > 1 ? ", and their threads: " + BIND_OPENMP + "." : ".");
    }
    return "Bind each thread to a core: "
        + BIND_OPENMP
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
    String binding = bindRanks(1);
    if (threads == 1 && binding != null) {
      return "Give each rank a core of its own: "
          + (process.launcher() == Launcher.SRUN ? "`srun --hint=nomultithread`" : binding)
          + ".";
    }
    // The runtimes' own variables would override or contradict the standard ones.
    String overriding =
        String.join(
            " ",
            Stream.of("GOMP_CPU_AFFINITY", "KMP_AFFINITY")
                .filter(name -> !variable(name).isEmpty())
                .toList());
    return "Run one thread on each core: "
        + (overriding.isEmpty() ? "" : "`unset " + overriding + "` and set ")
        + BIND_OPENMP
        + switch (process.launcher()) {
          case SRUN -> ", with `srun --hint=nomultithread` in place of any `--cpu-bind`.";
          case OPEN_MPI, MPICH, INTEL_MPI -> ", with " + bindRanks(threads) + ".";
          default -> scheduler == Scheduler.SLURM ? ", with `sbatch --hint=nomultithread`." : ".";
        };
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
        : "A page lands on the node that first writes it. Initialise the data in the threads that use it, bound with "
            + BIND_OPENMP
            + ", or spread it: `numactl --interleave="
            + nodes
            + "`.";
  }

  private @Nullable String bindRanks(int cores) {
    return switch (process.launcher()) {
      case OPEN_MPI -> "`mpirun --map-by slot:PE=" + cores + " --bind-to core`";
      case MPICH -> "`mpiexec -bind-to core:" + cores + "`";
      case INTEL_MPI -> "`I_MPI_PIN_DOMAIN=" + cores * pusPerCore() + ":compact`";
      case SRUN -> "`srun --cpus-per-task=" + cores * pusPerCore() + " --cpu-bind=cores`";
      case TORCHRUN, NONE -> null;
    };
  }

  private @Nullable String unbindRanks() {
    return switch (process.launcher()) {
      case OPEN_MPI -> "`mpirun --bind-to none`";
      case MPICH -> "`mpiexec -bind-to none`";
      case INTEL_MPI -> "`I_MPI_PIN=off`";
      case SRUN -> "`srun --cpu-bind=none`";
      case TORCHRUN, NONE -> null;
    };
  }

  private String limitRanks(int ranks) {
    return switch (process.launcher()) {
      case OPEN_MPI -> ": `mpirun --map-by ppr:" + ranks + ":node`";
      case MPICH, INTEL_MPI -> ": `mpiexec -ppn " + ranks + "`";
      case SRUN -> ": `srun --ntasks-per-node=" + ranks + "`";
      case TORCHRUN -> ": `torchrun --nproc-per-node=" + ranks + "`";
      case NONE -> ", as with `make -j" + ranks + "` or `xargs -P " + ranks + "`";
    };
  }

  /** BLAS libraries follow OMP_NUM_THREADS unless a variable of their own overrides it. */
  private String poolSize(int size) {
    var settings = new StringJoiner(" ", "`", "`").add("OMP_NUM_THREADS=" + size);
    POOL_SIZES.stream()
        .filter(process.environment()::containsKey)
        .forEach(variable -> settings.add(variable + "=" + size));
    return settings
        + (process.hasOpenMpVariable()
            ? ""
            : " (for OpenMP and BLAS; else the program's own thread count)");
  }

  private int pusPerCore() {
    return Math.max(1, place.capacity() / Math.max(1, place.cores()));
  }

  private boolean bindsOpenMp() {
    String bind = variable("OMP_PROC_BIND");
    return !bind.equals("false") && !(bind.isEmpty() && variable("OMP_PLACES").isEmpty());
  }

  /**
   * The OpenMP variable that can put threads on the same PUs however wide the process's mask is.
   */
  private @Nullable String stackingVariable() {
    if (!variable("GOMP_CPU_AFFINITY").isEmpty()) {
      return "GOMP_CPU_AFFINITY";
    } else if (variable("KMP_AFFINITY").contains("proclist")) {
      return "KMP_AFFINITY";
    } else if (variable("OMP_PROC_BIND").matches("(master|primary).*")) {
      return "OMP_PROC_BIND";
    }
    return variable("OMP_PLACES").matches(".*\\d.*") ? "OMP_PLACES" : null;
  }

  private String variable(String name) {
    return process.environment().getOrDefault(name, "").strip().toLowerCase(Locale.ROOT);
  }
}

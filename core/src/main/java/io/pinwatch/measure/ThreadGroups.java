package io.pinwatch.measure;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import io.pinwatch.run.ThreadCounter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Sorts threads into workers and helpers, and the workers into teams and ranks. */
public final class ThreadGroups {
  /** A worker asks for at least this part of what the busiest thread does. */
  static final double WORKER_SHARE = 0.1;

  private static final double WORKER_ACTIVITY = 0.01;
  private static final double SERVICE_SHARE = 0.9;
  private static final int INDEX_BITS = 20;
  private static final int NAME_GROUP_MASK = (1 << 23) - 1;

  private final Activity activity;
  private final int[] threads;
  private final double busiest;
  private final int[] workers;
  private final List<Team> teams = new ArrayList<>();
  private final Map<String, List<Team>> steps = new LinkedHashMap<>();

  public static ThreadGroups of(Activity activity) {
    ThreadUsage usage = activity.threads();
    double busiest = 0;
    for (int thread = 0; thread < usage.size; thread++) {
      busiest = Math.max(busiest, usage.demand(thread));
    }
    return new ThreadGroups(activity, usage.all(), busiest);
  }

  private ThreadGroups(Activity activity, int[] threads, double busiest) {
    this.activity = activity;
    this.threads = threads;
    this.busiest = busiest;
    this.workers = ThreadUsage.filter(threads, this::works);
    formTeams();
    formSteps();
  }

  /** One group for each process that has threads here, by the process's index. */
  public SortedMap<Integer, ThreadGroups> byProcess() {
    var members = new TreeMap<Integer, IntArrayList>();
    for (int thread : threads) {
      members.computeIfAbsent(usage().process[thread], _ -> new IntArrayList()).add(thread);
    }
    var groupsByNode = new TreeMap<Integer, ThreadGroups>();
    members.forEach(
        (process, own) ->
            groupsByNode.put(process, new ThreadGroups(activity, own.toArray(), busiest)));
    return groupsByNode;
  }

  public Activity activity() {
    return activity;
  }

  public ThreadUsage usage() {
    return activity.threads();
  }

  public int[] threads() {
    return threads;
  }

  public int[] workers() {
    return workers;
  }

  /** The most that one of the job's threads on this node asked for. */
  public double busiest() {
    return busiest;
  }

  public int workersAtOnce() {
    return usage().mostAtOnce(workers);
  }

  /** The cores that are reserved for the job; where none are, those that its workers could fill. */
  public int grantedCores() {
    Allocation allocation = activity.allocation();
    if (allocation.isReserved()) {
      return allocation.cores();
    }
    double cpu = ThreadUsage.sum(usage().cpu, threads) + activity.load().unseen();
    int used = activity.span() > 0 ? (int) Math.ceil(cpu / activity.span() - 0.1) : 0;
    int wanted = Math.max(1, Math.max(workersAtOnce(), used));
    return allocation.grant() == Allocation.Grant.UNLISTED
        ? wanted
        : Math.min(wanted, allocation.cores());
  }

  /** The workers of each process that has any. */
  public List<int[]> workersByProcess() {
    var lists = new TreeMap<Integer, IntArrayList>();
    for (int worker : workers) {
      lists.computeIfAbsent(usage().process[worker], _ -> new IntArrayList()).add(worker);
    }
    return lists.values().stream().map(IntArrayList::toArray).toList();
  }

  public List<Team> teams() {
    return teams;
  }

  /** For each launch of a program, the main team of each of its ranks. */
  public Map<String, List<Team>> steps() {
    return steps;
  }

  /** The workers that have a peer, in their team or among the ranks of their step. */
  public int[] peers() {
    var peers = new BitSet();
    for (Team team : teams) {
      if (team.members().length > 1) {
        Arrays.stream(team.members()).forEach(peers::set);
      }
    }
    for (List<Team> ranks : steps.values()) {
      if (ranks.size() > 1 || activity.traits().getDeclaredNodes() > 1) {
        ranks.forEach(rank -> peers.set(rank.members()[0]));
      }
    }
    return ThreadUsage.filter(workers, peers::get);
  }

  /** The team that used most CPU time. */
  public @Nullable Team mainTeam() {
    Team main = null;
    for (Team team : teams) {
      main = main == null ? team : busier(main, team);
    }
    return main;
  }

  /** A thread of the main team. There must be a worker. */
  public int mainWorker() {
    return Objects.requireNonNull(mainTeam()).members()[0];
  }

  private boolean works(int thread) {
    ThreadUsage usage = usage();
    double demand = usage.demand(thread);
    boolean idlesThroughLife = demand < WORKER_ACTIVITY * usage.life[thread];
    return usage.inTeam[thread]
        || (demand > 0 && demand >= WORKER_SHARE * busiest && !idlesThroughLife);
  }

  private void formTeams() {
    ThreadUsage usage = usage();
    // Sorting packed keys groups the workers by process and name without an object for each.
    int[] members = withoutServiceThreads();
    long[] keys = new long[members.length];
    for (int i = 0; i < keys.length; i++) {
      int thread = members[i];
      long group = (long) usage.process[thread] << 23 | (nameGroup(thread) & NAME_GROUP_MASK);
      keys[i] = group << INDEX_BITS | thread;
    }
    Arrays.sort(keys);
    for (int from = 0, to = 0; from < keys.length; from = to) {
      while (to < keys.length && keys[to] >> INDEX_BITS == keys[from] >> INDEX_BITS) {
        to++;
      }
      int[] alike = new int[to - from];
      for (int i = 0; i < alike.length; i++) {
        alike[i] = (int) (keys[from + i] & ((1 << INDEX_BITS) - 1));
      }
      teams.add(
          new Team(
              activity.processOf(alike[0]),
              Team.contemporaries(withoutCoordinator(alike), usage),
              usage));
    }
  }

  /**
   * MPI's progress threads and a collector of garbage serve the others, and are no peers of them. A
   * process keeps its most useful thread, since that may be a rank which only waits.
   */
  private int[] withoutServiceThreads() {
    ThreadUsage usage = usage();
    double[] mpi = usage.of(ThreadCounter.MPI);
    double[] gc = usage.of(ThreadCounter.GC);
    IntPredicate serves =
        thread ->
            Math.max(ThreadUsage.orZero(mpi[thread]), ThreadUsage.orZero(gc[thread]))
                > SERVICE_SHARE * usage.cpu[thread];
    if (Arrays.stream(workers).noneMatch(serves)) {
      return workers;
    }
    var kept = new BitSet();
    workersByProcess()
        .forEach(
            own ->
                kept.set(
                    ThreadUsage.highest(
                        own, thread -> usage.work(thread) + (serves.test(thread) ? 0 : busiest))));
    return ThreadUsage.filter(workers, serves.negate().or(kept::get));
  }

  /** Outside OpenMP, a main thread that does far less than several others feeds them. */
  private int[] withoutCoordinator(int[] alike) {
    ThreadUsage usage = usage();
    ProcessInfo process = activity.processOf(alike[0]);
    // A source without the threads' names cannot rule OpenMP out.
    if (alike.length < 3
        || activity.traits().getOpenmp()
        || process.hasAnyOf("openmp")
        || usage.nameGroup[alike[0]] == ThreadUsage.nameGroupOf(null)) {
      return alike;
    }
    int[] others = ThreadUsage.filter(alike, thread -> usage.tid[thread] != process.pid());
    double main = ThreadUsage.sum(usage.cpu, alike) - ThreadUsage.sum(usage.cpu, others);
    return main < Spreads.of(others.length, i -> usage.cpu[others[i]]).getMin() / 2
        ? others
        : alike;
  }

  private int nameGroup(int thread) {
    ThreadUsage usage = usage();
    if (usage.inTeam[thread]) {
      return -1;
    }
    ProcessInfo process = activity.processOf(thread);
    return usage.tid[thread] == process.pid() && process.isInterpreter()
        ? -2
        : usage.nameGroup[thread];
  }

  /**
   * Wrappers and data loaders inherit their rank's number. The busiest team stands for the rank,
   * unless its process is the child of a working one of that rank.
   */
  private void formSteps() {
    var working = new IntIntHashMap();
    for (Team team : teams) {
      if (team.process().rank() != null) {
        working.put(team.process().pid(), team.process().rank());
      }
    }
    var ranks = new LinkedHashMap<String, IntObjectHashMap<Team>>();
    for (Team team : teams) {
      Integer rank = team.process().rank();
      int parent = team.process().parentPid();
      if (rank != null && (parent == 0 || working.getOrDefault(parent, -1) != rank)) {
        var ofStep = ranks.computeIfAbsent(team.process().step(), _ -> new IntObjectHashMap<>());
        ofStep.put(rank, busier(ofStep.getOrDefault(rank, team), team));
      }
    }
    for (Team team : teams) {
      ProcessInfo process = team.process();
      Integer rank = process.rank();
      IntObjectHashMap<Team> ofStep = ranks.get(process.step());
      if (rank != null && ofStep != null && team.equals(ofStep.get(rank))) {
        steps
            .computeIfAbsent(process.step() + "/" + process.name(), _ -> new ArrayList<>())
            .add(team);
      }
    }
  }

  private static Team busier(Team a, Team b) {
    return b.cpu() > a.cpu() ? b : a;
  }
}

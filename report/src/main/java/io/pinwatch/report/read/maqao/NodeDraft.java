package io.pinwatch.report.read.maqao;

import io.pinwatch.report.PuShares;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Pu;
import io.pinwatch.run.ThreadRun;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the tables have said so far about one node. */
final class NodeDraft {
  final String name;

  private final List<ThreadDraft> threads = new ArrayList<>();
  private final Map<Long, ThreadDraft> byPidAndTid = new HashMap<>();
  private final Map<Integer, ThreadDraft> byTid = new HashMap<>();
  private final Map<Integer, @Nullable Integer> rankByPid = new LinkedHashMap<>();
  private final Map<Integer, Pu> pus = new TreeMap<>();

  NodeDraft(String name) {
    this.name = name;
  }

  Collection<ThreadDraft> threads() {
    return threads;
  }

  Collection<Integer> pids() {
    return rankByPid.keySet();
  }

  void process(int pid, @Nullable Integer rank) {
    rankByPid.putIfAbsent(pid, rank);
  }

  void pu(int pu, @Nullable Integer core) {
    if (core != null || !pus.containsKey(pu)) {
      pus.put(pu, new Pu(pu, core, null, null, null, null));
    }
  }

  /** The thread, which is added if it is new. The PU-centered table gives no pid. */
  ThreadDraft thread(@Nullable Integer pid, int tid) {
    ThreadDraft thread = pid == null ? byTid.get(tid) : byPidAndTid.get(key(pid, tid));
    if (thread == null) {
      thread = new ThreadDraft(pid, tid);
      threads.add(thread);
      byTid.putIfAbsent(tid, thread);
      if (pid != null) {
        byPidAndTid.put(key(pid, tid), thread);
        process(pid, null);
      }
    }
    return thread;
  }

  ThreadDraft thread(@Nullable Integer pid, Label.OfThread label) {
    ThreadDraft thread = thread(pid, label.tid());
    thread.rank = label.rank();
    thread.ompThread = label.ompThread();
    return thread;
  }

  /** Takes from another table what is still unknown here. */
  void complete(NodeDraft other) {
    other.rankByPid.forEach(this::process);
    other.pus.values().forEach(pu -> pu(pu.pu(), pu.core()));
    other.threads.forEach(thread -> thread(thread.pid, thread.tid).complete(thread));
  }

  Node build() {
    var byPid = new LinkedHashMap<Integer, List<ThreadRun>>();
    var byRank = new LinkedHashMap<@Nullable Integer, List<ThreadRun>>();
    pids().forEach(pid -> byPid.put(pid, new ArrayList<>()));
    threads.sort(Comparator.comparingInt(thread -> thread.tid));
    for (ThreadDraft thread : threads) {
      if (thread.pid == null) {
        byRank.computeIfAbsent(thread.rank, rank -> new ArrayList<>()).add(thread.build());
      } else {
        process(thread.pid, thread.rank);
        byPid.computeIfAbsent(thread.pid, pid -> new ArrayList<>()).add(thread.build());
      }
    }
    var processes = new ArrayList<ProcessRun>();
    byPid.forEach(
        (pid, members) -> processes.add(ProcessRun.unmeasured(pid, rankByPid.get(pid), members)));
    byRank.forEach((rank, members) -> processes.add(ProcessRun.unmeasured(null, rank, members)));
    processes.sort(
        Comparator.comparingInt((ProcessRun process) -> orLast(process.rank()))
            .thenComparingInt(process -> orLast(process.pid())));
    return Node.unmeasured(name, PuShares.of(pus.values(), processes), processes);
  }

  private static int orLast(@Nullable Integer id) {
    return id == null ? Integer.MAX_VALUE : id;
  }

  /** Spread, since a main thread's tid is its pid and a long's hash folds the halves together. */
  private static long key(int pid, int tid) {
    return (((long) pid << 32) + tid) * 0x9e3779b97f4a7c15L;
  }
}

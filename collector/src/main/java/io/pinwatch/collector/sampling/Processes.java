package io.pinwatch.collector.sampling;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import io.pinwatch.collector.linux.Fields;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.linux.NodeCounters;
import io.pinwatch.collector.linux.ProcReader;
import io.pinwatch.collector.linux.Stat;
import io.pinwatch.collector.trace.TraceListener;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the processes in scope, and follows each through its {@code stat} file and the trace. */
final class Processes implements TraceListener {
  private static final long MILLISECOND = 1_000_000;
  private static final long EXEC_WITHIN_MILLIS = 100;

  private static final int LISTINGS_PER_RECHECK = 64;

  private final Host host;
  private final ProcReader reader;
  private final Scope scope;
  private final NodeCounters node;
  private final String proc;
  private final Stat stat = new Stat();

  /** Parents stand before their children. A reused pid may be there twice, for one frame. */
  private final List<WatchedProcess> all = new ArrayList<>();

  private final IntObjectHashMap<WatchedProcess> byPid = new IntObjectHashMap<>();

  /**
   * The start times of kernel threads, zombies and processes out of scope. They are read again only
   * now and then, in case their pid has been reused.
   */
  private IntLongHashMap ignored = new IntLongHashMap();

  private int listings;

  private boolean rootSeen;
  private long frame;

  private record Candidate(
      int pid, int parentPid, int group, int session, long start, String name, boolean watchable) {}

  Processes(Host host, ProcReader reader, Scope scope, NodeCounters node) {
    this.host = host;
    this.reader = reader;
    this.scope = scope;
    this.node = node;
    this.proc = host.proc() + "/";
  }

  List<WatchedProcess> all() {
    return all;
  }

  @Nullable WatchedProcess parentOf(WatchedProcess process) {
    WatchedProcess parent = process.parentPid == process.pid ? null : byPid.get(process.parentPid);
    while (parent != null && parent.start > process.start + Stat.TICK_MILLIS) {
      parent = parent.predecessor;
    }
    return parent;
  }

  void beginFrame(long frame) {
    this.frame = frame;
  }

  void discover() {
    listings++;
    var stillIgnored = new IntLongHashMap(ignored.size());
    var candidates = new ArrayList<Candidate>();
    for (String name : Host.list(host.proc())) {
      int pid = Host.number(name);
      if (pid <= 0) {
        continue;
      }
      WatchedProcess known = byPid.get(pid);
      if (known != null) {
        known.listedInFrame = frame;
        continue;
      }
      long start = ignored.getOrDefault(pid, -1);
      boolean due = start < 0 || (pid + listings) % LISTINGS_PER_RECHECK == 0;
      Candidate candidate = due ? look(pid) : null;
      if (candidate != null && candidate.start() != start && candidate.watchable()) {
        candidates.add(candidate);
      } else {
        stillIgnored.put(pid, candidate == null ? Math.max(0, start) : candidate.start());
      }
    }
    candidates.sort(Comparator.comparingLong(Candidate::start).thenComparingInt(Candidate::pid));
    // Pids wrap, so a child may sort before a parent that started in the same tick.
    for (boolean grew = true; grew; ) {
      grew = candidates.removeIf(this::admit);
    }
    candidates.forEach(candidate -> stillIgnored.put(candidate.pid(), candidate.start()));
    ignored = stillIgnored;
  }

  /** Null if the process is gone. */
  private @Nullable Candidate look(int pid) {
    Fields fields = reader.readOnce(proc + pid + "/stat");
    if (fields == null || !stat.parse(fields)) {
      return null;
    }
    // A command that ended before it was seen still has its totals to tell.
    boolean watchable =
        !stat.isKernelThread() && (!stat.hasEnded() || stat.parentPid == scope.root());
    return new Candidate(
        pid, stat.parentPid, stat.group, stat.session, stat.start, stat.name, watchable);
  }

  private boolean admit(Candidate candidate) {
    boolean isRoot = candidate.pid() == scope.root() && !rootSeen;
    // An orphan has lost its parent, but not its group or session.
    boolean orphan =
        candidate.parentPid() == 1
            && (byPid.containsKey(candidate.group()) || byPid.containsKey(candidate.session()));
    if (scope.root() < 0 || isRoot || orphan || byPid.containsKey(candidate.parentPid())) {
      rootSeen |= isRoot;
      add(
          new WatchedProcess(
              candidate.pid(), candidate.parentPid(), candidate.start(), candidate.name(), frame));
      return true;
    }
    return false;
  }

  private void add(WatchedProcess process) {
    all.add(process);
    process.predecessor = byPid.put(process.pid, process);
  }

  /** Reads the process's totals, and says whether it runs another program than before. */
  boolean read(WatchedProcess process, long nowMillis) {
    String file = process.statFile == ProcReader.CLOSED ? proc + process.pid + "/stat" : "";
    if (process.statFile == ProcReader.CLOSED && process.job != null) {
      process.statFile = reader.keep(file);
    }
    Fields fields =
        process.statFile == ProcReader.CLOSED
            ? reader.readOnce(file)
            : reader.read(process.statFile);
    boolean first = process.readInFrame < 0;
    // The trace tells of a fork just after the start, so a later start is another process's.
    if (fields == null
        || !stat.parse(fields)
        || stat.start > process.start + Stat.TICK_MILLIS
        || (!first && stat.start != process.start)) {
      process.ended = true;
      return false;
    }
    process.readInFrame = frame;
    process.start = stat.start;
    process.parentPid = stat.parentPid;
    process.name = stat.name;
    process.hasTerminal = stat.hasTerminal;
    process.threadCount = stat.threads;
    process.residentPages = stat.residentPages;
    process.cpu = stat.cpu;
    process.reaped = process.reapsStrangers ? process.reaped : stat.reaped;
    process.ended = stat.hasEnded();
    process.stopped = stat.isStopped();
    process.forked = stat.isForkedWithoutExec();
    process.aboutToExec = process.forked && nowMillis - stat.start < EXEC_WITHIN_MILLIS;
    boolean replaced = (first || stat.image != process.image) && !process.ended;
    process.image = stat.image;
    return replaced;
  }

  /** Drops the ended processes and threads, once their frame is out. */
  void endFrame() {
    var successors = new ArrayList<Candidate>();
    for (WatchedProcess process : all) {
      process.threads.nextFrame(reader);
      if (process.predecessor != null && process.predecessor.ended) {
        process.predecessor = null;
      }
      if (process.ended) {
        process.statFile = reader.release(process.statFile);
        if (process.equals(byPid.get(process.pid))) {
          byPid.remove(process.pid);
          if (process.readInFrame == frame) {
            ignored.put(process.pid, process.start);
          } else if (process.listedInFrame == frame) {
            // Its pid was listed although it is gone, so another process may have taken it.
            Candidate successor = look(process.pid);
            if (successor != null && successor.watchable() && successor.start() != process.start) {
              successors.add(successor);
            }
          }
        }
      }
    }
    all.removeIf(process -> process.ended);
    successors.forEach(this::admit);
  }

  @Override
  public void ran(int pid, int tid, int pu, long from, long to, boolean preempted) {
    WatchedProcess process = byPid.get(pid);
    int row = process == null ? -1 : process.threads.find(tid);
    if (row >= 0) {
      process.threads.ran(row, pu, from, to, preempted, node.topology());
    }
  }

  @Override
  public void forked(int pid, int tid, int parentPid, int parentTid, long time) {
    WatchedProcess parent = byPid.get(parentPid);
    if (parent == null || parent.job == null || tid <= 0) {
      return;
    }
    WatchedProcess process = byPid.get(pid);
    if (pid == tid
        && (process == null || process.start < time / MILLISECOND - EXEC_WITHIN_MILLIS)) {
      process = new WatchedProcess(pid, parentPid, time / MILLISECOND, parent.name, frame);
      process.launch = parent.launch.inherited();
      process.membership = parent.membership;
      process.owner = parent.owner;
      process.job = parent.job;
      add(process);
    }
    if (process == null) {
      return;
    }
    ProcessThreads threads = process.threads;
    int row = threads.find(tid);
    // The thread may have been found in /proc already. If that one is older, its id was reused.
    if (row < 0
        || threads.table.get(row, ThreadField.START) < time - EXEC_WITHIN_MILLIS * MILLISECOND) {
      row = threads.add(tid, time);
      int creator = parent.threads.find(parentTid);
      threads.names.set(row, creator < 0 ? parent.name : parent.threads.names.get(creator));
    }
  }

  @Override
  public void renamed(int pid, int tid, String name) {
    WatchedProcess process = byPid.get(pid);
    int row = process == null ? -1 : process.threads.find(tid);
    if (row >= 0) {
      process.threads.names.set(row, name);
      process.name = pid == tid ? name : process.name;
    }
  }

  @Override
  public void exited(int pid, int tid, long time) {
    WatchedProcess process = byPid.get(pid);
    int row = process == null ? -1 : process.threads.find(tid);
    if (row >= 0) {
      process.threads.end(row, time);
    }
  }
}

package io.pinwatch.collector.sampling;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.linux.Fields;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.linux.ProcReader;
import io.pinwatch.collector.linux.Stat;
import io.pinwatch.frame.Frames;
import io.pinwatch.frame.LongTable;
import io.pinwatch.topology.PuSet;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads a process's threads, each only as often as its activity needs.
 *
 * <ul>
 *   <li>An active thread's {@code schedstat} is read in every frame. The quiet ones are swept when
 *       the process used CPU time that the active ones do not explain, and every 8 frames.
 *   <li>A thread whose count of timeslices stands still has not moved, so {@code sched} is not
 *       read. Nor is it, for a few frames, while the thread is pinned or quiet and has been staying
 *       put.
 *   <li>{@code stat} is read after a move, and now and then for the name.
 * </ul>
 */
final class ThreadReader {
  private static final byte[] MIGRATIONS = "se.nr_migrations".getBytes(UTF_8);
  private static final byte[] INVOLUNTARY_SWITCHES = "nr_involuntary_switches".getBytes(UTF_8);
  private static final long MILLISECOND = 1_000_000;
  private static final int SWEEP_FRAMES = 8;
  private static final int ACTIVE_FRAMES = 3;
  private static final int PINNED_FRAMES = 4;
  private static final int QUIET_FRAMES = 64;
  private static final int NAME_FRAMES = 16;
  // The process's CPU time comes in ticks, for user and system time each.
  private static final long UNEXPLAINED_MILLIS = 25;
  private static final int MOST_THREADS = 2 * Frames.MAX_THREADS;

  private final Host host;
  private final ProcReader reader;
  private final String proc;
  private final Stat stat = new Stat();
  private final int eagerUpTo;
  private final boolean hasSchedstat;
  private long frame;
  private long now;

  /** A process with at most {@code eagerUpTo} threads has all of them read in every frame. */
  ThreadReader(Host host, ProcReader reader, int eagerUpTo) {
    this.host = host;
    this.reader = reader;
    this.proc = host.proc() + "/";
    this.eagerUpTo = eagerUpTo;
    this.hasSchedstat = Files.exists(host.proc().resolve("self/schedstat"));
  }

  boolean knowsWaits() {
    return hasSchedstat;
  }

  void read(WatchedProcess process, long frame) {
    this.frame = frame;
    now = host.clock().getAsLong();
    ProcessThreads threads = process.threads;
    boolean eager = process.ended || process.threadCount <= eagerUpTo;
    int known = threads.table.size();
    int gone = 0;
    for (int row = 0; row < known; row++) {
      if (eager
          || threads.table.get(row, ThreadField.ACTIVE_FRAMES) > 0
          || threads.table.get(row, ThreadField.READ_AT) == 0) {
        process.explainedNanos += readThread(process, row, eager);
        gone += threads.hasEnded(row) ? 1 : 0;
      }
    }
    long frames = frame - process.sweptInFrame;
    double unexplained =
        process.cpu - process.cpuAtSweep - (double) process.explainedNanos / MILLISECOND;
    if (frames >= SWEEP_FRAMES
        || unexplained > UNEXPLAINED_MILLIS + 1.5 * process.quietMillisPerFrame * frames
        || known - gone > process.threadCount) {
      gone = sweep(process, frames);
    }
    if (known - gone != process.threadCount || gone > 0) {
      findNew(process);
    }
  }

  /** Reads the threads that this frame has not, and returns how many of all have ended. */
  private int sweep(WatchedProcess process, long frames) {
    ProcessThreads threads = process.threads;

    long quietNanos = 0;
    int gone = 0;
    for (int row = 0; row < threads.table.size(); row++) {
      if (!threads.hasEnded(row) && threads.table.get(row, ThreadField.READ_IN_FRAME) != frame) {
        long used = readThread(process, row, false);
        quietNanos += threads.table.get(row, ThreadField.ACTIVE_FRAMES) == 0 ? used : 0;
      }
      gone += threads.hasEnded(row) ? 1 : 0;
    }
    process.quietMillisPerFrame = (double) quietNanos / MILLISECOND / Math.max(1, frames);
    process.sweptInFrame = frame;
    process.cpuAtSweep = process.cpu;
    process.explainedNanos = 0;
    return gone;
  }

  private void findNew(WatchedProcess process) {
    ProcessThreads threads = process.threads;
    int[] tids =
        Host.list(Path.of(proc + process.pid + "/task")).stream()
            .mapToInt(Host::number)
            .sorted()
            .toArray();
    for (int tid : tids) {
      int row = threads.find(tid);
      if (tid > 0 && (row < 0 || threads.hasEnded(row)) && threads.table.size() < MOST_THREADS) {
        process.explainedNanos += readThread(process, threads.add(tid, 0), true);
      }
    }
  }

  /** Returns the CPU time that the thread has used since it was last read. */
  private long readThread(WatchedProcess process, int row, boolean eager) {
    ProcessThreads threads = process.threads;
    LongTable<ThreadField> table = threads.table;
    long lastRead = table.get(row, ThreadField.READ_AT);
    boolean first = lastRead == 0;
    long cpuBefore = table.get(row, ThreadField.CPU);
    long waitBefore = table.get(row, ThreadField.WAIT);
    long timeslicesBefore = table.get(row, ThreadField.TIMESLICES);
    if (row % 16 == 0 || first) {
      now = host.clock().getAsLong();
    }
    if (!readCounters(process, row) || (first && !readStat(process, row))) {
      threads.end(row, Math.max(lastRead, table.get(row, ThreadField.START)));
      return 0;
    }
    long cpu = table.get(row, ThreadField.CPU) - cpuBefore;
    long demand = cpu + table.get(row, ThreadField.WAIT) - waitBefore;
    long elapsed = now - (first ? table.get(row, ThreadField.START) : lastRead);
    // Creating a thread takes a little time too, which does not make it active.
    boolean active =
        cpu > Math.min(10 * MILLISECOND, elapsed / 200) + MILLISECOND / 2
            || (!first && demand > elapsed / 10);
    long millis = Math.max(1, elapsed / MILLISECOND);
    table.set(row, ThreadField.DEMAND_PERCENT, demand / (MILLISECOND / 100) / millis);
    table.set(
        row,
        ThreadField.SWITCHES_PER_SECOND,
        (table.get(row, ThreadField.TIMESLICES) - timeslicesBefore) * 1000 / millis);
    // A stage of a pipeline may do its work with very little CPU time.
    if (active || (cpu > 0 && !first && process.threadCount == 1)) {
      table.set(row, ThreadField.WORKED_IN_FRAME, frame);
    }
    if (active) {
      table.set(row, ThreadField.ACTIVE_FRAMES, ACTIVE_FRAMES);
    } else if (table.get(row, ThreadField.ACTIVE_FRAMES) > 0) {
      table.add(row, ThreadField.ACTIVE_FRAMES, -1);
      if (table.get(row, ThreadField.ACTIVE_FRAMES) == 0) {
        threads.releaseDetails(row, reader);
      }
    }
    table.set(row, ThreadField.READ_AT, now);
    table.set(row, ThreadField.READ_IN_FRAME, frame);
    table.set(row, ThreadField.TAIL_CPU, 0);
    table.set(row, ThreadField.TAIL_WAIT, 0);
    if (first || cpu > 0 || table.get(row, ThreadField.TIMESLICES) != timeslicesBefore) {
      readPlace(process, row, first, eager);
    }
    return cpu;
  }

  private boolean readCounters(WatchedProcess process, int row) {
    LongTable<ThreadField> table = process.threads.table;
    if (!hasSchedstat) {
      boolean alive = readStat(process, row);
      if (alive) {
        table.set(row, ThreadField.CPU, stat.cpu * MILLISECOND);
        table.set(row, ThreadField.WAIT, -1);
        table.add(row, ThreadField.TIMESLICES, 1);
      }
      return alive;
    }
    Fields fields = read(process, row, ThreadField.SCHEDSTAT_FILE, "/schedstat", true);
    long cpu = fields == null ? -1 : fields.number();
    // Time that runs backwards is another thread's, under the same id.
    if (fields == null || cpu < table.get(row, ThreadField.CPU)) {
      return false;
    }
    table.set(row, ThreadField.CPU, cpu);
    table.set(row, ThreadField.WAIT, fields.number());
    table.set(row, ThreadField.TIMESLICES, fields.number());
    return true;
  }

  private void readPlace(WatchedProcess process, int row, boolean first, boolean eager) {
    ProcessThreads threads = process.threads;
    LongTable<ThreadField> table = threads.table;
    boolean active = table.get(row, ThreadField.ACTIVE_FRAMES) > 0;
    boolean due = first || eager || frame >= table.get(row, ThreadField.MIGRATIONS_DUE);
    PuSet before = threads.masks.get(row);
    PuSet mask = host.masks().apply(table.getInt(row, ThreadField.TID));
    if (mask != null) {
      threads.masks.set(row, mask);
    }
    if (!due && !active) {
      return;
    }
    boolean pinned =
        mask != null && mask.equals(before) && mask.isOnly(table.getInt(row, ThreadField.LAST_PU));
    boolean switched =
        first
            || table.get(row, ThreadField.TIMESLICES)
                != table.get(row, ThreadField.TIMESLICES_AT_MIGRATIONS);
    boolean moved = false;
    if (switched
        && (due || !pinned || table.get(row, ThreadField.MIGRATIONS_DUE) > frame + PINNED_FRAMES)) {
      moved = readMigrations(process, row, active);
      // Quiet threads are spread over the frames, so that no frame pays for all of them.
      long pause =
          !active
              ? QUIET_FRAMES + table.get(row, ThreadField.TID) % QUIET_FRAMES
              : moved ? 1 : PINNED_FRAMES;
      table.set(row, ThreadField.MIGRATIONS_DUE, frame + pause);
    }
    if (!first && (moved || eager || frame >= table.get(row, ThreadField.NAME_DUE))) {
      readStat(process, row);
    }
  }

  /** Says whether the thread has moved, or may have. */
  private boolean readMigrations(WatchedProcess process, int row, boolean keep) {
    LongTable<ThreadField> table = process.threads.table;
    long before = table.get(row, ThreadField.MIGRATIONS);
    Fields fields = before < 0 ? null : read(process, row, ThreadField.SCHED_FILE, "/sched", keep);
    table.set(row, ThreadField.TIMESLICES_AT_MIGRATIONS, table.get(row, ThreadField.TIMESLICES));
    if (fields == null || !fields.findLine(MIGRATIONS)) {
      // Some kernels have no such file. If it was there before, the thread has just ended.
      table.set(
          row,
          ThreadField.MIGRATIONS,
          table.get(row, ThreadField.MIGRATIONS_READ_AT) == 0 ? -1 : before);
      return true;
    }
    table.set(row, ThreadField.MIGRATIONS, fields.number());
    table.set(
        row,
        ThreadField.INVOLUNTARY_SWITCHES,
        fields.findLine(INVOLUNTARY_SWITCHES) ? fields.number() : -1);
    table.set(row, ThreadField.MIGRATIONS_READ_AT, now);
    table.set(row, ThreadField.TAIL_MIGRATIONS, 0);
    boolean moved = table.get(row, ThreadField.MIGRATIONS) != before;
    table.raise(row, ThreadField.MOVED, moved ? 1 : 0);
    return moved;
  }

  private boolean readStat(WatchedProcess process, int row) {
    ProcessThreads threads = process.threads;
    LongTable<ThreadField> table = threads.table;
    boolean first = table.get(row, ThreadField.READ_AT) == 0;
    Fields fields =
        read(
            process,
            row,
            ThreadField.STAT_FILE,
            "/stat",
            table.get(row, ThreadField.ACTIVE_FRAMES) > 0);
    if (fields == null || !stat.parse(fields)) {
      return false;
    }
    if (first) {
      table.set(row, ThreadField.START, stat.start * MILLISECOND);
      table.raise(row, ThreadField.STAY_FROM, stat.start * MILLISECOND);
    } else if (stat.lastPu != table.get(row, ThreadField.LAST_PU)) {
      table.set(row, ThreadField.MOVED, 1);
    }
    table.set(row, ThreadField.LAST_PU, stat.lastPu);
    // Threads name themselves just after they start.
    table.set(row, ThreadField.NAME_DUE, frame + (first ? 1 : NAME_FRAMES));
    threads.names.set(row, stat.name);
    return true;
  }

  private @Nullable Fields read(
      WatchedProcess process, int row, ThreadField file, String name, boolean keep) {
    LongTable<ThreadField> table = process.threads.table;
    int descriptor = table.getInt(row, file);
    if (descriptor == ProcReader.CLOSED) {
      String path = proc + process.pid + "/task/" + table.get(row, ThreadField.TID) + name;
      descriptor = keep ? reader.keep(path) : ProcReader.CLOSED;
      if (descriptor == ProcReader.CLOSED) {
        return reader.readOnce(path);
      }
      table.set(row, file, descriptor);
    }
    return reader.read(descriptor);
  }
}

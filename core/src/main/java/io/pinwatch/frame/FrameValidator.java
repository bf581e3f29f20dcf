package io.pinwatch.frame;

import io.pinwatch.regions.RegionLimits;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.Distance;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.Quota;
import io.pinwatch.wire.Switches;
import io.pinwatch.wire.ThreadColumns;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Locale;

/** What makes a frame valid. A breach is an {@link IllegalArgumentException} that names it. */
final class FrameValidator {
  private static final int MAX_MACHINE_BYTES = 512 << 10;
  private static final int MAX_TEXT = 1024;
  private static final long MAX_TID = (1 << 22) - 1;
  // About 35 years in milliseconds, which leaves room to pack a start time beside a tid.
  private static final long MAX_TIME = (1L << 40) - 1;
  private static final long MAX_COUNT = 1L << 53;

  private FrameValidator() {}

  static DecodedFrame check(Frame frame) {
    require(
        !frame.getNode().isEmpty() && !frame.getBootId().isEmpty(), "it names no node or no boot");
    checkTexts(
        frame.getCluster(),
        frame.getNode(),
        frame.getBootId(),
        frame.getCoverage().getBlindReason(),
        frame.getCoverage().getUntracedReason());
    require(within(frame.getUptime(), 0, MAX_TIME), "its uptime is out of range");
    require(frame.getMachine().size() <= MAX_MACHINE_BYTES, "its machine takes more than 512 KiB");
    DeltaCoding.decode(frame.getPuBusy(), TopologyCoding.lookUp(frame.getMachine()).pus().size());
    var rows = new ArrayList<ThreadRows>();
    require(
        frame.getJobsCount() <= Frames.MAX_JOBS, "it has more than " + Frames.MAX_JOBS + " jobs");
    long threads = 0;
    var identities = new HashSet<JobIdentity>();
    for (JobSample job : frame.getJobsList()) {
      threads += Integer.toUnsignedLong(job.getThreads().getCount());
      require(threads <= Frames.MAX_THREADS, "it has more than " + Frames.MAX_THREADS + " threads");
      require(identities.add(job.getIdentity()), "it lists a job twice");
      checkJob(job, frame.getUptime());
      rows.add(checkThreads(job, frame.getUptime()));
      checkSwitches(job.getSwitches(), job.getThreads().getCount());
    }
    return new DecodedFrame(frame, rows);
  }

  private static void checkJob(JobSample job, long uptime) {
    JobIdentity identity = job.getIdentity();
    require(!identity.getId().isEmpty(), "a job has no id");

    checkTexts(identity.getId(), identity.getUser(), identity.getNamespace(), job.getPod());
    JobDetails details = job.getDetails();
    checkTexts(
        details.getName(),
        details.getAccount(),
        details.getPartition(),
        details.getArrayId(),
        details.getArrayIndex(),
        details.getWorkload(),
        details.getMuted());
    require(
        within(job.getSince(), 0, uptime) && within(job.getCpu(), 0, MAX_COUNT),
        "a job's times are out of range");
    require(
        job.getDeclaredPus() >= 0 && job.getDeclaredNodes() >= 0 && job.getPusPerCpu() >= 0,
        "a job declares a negative size");
    checkTexts(job.getUnsampledReason());
    PuSet.parse(job.getAllocation());
    for (Quota quota : job.getQuotasList()) {
      require(
          quota.getLimitPus() > 0 && Double.isFinite(quota.getLimitPus()), "a quota has no limit");
    }
    for (ProcessSample process : job.getProcessesList()) {
      checkTexts(process.getName(), process.getStep());
      process.getRuntimesList().forEach(FrameValidator::checkTexts);
      require(
          within(process.getPid(), 1, MAX_TID) && within(process.getStart(), 0, uptime),
          "a process's id or start is out of range");
      require(
          within(process.getEnvironment(), 0, job.getEnvironmentsCount() - 1L),
          "a process has no environment");
      require(
          !process.hasRegions() || RegionLimits.allow(process.getRegions()),
          "a process's regions are out of range");
    }
  }

  private static ThreadRows checkThreads(JobSample job, long uptime) {
    ThreadColumns columns = job.getThreads();
    // A few bytes of a mask can take a kilobyte.
    require(columns.getMasksCount() <= columns.getCount(), "a job has more masks than threads");
    columns.getNamesList().forEach(FrameValidator::checkTexts);
    ThreadRows rows = ThreadRows.decode(columns);
    LongTable<ThreadColumn> table = rows.table();
    checkRange(table, ThreadColumn.PROCESS, 0, job.getProcessesCount() - 1L);
    checkRange(table, ThreadColumn.TID, 1, MAX_TID);
    checkRange(table, ThreadColumn.START, 0, uptime);
    checkRange(table, ThreadColumn.END, ThreadRows.UNKNOWN, uptime);
    checkRange(table, ThreadColumn.NAME, ThreadRows.UNKNOWN, columns.getNamesCount() - 1L);
    checkRange(table, ThreadColumn.MASK, ThreadRows.ONLY_LAST_PU, columns.getMasksCount() - 1L);
    checkRange(table, ThreadColumn.LAST_PU, ThreadRows.UNKNOWN, PuSet.MAX_PUS - 1);
    checkRange(table, ThreadColumn.LONGEST_STAY, ThreadRows.UNKNOWN, uptime);
    checkCounters(rows.counters(), rows.size());
    for (int row = 0; row < table.size(); row++) {
      require(
          table.get(row, ThreadColumn.MASK) != ThreadRows.ONLY_LAST_PU
              || table.get(row, ThreadColumn.LAST_PU) >= 0,
          "a thread is bound to an unknown PU");
    }
    return rows;
  }

  private static void checkCounters(CounterColumns counters, int rows) {
    require(
        rows == 0 || counters.present().contains(ThreadCounter.CPU),
        "its threads have no CPU time");
    for (ThreadCounter counter : counters.present()) {
      long min = counter == ThreadCounter.CPU ? 0 : ThreadRows.UNKNOWN;
      long max = counter.unit == ThreadCounter.Unit.MICROSECONDS ? MAX_COUNT : MAX_TIME;
      for (int row = 0; row < rows; row++) {
        checkRange(counter, counters.get(row, counter), min, max);
      }
    }
  }

  private static void checkSwitches(Switches switches, int threads) {
    require(
        switches.getCoverage() >= 0 && switches.getCoverage() <= 1,
        "its trace coverage is not from 0 to 1");
    int splits = switches.getSplitThreadCount();
    int moves = switches.getMoveThreadCount();
    require(
        switches.getSplitPuCount() == splits
            && switches.getSplitMicrosCount() == splits
            && switches.getMoveDistanceCount() == moves
            && switches.getMoveCountCount() == moves,
        "its switch columns differ in length");
    for (int i = 0; i < splits; i++) {
      require(
          within(
                  switches.getSplitThread(i),
                  i == 0 ? 0 : switches.getSplitThread(i - 1),
                  threads - 1L)
              && within(switches.getSplitPu(i), 0, PuSet.MAX_PUS - 1)
              && switches.getSplitMicros(i) > 0,
          "a thread's time on a PU is out of range or order");
    }
    for (int i = 0; i < moves; i++) {
      require(
          within(
                  switches.getMoveThread(i),
                  i == 0 ? 0 : switches.getMoveThread(i - 1),
                  threads - 1L)
              && within(switches.getMoveDistance(i), 0, Distance.ALL.size() - 1L)
              && switches.getMoveCount(i) > 0,
          "a thread's migrations are out of range or order");
    }
  }

  private static void checkRange(
      LongTable<ThreadColumn> table, ThreadColumn column, long min, long max) {
    for (int row = 0; row < table.size(); row++) {
      checkRange(column, table.get(row, column), min, max);
    }
  }

  private static void checkRange(Enum<?> column, long value, long min, long max) {
    if (!within(value, min, max)) {
      throw new IllegalArgumentException(
          "a thread's %s is %s, not from %s to %s"
              .formatted(column.name().toLowerCase(Locale.ROOT), value, min, max));
    }
  }

  private static void checkTexts(String... texts) {
    for (String text : texts) {
      require(text.length() <= MAX_TEXT, "a name has more than " + MAX_TEXT + " characters");
    }
  }

  private static boolean within(long value, long min, long max) {
    return value >= min && value <= max;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}

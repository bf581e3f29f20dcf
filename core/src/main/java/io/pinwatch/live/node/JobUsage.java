package io.pinwatch.live.node;

import io.pinwatch.frame.LongTable;
import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.measure.Allocation;
import io.pinwatch.regions.ProcessRegionTable;
import io.pinwatch.topology.Distance;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.JobUsageState;
import io.pinwatch.wire.Quota;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a job has done on one node, as far as the frames that were added here tell. */
final class JobUsage {
  final Window window = new Window();
  final long[] moves = new long[Distance.ALL.size()];
  final ProcessRegionTable regions = new ProcessRegionTable();
  ThreadTotals totals = new ThreadTotals();

  /** The newest frame that held the job, and the job in it, both without their bulk. */
  Frame frame = Frame.newBuilder().setUptime(-1).build();

  JobSample job = JobSample.getDefaultInstance();
  long since;

  /** The job's own CPU counter, and what its threads have accounted for; in milliseconds. */
  long cpu;

  double threadCpu;
  double traced;

  /** The most by which that counter has led, or -1 before the first frame since a restart. */
  private long unseen = -1;

  private @Nullable Allocation allocation;

  JobUsage(long since) {
    this.since = since;
  }

  long age() {
    return frame.getUptime() - since;
  }

  /** When the interval that ends with a sample would begin. At the sample, if it tells no rate. */
  long intervalStart(Sample sample) {
    long from =
        frame.getUptime() >= 0
            ? frame.getUptime()
            : sample.isYoung() ? sample.job().getSince() : sample.uptime();
    return from > sample.uptime() || sample.uptime() - from > Window.LONGEST_INTERVAL
        ? sample.uptime()
        : from;
  }

  /**
   * Takes in a sample of any age, and what rose since the given time as the window's newest part.
   */
  Interval add(Sample sample, long from) {
    boolean newest = sample.uptime() > frame.getUptime();
    Interval interval = window.next(from, sample);
    var merger = new SampleMerger(totals, sample, newest, interval);
    merger.merge();
    interval.regions = regions.post(sample.job().getProcessesList(), from, sample.uptime());
    since = Math.min(since, sample.job().getSince());
    cpu = Math.max(cpu, sample.job().getCpu());
    threadCpu += merger.newCpu;

    countTrace(interval);
    if (newest) {
      advance(sample.frame(), sample.job(), interval);
    }
    return interval;
  }

  /** Takes from the interval of a replay what only the frames of that time can tell. */
  void fillIn(JobUsage other, Interval interval) {
    countTrace(interval);
    interval.forEachPuTime(
        (theirs, pu, micros) -> {
          LongTable<ThreadTotals.Field> threads = other.totals.table();
          int row =
              totals.find(
                  threads.get(theirs, ThreadTotals.Field.TID),
                  threads.get(theirs, ThreadTotals.Field.START),
                  theirs);
          if (row >= 0) {
            totals.placed().add(row, pu, micros);
          }
        });
  }

  private void countTrace(Interval interval) {
    traced += interval.traced;
    Arrays.setAll(moves, distance -> moves[distance] + interval.moves[distance]);
  }

  private void advance(Frame header, JobSample sample, Interval interval) {
    long lead = Math.max(0, cpu - Math.round(threadCpu));
    interval.unseen = unseen < 0 ? 0 : Math.max(0, lead - unseen);
    unseen = Math.max(unseen, lead);
    for (Quota quota : sample.getQuotasList()) {
      job.getQuotasList().stream()
          .filter(earlier -> earlier.getCgroup().equals(quota.getCgroup()))
          .forEach(earlier -> interval.quotas.add(Intervals.combine(quota, earlier, -1)));
    }
    if (interval.hasLength()) {
      window.add(interval);
    } else {
      window.clear();
    }
    JobSample before = job;
    boolean sameMachine = header.getMachine().equals(frame.getMachine());
    frame = header;
    // A reason speaks of the processes that live now, and still holds for their time once they end.
    job =
        sample.toBuilder()
            .setUnsampledReason(
                (sample.getUnsampledReason().isEmpty() ? before : sample).getUnsampledReason())
            .clearProcesses()
            .clearEnvironments()
            .clearThreads()
            .clearSwitches()
            .build();
    if (!sameMachine
        || !job.getAllocation().equals(before.getAllocation())
        || job.getDeclaredPus() != before.getDeclaredPus()
        || job.getGrantUnknown() != before.getGrantUnknown()
        || !job.getIdentity().equals(before.getIdentity())) {
      allocation = null;
    }
    foldSurplus();
  }

  private void foldSurplus() {
    Intervals rolling = window.toShow();
    int[] surplus = totals.surplus(rolling == null ? frame.getUptime() : rolling.from());
    if (surplus.length > 0) {
      int[] moved = new int[totals.table().size()];
      totals =
          totals.without(
              surplus, new UsageEvaluator(this).sumsOf(surplus), frame.getUptime(), moved);
      window.renumber(moved);
    }
  }

  Allocation allocation() {
    if (allocation == null) {
      allocation = Allocation.of(TopologyCoding.lookUp(frame.getMachine()), job);
    }
    return allocation;
  }

  /** Adds an earlier stay of the job on the same boot of the node. */
  void absorb(JobUsage earlier) {
    totals.absorb(earlier.totals);
    since = Math.min(since, earlier.since);
    cpu += earlier.cpu;
    threadCpu += earlier.threadCpu;
    traced += earlier.traced;
    Arrays.setAll(moves, distance -> moves[distance] + earlier.moves[distance]);
  }

  JobUsageState save() {
    var state =
        JobUsageState.newBuilder()
            .setNewest(frame.toBuilder().clearPuBusy().addJobs(job))
            .setSince(since)
            .setCpu(cpu)
            .setTotals(totals.save())
            .setRegions(regions.save())
            .setWindow(window.save(totals.table().size()))
            .setTraced(Fraction.newBuilder().setPart(traced).setWhole(threadCpu));
    Arrays.stream(moves).forEach(state::addMoves);
    return state.build();
  }

  static JobUsage restore(JobUsageState state) {
    var jobUsage = new JobUsage(state.getSince());
    jobUsage.frame = state.getNewest().toBuilder().clearJobs().build();
    jobUsage.job = state.getNewest().getJobs(0);
    jobUsage.cpu = state.getCpu();
    jobUsage.totals = ThreadTotals.restore(state.getTotals());
    jobUsage.regions.restore(state.getRegions());
    jobUsage.window.restore(state.getWindow(), jobUsage.totals.table().size());
    jobUsage.traced = state.getTraced().getPart();
    jobUsage.threadCpu = state.getTraced().getWhole();
    Arrays.setAll(jobUsage.moves, state::getMoves);
    return jobUsage;
  }
}

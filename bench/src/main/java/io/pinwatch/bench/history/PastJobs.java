package io.pinwatch.bench.history;

import io.pinwatch.analysis.history.DailyUsages;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.measure.MetricsCoding;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.JobDetails;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobRecord;
import io.pinwatch.wire.JobStatus;
import io.pinwatch.wire.Scheduler;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The records of a month of made-up jobs, oldest first: 2,000 users in 200 accounts run 300
 * programs on 4,000 nodes. A few users have most jobs, a third of the jobs are elements of arrays,
 * and a fifth have a finding. The last 4,000 still run.
 */
final class PastJobs {
  private static final long SPAN = Duration.ofDays(29).toMillis();
  private static final int RUNNING = 4000;
  private static final List<String> NAMES =
      List.of("relax", "align", "train", "sweep", "mesh", "anneal", "fold", "scan");
  private static final List<String> CAUSES =
      List.of("narrow-mask", "too-few-threads", "ranks", "unpinned", "blocked");

  private final SplittableRandom random = new SplittableRandom(1);
  private final int count;
  private final long now;
  private JobDetails details = JobDetails.getDefaultInstance();
  private int user;
  private int leftInArray;
  private int made;

  PastJobs(int count, long now) {
    this.count = count;
    this.now = now;
  }

  static String idOf(int number) {
    return Integer.toString(10_000_000 + number);
  }

  JobRecord next() {
    String id = idOf(made);
    boolean running = made >= count - Math.min(RUNNING, count / 10);
    long sampledAt = running ? now : now - SPAN + SPAN * made / count;
    made++;
    submit(id);
    int nodes = random.nextInt(10) == 0 ? 2 + random.nextInt(7) : 1;
    double wall = 60 + 14_400 * Math.pow(random.nextDouble(), 3);
    double cores = 16 * nodes * wall;
    double cpu = cores * random.nextDouble();
    var status =
        JobStatus.newBuilder()
            .setId(id)
            .setRunId(id + "~" + HexFormat.of().toHexDigits(random.nextLong(), 12))
            .setCluster("bench")
            .setJob(
                JobIdentity.newBuilder()
                    .setId(id)
                    .setUser("user%04d".formatted(user))
                    .setScheduler(Scheduler.SLURM))
            .setDetails(details)
            .setProgram("solver%03d".formatted(user % 300))
            .setEnded(!running)
            .setStartedAt(sampledAt - (long) (1000 * wall))
            .setSampledAt(sampledAt)
            .setWhole(
                ActivitySums.newBuilder()
                    .setNodes(nodes)
                    .setProcesses(nodes)
                    .setThreads(16 * nodes)
                    .setWorkers(16 * nodes)
                    .setAllocatedCoreSeconds(cores)
                    .setWall(wall)
                    .setCpu(cpu)
                    .setWait(cpu / 100)
                    .setMigrations(99));
    if (random.nextInt(5) == 0) {
      status
          .addFindingsBuilder()
          .setCause(CAUSES.get(random.nextInt(CAUSES.size())))
          .setSeverity("warning")
          .setSummary("s".repeat(150))
          .setFix("f".repeat(200))
          .setWastedCoreSeconds(cores - cpu);
    }
    var record =
        JobRecord.newBuilder()
            .setUsage(DailyUsages.after(JobRecord.getDefaultInstance(), status.build()));
    record.setStatus(
        status
            .setMetrics(MetricsCoding.toRecord(JobStatuses.metrics(status.build())))
            .clearWhole());
    int first = random.nextInt(4000 - nodes);
    for (int node = first; node < first + nodes; node++) {
      record
          .addNodesBuilder()
          .setName("node%04d".formatted(node))
          .setCoreSeconds((float) (16 * wall))
          .setCpuSeconds((float) (cpu / nodes));
    }
    return record.build();
  }

  private void submit(String id) {
    if (leftInArray == 0) {
      user = (int) (2000 * Math.pow(random.nextDouble(), 3));
      details =
          JobDetails.newBuilder()
              .setName(NAMES.get(random.nextInt(NAMES.size())) + "-" + random.nextInt(1000))
              .setAccount("project%03d".formatted(user % 200))
              .setPartition("compute")
              .build();
      if (random.nextInt(200) == 0) {
        leftInArray = 100;
        details = details.toBuilder().setArrayId(id).build();
      }
    }
    if (leftInArray > 0) {
      details = details.toBuilder().setArrayIndex(Integer.toString(leftInArray--)).build();
    }
  }
}

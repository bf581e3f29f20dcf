package io.pinwatch.bench.cluster;

import io.pinwatch.frame.PuBusy;
import io.pinwatch.wire.Frame;
import java.util.List;
import java.util.UUID;

/** A simulated node, which gives the frame of any second. */
final class ClusterNode {
  private static final int HOUR_MILLIS = 3_600_000;

  final List<JobShare> shares;
  private final Hardware hardware;
  private final long seed;
  private final Frame header;

  ClusterNode(int number, Hardware hardware, List<JobPlan> jobs) {
    this.hardware = hardware;
    seed = Noise.seed(-1, number);
    long uptime = 24L * HOUR_MILLIS + Noise.below(500 * HOUR_MILLIS, seed, -1);
    shares = jobs.stream().map(job -> new JobShare(job, number, hardware, uptime)).toList();
    header =
        Frame.newBuilder()
            .setCluster("simulated")
            .setNode("node%05d".formatted(number))
            .setBootId(new UUID(seed, Noise.seed(seed, 0)).toString())
            .setCollectorStart(uptime - 12 * HOUR_MILLIS)
            .setNumber(12 * HOUR_MILLIS / 1000)
            .setUptime(uptime)
            .setMachine(hardware.machine)
            .build();
  }

  Frame frame(int second) {
    Frame.Builder frame =
        header.toBuilder()
            .setNumber(header.getNumber() + second)
            .setUptime(header.getUptime() + 1000L * second);
    double stacked = 0;
    for (JobShare share : shares) {
      stacked += share.job.secondsStacked(second);
      if (share.job.livesIn(second)) {
        frame.addJobs(share.sample(second));
      }
    }
    double idle = stacked;
    return frame.setPuBusy(PuBusy.encode(hardware.pus, pu -> busy(pu, second, idle))).build();
  }

  /** Milliseconds, in the kernel's ticks. Stacked workers leave all but their slot's first PU. */
  private long busy(int pu, int second, double stacked) {
    double before = header.getUptime() / 1000.0 * (0.8 + 0.01 * Noise.share(seed, pu));
    double seconds = second - (pu == hardware.pu(hardware.slotOf(pu), 0) ? 0 : stacked);
    return 10 * Math.round(100 * (before + seconds * (0.96 + 0.03 * Noise.share(~seed, pu))));
  }
}

package io.pinwatch.testing;

import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.RegionCounts;
import io.pinwatch.wire.Scheduler;

/** A small node whose frames have something in every part. Its job is "sample", from second 1. */
public final class SampleNode {
  private SampleNode() {}

  public static Frame frame(int second) {
    var node = new SimulatedNode("n1", Topologies.of(2, 2, 2, "7"));
    node.job("sample", "ada", 1, 99)
        .under(Scheduler.SLURM)
        .traced()
        .limitedTo(4, 1, false)
        .with(job -> job.setAllocation("0-7").setDeclaredPus(8).putMemoryBytes(1, 1L << 30))
        .process(100, 1, "solver", 0, "OMP_NUM_THREADS=2", "OMP_PLACES=cores")
        .threads(2, (thread, _) -> thread.pinned(0).runs(0.5, 0.5))
        .process(200, 1, "solver", 1)
        .threads(
            2,
            (thread, at) ->
                thread.on(1 + at).mask("1-3").hops(3, 9).runs(0.9).lives(1, 6.5 + 99 * at));
    Frame.Builder frame = node.frame(second).toBuilder();
    for (JobSample.Builder job : frame.getJobsBuilderList()) {
      job.getProcessesBuilder(0).setRegions(regions(second - 1));
    }
    return frame.build();
  }

  private static ProcessRegions regions(double seconds) {
    return ProcessRegions.newBuilder()
        .setElapsed(seconds)
        .setParallel(seconds)
        .setOffered(2 * seconds)
        .setWorked(1.5 * seconds)
        .setTeam(2)
        .addTid(100)
        .addNumber(0)
        .addWork(seconds)
        .addRegions(
            RegionCounts.newBuilder()
                .setAddress("solver:0x10")
                .setFunction("relax")
                .setTeam(2)
                .setCopies(1)
                .setInstances((long) seconds)
                .setWall(seconds)
                .setSync(seconds / 4)
                .setWait(seconds / 4)
                .setIdle(seconds / 2))
        .build();
  }
}

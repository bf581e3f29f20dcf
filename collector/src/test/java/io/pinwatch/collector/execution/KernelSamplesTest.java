package io.pinwatch.collector.execution;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

@SuppressWarnings("EnumOrdinal")
class KernelSamplesTest {
  private static final int MPI = SampleClass.MPI.ordinal();
  private static final int USEFUL = SampleClass.USEFUL.ordinal();

  private final KernelSamples kernel = new KernelSamples();
  private final Random random = new Random(1);
  private final double[] inferred = new double[SampleClass.ALL.size()];

  /** Frames of 15 periods, of which these shares are in the kernel and just after MPI's calls. */
  private void run(int frames, double inKernel, double afterCall) {
    for (int frame = 0; frame < frames; frame++) {
      int[] calls = new int[inferred.length];
      int taken = 0;
      for (int period = 0; period < 15; period++) {
        double chance = random.nextDouble();
        taken += chance >= inKernel ? 1 : 0;
        calls[MPI] += chance >= 1 - afterCall ? 1 : 0;
      }
      kernel.infer(15, taken, calls, false, inferred);
    }
  }

  @Test
  void theKernelTimeOfARankThatYieldsIsMpis() {
    run(100, 0.8, 0.08);
    assertThat(inferred[MPI]).isBetween(1130.0, 1250.0);
    assertThat(inferred[USEFUL]).isLessThan(30);
  }

  @Test
  void aCheckpointAfterALongWaitIsUseful() {
    run(100, 0.8, 0.08);
    double before = inferred[MPI];
    run(40, 1, 0);
    assertThat(inferred[MPI] - before).isLessThanOrEqualTo(32);
    assertThat(inferred[USEFUL]).isGreaterThan(530);
  }

  @Test
  void aFewYieldsDoNotClaimMuchWorkInTheKernel() {
    run(200, 0.6, 0.002);
    assertThat(inferred[MPI]).isLessThan(0.15 * inferred[USEFUL]);
  }

  @Test
  void nothingIsInferredForAThreadThatStaysOutOfTheKernel() {
    run(100, 0, 0.1);
    assertThat(inferred).containsOnly(0);
  }

  @Test
  void whatIsStillOpenAtTheEndIsUseful() {
    kernel.infer(20, 0, new int[inferred.length], true, inferred);
    assertThat(inferred[USEFUL]).isEqualTo(20);
  }
}

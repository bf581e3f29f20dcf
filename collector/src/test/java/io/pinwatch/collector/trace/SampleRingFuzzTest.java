package io.pinwatch.collector.trace;

import static io.pinwatch.collector.trace.SampleRingTest.drain;
import static io.pinwatch.collector.trace.SampleRingTest.pair;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.testing.FuzzTarget;
import java.util.List;

/** Any bytes in a ring of samples are read to their end, once. */
class SampleRingFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return List.of(
        new SampleRingTest.Records()
            .add(Ring.FORK, 0, pair(7, 3), pair(7, 3), 10, pair(3, 3), 10)
            .mapping(7, 30, "/a.so")
            .sample(SampleRing.USER_MODE, 7, 40, 1, 5000, 11, 12)
            .toArray());
  }

  @Override
  protected void check(byte[] input) {
    for (Architecture architecture : Architecture.values()) {
      SampleRing ring = SampleRingTest.ring(input, architecture);
      assertThat(drain(ring)).hasSizeLessThanOrEqualTo(input.length / 24);
      assertThat(drain(ring)).isEmpty();
    }
  }
}

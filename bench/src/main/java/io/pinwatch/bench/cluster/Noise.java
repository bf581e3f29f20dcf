package io.pinwatch.bench.cluster;

import com.carrotsearch.hppc.BitMixer;

/** Chance without state, so that any frame can be made alone, and comes out the same again. */
final class Noise {
  private Noise() {}

  static long seed(long parent, long index) {
    return BitMixer.mix64(parent + 0x9e3779b97f4a7c15L * (index + 1));
  }

  /** From 0 up to 1. */
  static double share(long parent, long index) {
    return (seed(parent, index) >>> 11) * 0x1p-53;
  }

  static int below(int bound, long parent, long index) {
    return (int) (bound * share(parent, index));
  }
}

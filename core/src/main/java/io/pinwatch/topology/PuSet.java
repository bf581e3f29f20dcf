package io.pinwatch.topology;

import java.util.BitSet;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable set of PUs, written as the kernel writes it: {@code 0-3,8}. */
public final class PuSet {
  public static final int MAX_PUS = 8192;
  public static final PuSet EMPTY = new PuSet(new BitSet());

  private static final @Nullable PuSet[] SINGLES = new @Nullable PuSet[MAX_PUS];

  private final BitSet pus;
  private final int size;

  private PuSet(BitSet pus) {
    this.pus = pus;
    this.size = pus.cardinality();
  }

  public static PuSet of(int... pus) {
    var bits = new BitSet();
    for (int pu : pus) {
      bits.set(pu);
    }
    return new PuSet(bits);
  }

  /** The set of one PU, shared among the many threads that are pinned. */
  public static PuSet only(int pu) {
    PuSet single = SINGLES[pu];
    if (single == null) {
      single = of(pu);
      SINGLES[pu] = single;
    }
    return single;
  }

  public static PuSet ofWords(long[] words) {
    return new PuSet(BitSet.valueOf(words));
  }

  /**
   * Reads a list.
   *
   * @throws IllegalArgumentException if the text is no list of PUs below {@link #MAX_PUS}
   */
  public static PuSet parse(String list) {
    var bits = new BitSet();
    if (!list.isBlank()) {
      for (String range : list.strip().split(",", -1)) {
        int dash = range.indexOf('-');
        int first = Integer.parseInt(dash < 0 ? range : range.substring(0, dash));
        int last = dash < 0 ? first : Integer.parseInt(range.substring(dash + 1));
        if (last < first || last >= MAX_PUS) {
          throw new IllegalArgumentException(
              "'" + range + "' is no range of PUs from 0 to " + (MAX_PUS - 1));
        }
        bits.set(first, last + 1);
      }
    }
    return new PuSet(bits);
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return pus.isEmpty();
  }

  public boolean contains(int pu) {
    return pu >= 0 && pus.get(pu);
  }

  public boolean isOnly(int pu) {
    return size == 1 && contains(pu);
  }

  public boolean intersects(PuSet other) {
    return pus.intersects(other.pus);
  }

  /** The lowest PU that is at least {@code from}, or -1. */
  public int next(int from) {
    return pus.nextSetBit(from);
  }

  public IntStream stream() {
    return pus.stream();
  }

  public PuSet or(PuSet other) {
    var bits = (BitSet) pus.clone();
    bits.or(other.pus);
    return new PuSet(bits);
  }

  public PuSet and(PuSet other) {
    var bits = (BitSet) pus.clone();
    bits.and(other.pus);
    return new PuSet(bits);
  }

  public PuSet without(PuSet other) {
    var bits = (BitSet) pus.clone();
    bits.andNot(other.pus);
    return new PuSet(bits);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof PuSet set && pus.equals(set.pus));
  }

  @Override
  public int hashCode() {
    return pus.hashCode();
  }

  @Override
  public String toString() {
    var list = new StringJoiner(",");
    for (int first = next(0); first >= 0; ) {
      int end = pus.nextClearBit(first);
      list.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
      first = next(end);
    }
    return list.toString();
  }
}

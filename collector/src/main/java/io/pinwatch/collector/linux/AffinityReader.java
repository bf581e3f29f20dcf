package io.pinwatch.collector.linux;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.LongObjectHashMap;
import io.pinwatch.topology.PuSet;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads affinity masks, and hands out one object for all threads that have the same. */
final class AffinityReader {
  private static final MemorySegment GET = Libc.function("sched_getaffinity");
  private static final int EINVAL = 22;
  private static final int MOST_KNOWN = 4096;

  private final Libc libc;
  private final ByteBuffer buffer = Libc.buffer(PuSet.MAX_PUS / Byte.SIZE);
  private final long address = Libc.address(buffer);
  private final LongObjectHashMap<PuSet> known = new LongObjectHashMap<>();

  /** Grows until the kernel's mask fits. */
  private int words = 1;

  AffinityReader(Libc libc) {
    this.libc = libc;
  }

  @Nullable PuSet of(int tid) {
    while ((int) libc.call(GET, tid, (long) words * Long.BYTES, address, 0, 0, 0) != 0) {
      if (libc.errno() != EINVAL || words * Long.BYTES == buffer.capacity()) {
        return null;
      }
      words *= 2;
    }
    long hash = 0;
    for (int word = 0; word < words; word++) {
      hash = BitMixer.mix64(hash + 1) ^ buffer.getLong(word * Long.BYTES);
    }
    PuSet mask = known.get(hash);
    if (mask == null) {
      if (known.size() >= MOST_KNOWN) {
        known.clear();
      }
      long[] bits = new long[words];
      buffer.asLongBuffer().get(bits);
      mask = PuSet.ofWords(bits);
      known.put(hash, mask);
    }
    return mask;
  }
}

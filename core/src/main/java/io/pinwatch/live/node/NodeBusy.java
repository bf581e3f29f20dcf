package io.pinwatch.live.node;

import io.pinwatch.frame.PuBusy;
import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.run.Pu;
import io.pinwatch.wire.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How busy each PU of a node was between two frames. All of the node's jobs share one. */
final class NodeBusy {
  static final NodeBusy UNKNOWN = new NodeBusy(-1, 1, new short[0]);

  private static final int FULL = 10_000;

  /** The uptime of the earlier frame, or -1 if there is none. */
  final long from;

  /**
   * The part of the time that the later frame's trace covers; less than 1 if frames are missing.
   */
  final double traced;

  /** In units of 1 / FULL. A window holds one of these for each second. */
  private final short[] shares;

  private NodeBusy(long from, double traced, short[] shares) {
    this.from = from;
    this.traced = traced;
    this.shares = shares;
  }

  /** Unknown unless the first frame is an earlier one of the same boot. */
  static NodeBusy since(@Nullable Frame before, Frame frame) {
    return before != null
            && before.getBootId().equals(frame.getBootId())
            && before.getUptime() < frame.getUptime()
        ? between(before, frame)
        : UNKNOWN;
  }

  static NodeBusy between(Frame earlier, Frame later) {
    double traced =
        earlier.getCollectorStart() == later.getCollectorStart()
            ? 1.0 / Math.max(1, later.getNumber() - earlier.getNumber())
            : 0;
    long millis = later.getUptime() - earlier.getUptime();
    if (millis > PuBusy.LONGEST_MILLIS || !earlier.getMachine().equals(later.getMachine())) {
      return new NodeBusy(earlier.getUptime(), traced, new short[0]);
    }
    List<Pu> pus = TopologyCoding.lookUp(later.getMachine()).pus();
    long[] rise = PuBusy.rise(earlier.getPuBusy(), later.getPuBusy(), pus.size());
    short[] shares = new short[pus.getLast().pu() + 1];
    for (int i = 0; i < rise.length; i++) {
      shares[pus.get(i).pu()] = (short) Math.min(FULL, FULL * rise[i] / millis);
    }
    return new NodeBusy(earlier.getUptime(), traced, shares);
  }

  NodeBusy untraced() {
    return new NodeBusy(from, 0, shares);
  }

  double share(int pu) {
    return pu < shares.length ? (double) shares[pu] / FULL : 0;
  }
}

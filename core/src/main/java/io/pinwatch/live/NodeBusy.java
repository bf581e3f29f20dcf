package io.pinwatch.live;

import io.pinwatch.frame.Machines;
import io.pinwatch.frame.PuBusy;
import io.pinwatch.run.Pu;
import io.pinwatch.wire.Frame;
import java.util.List;

/** How busy each PU of a node was between two frames. All of the node's jobs share one. */
final class NodeBusy {
  static final NodeBusy UNKNOWN = new NodeBusy(-1, 1, new float[0]);

  /** The uptime of the earlier frame, or -1 if there is none. */
  final long from;

  /**
   * The part of the time that the later frame's trace speaks of; less than 1 if frames are missing.
   */
  final double traced;

  private final float[] shares;

  private NodeBusy(long from, double traced, float[] shares) {
    this.from = from;
    this.traced = traced;
    this.shares = shares;
  }

  static NodeBusy between(Frame earlier, Frame later) {
    double traced =
        earlier.getCollectorStart() == later.getCollectorStart()
            ? 1.0 / Math.max(1, later.getNumber() - earlier.getNumber())
            : 0;
    long millis = later.getUptime() - earlier.getUptime();
    if (millis > PuBusy.LONGEST_MILLIS || !earlier.getMachine().equals(later.getMachine())) {
      return new NodeBusy(earlier.getUptime(), traced, new float[0]);
    }
    List<Pu> pus = Machines.lookUp(later.getMachine()).pus();
    long[] rise = PuBusy.rise(earlier.getPuBusy(), later.getPuBusy(), pus.size());
    float[] shares = new float[pus.getLast().pu() + 1];
    for (int i = 0; i < rise.length; i++) {
      shares[pus.get(i).pu()] = Math.min(1, (float) rise[i] / millis);
    }
    return new NodeBusy(earlier.getUptime(), traced, shares);
  }

  double share(int pu) {
    return pu < shares.length ? shares[pu] : 0;
  }
}

package io.pinwatch.live;

import io.pinwatch.frame.Deltas;
import io.pinwatch.frame.Machines;
import io.pinwatch.run.Pu;
import io.pinwatch.wire.Frame;
import java.util.List;

/** How busy each PU of a node was between two frames. All of the node's jobs share one. */
final class NodeBusy {
  static final NodeBusy UNKNOWN = new NodeBusy(-1, new float[0]);

  /** The uptime of the earlier frame, or -1 if there is none. */
  final long from;

  private final float[] shares;

  private NodeBusy(long from, float[] shares) {
    this.from = from;
    this.shares = shares;
  }

  static NodeBusy between(Frame earlier, Frame later) {
    if (!earlier.getMachine().equals(later.getMachine())) {
      return new NodeBusy(earlier.getUptime(), new float[0]);
    }
    List<Pu> pus = Machines.lookUp(later.getMachine()).pus();
    long[] before = Deltas.decode(earlier.getPuBusy(), pus.size());
    long[] after = Deltas.decode(later.getPuBusy(), pus.size());
    float[] shares = new float[pus.getLast().pu() + 1];
    for (int i = 0; i < after.length; i++) {
      // The kernel's counters can step back a little.
      shares[pus.get(i).pu()] =
          Math.clamp(
              (float) (after[i] - before[i]) / (later.getUptime() - earlier.getUptime()), 0, 1);
    }
    return new NodeBusy(earlier.getUptime(), shares);
  }

  double share(int pu) {
    return pu < shares.length ? shares[pu] : 0;
  }
}

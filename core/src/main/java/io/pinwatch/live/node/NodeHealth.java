package io.pinwatch.live.node;

import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.run.Pu;
import io.pinwatch.wire.Frame;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a machine's newest frames say of the machine itself.
 *
 * @param newest without its jobs
 * @param sampledAt its time, in epoch milliseconds
 * @param earlier a frame of the same boot and machine from some seconds before, if there is one
 * @param jobs how many jobs the newest frame had
 * @param sharedName its collector's name for it, if another machine has that name; otherwise empty
 */
public record NodeHealth(
    Frame newest, long sampledAt, @Nullable Frame earlier, int jobs, String sharedName) {

  public List<Pu> pus() {
    return TopologyCoding.lookUp(newest.getMachine()).pus();
  }

  /** The part of those seconds for which a PU was busy. */
  public Optional<ToDoubleFunction<Pu>> occupancy() {
    return Optional.ofNullable(earlier)
        .map(from -> NodeBusy.between(from, newest))
        .map(busy -> pu -> busy.share(pu.pu()));
  }

  /** The part of those seconds that a hypervisor took from its PUs; null if unknown. */
  public @Nullable Double stealRatio() {
    if (earlier == null
        || !earlier.hasSteal()
        || !newest.hasSteal()
        || newest.getUptime() <= earlier.getUptime()) {
      return null;
    }
    double stolen = (double) newest.getSteal() - earlier.getSteal();
    return Math.clamp(stolen / (newest.getUptime() - earlier.getUptime()) / pus().size(), 0, 1);
  }
}

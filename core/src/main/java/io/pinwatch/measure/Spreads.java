package io.pinwatch.measure;

import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.Spread;
import java.util.function.IntToDoubleFunction;

/** Arithmetic on {@link Spread}s and {@link PeerSums}. */
public final class Spreads {
  private Spreads() {}

  /** Empty if any of the values is unknown. */
  public static Spread of(int count, IntToDoubleFunction values) {
    double sum = 0;
    double max = 0;
    double min = Double.POSITIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      double value = values.applyAsDouble(i);
      sum += value;
      max = Math.max(max, value);
      min = Math.min(min, value);
    }
    return count == 0 || Double.isNaN(sum)
        ? Spread.getDefaultInstance()
        : Spread.newBuilder().setCount(count).setSum(sum).setMax(max).setMin(min).build();
  }

  /** The peers' useful time if that of all is known, else their CPU time. */
  public static Spread work(PeerSums peers) {
    return knowsUseful(peers) ? peers.getUseful() : peers.getCpu();
  }

  public static boolean knowsUseful(PeerSums peers) {
    return peers.getUseful().getCount() == peers.getCpu().getCount();
  }

  public static double mean(Spread spread) {
    return spread.getSum() / spread.getCount();
  }

  /** Mean over maximum: the POP load balance. NaN when nothing ran. */
  public static double balance(Spread spread) {
    return Math.min(1, mean(spread) / spread.getMax());
  }

  /** The time for which the others would have had to work to keep up with the busiest. */
  public static double shortfall(Spread spread) {
    return spread.getMax() * spread.getCount() - spread.getSum();
  }

  static Spread add(Spread total, Spread more, double weight) {
    if (more.getCount() == 0) {
      return total;
    }
    double min = more.getMin() * weight;
    return Spread.newBuilder()
        .setCount(total.getCount() + more.getCount())
        .setSum(total.getSum() + more.getSum() * weight)
        .setMax(Math.max(total.getMax(), more.getMax() * weight))
        .setMin(total.getCount() == 0 ? min : Math.min(total.getMin(), min))
        .build();
  }

  static PeerSums add(PeerSums total, PeerSums more, double weight) {
    return PeerSums.newBuilder()
        .setCpu(add(total.getCpu(), more.getCpu(), weight))
        .setUseful(add(total.getUseful(), more.getUseful(), weight))
        .setSamples(total.getSamples() + more.getSamples())
        .setMpi(total.getMpi() + more.getMpi() * weight)
        .setWait(total.getWait() + more.getWait() * weight)
        .setLife(total.getLife() + more.getLife() * weight)
        .setProcessLife(total.getProcessLife() + more.getProcessLife() * weight)
        .build();
  }
}

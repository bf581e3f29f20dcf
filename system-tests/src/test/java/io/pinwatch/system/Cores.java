package io.pinwatch.system;

import io.pinwatch.standalone.demo.Demo;
import io.pinwatch.testing.Needs;
import java.util.List;

public final class Cores {
  private Cores() {}

  /** A PU on each of two cores that this process may use. */
  public static List<Integer> two() {
    List<Integer> pus = Demo.usableCores();
    Needs.that(pus.size() >= 2, "two cores");
    return pus.subList(0, 2);
  }
}

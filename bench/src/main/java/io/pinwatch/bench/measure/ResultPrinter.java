package io.pinwatch.bench.measure;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;

/** The benchmarks' output. */
public final class ResultPrinter {
  private ResultPrinter() {}

  @FormatMethod
  public static void heading(String format, Object... values) {
    System.out.printf("%n== %s%n", format.formatted(values));
  }

  @FormatMethod
  public static void line(String format, Object... values) {
    System.out.println(format.formatted(values));
  }

  @FormatMethod
  public static void figure(String name, @FormatString String format, Object... values) {
    line("%-44s %s", name, format.formatted(values));
  }
}

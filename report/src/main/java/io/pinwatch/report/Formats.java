package io.pinwatch.report;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How values are written for people, in any locale. An unknown value is the empty string. */
public final class Formats {

  private Formats() {}

  /** A duration in the unit that suits it: {@code 94.8 µs}, {@code 8.55 s}, {@code 2 h 05 min}. */
  public static String seconds(@Nullable Number seconds) {
    if (seconds == null || !isFinite(seconds)) {
      return "";
    }
    double value = seconds.doubleValue();
    double size = Math.abs(value);
    if (size >= 10_000) {
      long minutes = Math.round(value / 60);
      return minutes / 60 + (minutes % 60 < 10 ? " h 0" : " h ") + minutes % 60 + " min";
    }
    if (size == 0 || size >= 0.1) {
      return fixed(value, size < 100 ? 2 : 1) + " s";
    }
    if (size >= 0.9995e-3) {
      return threeDigits(value * 1e3) + " ms";
    }
    return size >= 0.9995e-6 ? threeDigits(value * 1e6) + " µs" : threeDigits(value * 1e9) + " ns";
  }

  /** A ratio as a percentage: {@code 27.2%}. */
  public static String percent(@Nullable Number ratio) {
    return ratio != null && isFinite(ratio) ? fixed(ratio.doubleValue() * 100, 1) + "%" : "";
  }

  /** A speedup: {@code 1.26x}. */
  public static String factor(@Nullable Number factor) {
    return factor != null && isFinite(factor) ? fixed(factor.doubleValue(), 2) + "x" : "";
  }

  /** A count or a mean of counts, with two decimals unless it is whole. */
  public static String number(@Nullable Number number) {
    if (number == null || !isFinite(number)) {
      return "";
    }
    double value = number.doubleValue();
    return fixed(value, value == Math.rint(value) ? 0 : 2);
  }

  public static String coreTime(@Nullable Double seconds) {
    if (seconds == null) {
      return "";
    }
    boolean hours = seconds >= 10_000;
    double amount = hours ? seconds / 3600 : seconds;
    return number(amount < 10 ? amount : Math.rint(amount))
        + (hours ? " core-hours" : " core-seconds");
  }

  /** A time of day, to the second. */
  public static String time(long epochMillis) {
    return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
        .format(Instant.ofEpochMilli(epochMillis).atOffset(ZoneOffset.UTC));
  }

  /** Users' text with each control or direction character spelled out, as {@code \x1b}. */
  public static String visible(String text) {
    var shown = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (Character.isISOControl(c)) {
        shown.append(c < 0x10 ? "\\x0" : "\\x").append(Integer.toHexString(c));
      } else if ((c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069)) {
        shown.append("\\u").append(Integer.toHexString(c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  private static boolean isFinite(Number number) {
    return Double.isFinite(number.doubleValue());
  }

  private static String fixed(double value, int decimals) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP).toPlainString()
        : "";
  }

  private static String threeDigits(double value) {
    return fixed(value, Math.abs(value) < 9.995 ? 2 : Math.abs(value) < 99.95 ? 1 : 0);
  }
}

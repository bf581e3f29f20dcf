package io.pinwatch.run;

import io.pinwatch.topology.PuSet;

/** Numbers as they stand in a finding's sentences. */
public final class Phrases {
  private static final int LONGEST_LIST = 40;

  private Phrases() {}

  public static String percent(double ratio) {
    return Math.round(ratio * 100) + "%";
  }

  /** With one decimal, unless it is whole. */
  public static String number(double value) {
    long tenths = Math.round(value * 10);
    return tenths % 10 == 0 ? Long.toString(tenths / 10) : tenths / 10 + "." + tenths % 10;
  }

  /** "1 PU", "2.5 PUs". */
  public static String count(double value, String noun) {
    String number = number(value);
    return number + " " + noun + (number.equals("1") ? "" : noun.endsWith("s") ? "es" : "s");
  }

  /** In brackets after a space, or nothing for an empty text. */
  public static String aside(String text) {
    return text.isEmpty() ? "" : " (" + text + ")";
  }

  public static String pus(PuSet pus) {
    String list = pus.toString();
    return list.length() > LONGEST_LIST
        ? count(pus.size(), "PU")
        : (pus.size() == 1 ? "PU " : "PUs ") + list;
  }
}

package io.pinwatch.report.text;

import java.util.List;

/** A position in a list that is longer than the screen. */
final class Scroll {
  private int first;
  private int page = 1;
  private int last;

  /** Keys that do not scroll are ignored. */
  void press(Key key) {
    int wanted =
        switch (key) {
          case UP -> first - 1;
          case DOWN -> first + 1;
          case PAGE_UP -> first - page;
          case PAGE_DOWN -> first + page;
          case HOME -> 0;
          case END -> last;
          default -> first;
        };
    first = Math.clamp(wanted, 0, last);
  }

  /** The items that are visible in that many lines. */
  <T> List<T> visible(List<T> items, int lines) {
    page = Math.max(1, lines);
    last = Math.max(0, items.size() - page);
    first = Math.min(first, last);
    return items.subList(first, Math.min(items.size(), first + page));
  }

  /** Such as {@code 6-10 of 64}, for what {@link #visible} last returned. */
  String position(int count) {
    return Math.min(count, first + 1) + "-" + Math.min(count, first + page) + " of " + count;
  }
}

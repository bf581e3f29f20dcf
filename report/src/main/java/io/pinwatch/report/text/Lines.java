package io.pinwatch.report.text;

import io.pinwatch.report.Formats;
import java.util.ArrayList;
import java.util.List;

/** The output so far. All text enters here, and has its control characters made visible. */
final class Lines {
  enum Style {
    PLAIN(""),
    BOLD("1"),
    FAINT("2"),
    REVERSE("7"),
    RED("1;31"),
    YELLOW("1;33"),
    GREEN("32");

    private final String code;

    Style(String code) {
      this.code = code;
    }
  }

  private final Screen screen;
  private final List<String> lines = new ArrayList<>();

  Lines(Screen screen) {
    this.screen = screen;
  }

  int width() {
    return screen.width();
  }

  int count() {
    return lines.size();
  }

  List<String> list() {
    return List.copyOf(lines);
  }

  void append(Lines more) {
    lines.addAll(more.lines);
  }

  /** Drops all but the first lines. */
  void keep(int count) {
    lines.subList(count, lines.size()).clear();
  }

  /** One line, cut to the width. */
  void add(Style style, String text) {
    put(style, clip(Formats.visible(text).stripTrailing(), width()));
  }

  void gap() {
    if (!lines.isEmpty() && !lines.getLast().isEmpty()) {
      lines.add("");
    }
  }

  void heading(String text) {
    gap();
    add(Style.BOLD, text);
  }

  /** Wraps prose. What stands between backticks stays on one line, so that it can be copied. */
  void paragraph(Style style, String lead, String text) {
    wrap(style, lead, words(text));
  }

  /** Fills lines with pieces that are never split. */
  void wrap(Style style, String lead, List<String> pieces) {
    var line = new StringBuilder(lead);
    for (String piece : pieces) {
      String word = Formats.visible(piece);
      if (line.length() > lead.length() && line.length() + 1 + word.length() > width()) {
        put(style, line.toString().stripTrailing());
        line = new StringBuilder(" ".repeat(lead.length()));
      }
      line.append(line.length() > lead.length() ? " " : "").append(word);
    }
    put(style, line.toString().stripTrailing());
  }

  static String clip(String text, int width) {
    if (text.length() <= width) {
      return text;
    }
    int end = Character.isLowSurrogate(text.charAt(width - 1)) ? width - 2 : width - 1;
    return text.substring(0, end) + "…";
  }

  private static List<String> words(String text) {
    var words = new ArrayList<String>();
    boolean quoted = false;
    int start = 0;
    for (int at = 0; at < text.length(); at++) {
      quoted ^= text.charAt(at) == '`';
      if (text.charAt(at) == ' ' && !quoted) {
        words.add(text.substring(start, at));
        start = at + 1;
      }
    }
    words.add(text.substring(start));
    return words;
  }

  private void put(Style style, String line) {
    // A live view must know its height, so it cannot leave wrapping to the terminal.
    int step = screen.height() == null ? Math.max(1, line.length()) : width();
    for (int at = 0; at < line.length(); at += step) {
      String part = line.substring(at, Math.min(line.length(), at + step));
      boolean painted = screen.colour() && style != Style.PLAIN;
      lines.add(painted ? "\033[" + style.code + "m" + part + "\033[0m" : part);
    }
  }

  @Override
  public String toString() {
    return String.join("\n", lines) + "\n";
  }
}

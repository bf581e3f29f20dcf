package io.pinwatch.report.text;

import org.jspecify.annotations.Nullable;

/** What a key asks of the live view. Where {@code top} has a key for it, that key is used. */
public enum Key {
  QUIT,
  UP,
  DOWN,
  PAGE_UP,
  PAGE_DOWN,
  HOME,
  END,
  LEFT,
  RIGHT,
  PREVIOUS_ORDER,
  NEXT_ORDER,
  REVERSE,
  MAP,
  REPORT,
  HELP,
  BACK;

  /** Reads the characters that a terminal sends for one key. Null if that key has no use. */
  public static @Nullable Key of(String sequence) {
    return switch (sequence) {
      case "q", "Q", "\034" -> QUIT;
      case "k", "\033[A", "\033OA" -> UP;
      case "j", "\033[B", "\033OB" -> DOWN;
      case "b", "\033[5~" -> PAGE_UP;
      case " ", "\033[6~" -> PAGE_DOWN;
      case "g", "\033[H", "\033OH", "\033[1~", "\033[7~" -> HOME;
      case "G", "\033[F", "\033OF", "\033[4~", "\033[8~" -> END;
      case "\033[D", "\033OD" -> LEFT;
      case "\033[C", "\033OC" -> RIGHT;
      case "<" -> PREVIOUS_ORDER;
      case ">" -> NEXT_ORDER;
      case "R" -> REVERSE;
      case "m" -> MAP;
      case "f" -> REPORT;
      case "h", "?" -> HELP;
      case "\033" -> BACK;
      default -> null;
    };
  }
}

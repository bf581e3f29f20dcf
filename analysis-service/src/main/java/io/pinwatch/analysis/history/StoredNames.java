package io.pinwatch.analysis.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import java.util.regex.Pattern;

/** Users' text in a form that both databases can store and index. */
final class StoredNames {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");
  private static final int LONGEST = 200;
  private static final int KEPT = 160;

  private StoredNames() {}

  static String printable(String text) {
    return CONTROL.matcher(text).replaceAll("\uFFFD");
  }

  /** Two long names stay different, through a digest in place of their ends. */
  static String of(String name) {
    String text = printable(name);
    return text.codePointCount(0, text.length()) <= LONGEST
        ? text
        : text.substring(0, text.offsetByCodePoints(0, KEPT))
            + "…"
            + UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
  }
}

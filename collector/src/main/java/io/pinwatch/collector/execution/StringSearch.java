package io.pinwatch.collector.execution;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.pinwatch.collector.execution.CodeRule.Subject;
import io.pinwatch.collector.execution.ElfFile.Section;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds many rules' patterns in a section in one pass, and keeps only the places that match. */
final class StringSearch {
  static final int MOST_BYTES = 64 << 20;

  private static final int MOST_MATCHES = 32_768;
  private static final int OVERLAP = 128;
  private static final int BUCKETS = 2048;

  /**
   * A rule's bytes.
   *
   * @param anywhere whether they may start inside a string. A linker lets a name share the end of a
   *     longer one, so this holds for whole names too.
   */
  @SuppressWarnings("ArrayRecordComponent") // Needles are never compared.
  private record Needle(byte[] bytes, boolean anywhere, CodeRule rule, @Nullable Needle next) {}

  private final @Nullable Needle[] byFirstBytes = new Needle[BUCKETS];

  StringSearch(List<CodeRule> rules) {
    // Each bucket is filled from its end, so that the first rule is tried first.
    for (CodeRule rule : rules.reversed()) {
      String pattern = rule.pattern();
      boolean prefix = pattern.endsWith("*");
      String end = rule.subject() == Subject.TEXT ? "" : "\0";
      byte[] bytes =
          (prefix ? pattern.substring(0, pattern.length() - 1) : pattern + end)
              .getBytes(ISO_8859_1);
      int bucket = bucket(bytes, 0);
      byFirstBytes[bucket] = new Needle(bytes, !prefix, rule, byFirstBytes[bucket]);
    }
  }

  /** The rules that match, by their position in the section. */
  IntObjectHashMap<CodeRule> search(ElfFile file, Section section) throws IOException {
    var matches = new IntObjectHashMap<CodeRule>();
    file.forEachPiece(
        section,
        MOST_BYTES,
        OVERLAP,
        (position, bytes, length, readable) -> {
          for (int at = 0; at < length && matches.size() < MOST_MATCHES; at++) {
            CodeRule inside = match(bytes, at, readable, false);
            if (inside != null) {
              matches.putIfAbsent(position + at, inside);
            }
            CodeRule following = bytes[at] == 0 ? matchName(bytes, at + 1, readable) : null;
            if (following != null) {
              matches.put(position + at + 1, following);
            }
          }
        });
    return matches;
  }

  /** A C++ function's name, such as _Z15tMPI_Event_waitP12tMPI_Event_t, starts with its length. */
  private @Nullable CodeRule matchName(byte[] bytes, int from, int end) {
    int at = from;
    if (end - at > 5 && bytes[at] == '_' && bytes[at + 1] == 'Z' && bytes[at + 2] != 'N') {
      at += bytes[at + 2] == 'L' ? 3 : 2;
      for (int digits = 0; digits < 2 && bytes[at] >= '0' && bytes[at] <= '9'; digits++) {
        at++;
      }
    }
    return match(bytes, at, end, true);
  }

  private @Nullable CodeRule match(byte[] bytes, int at, int end, boolean atStart) {
    Needle needle = at + 2 < end ? byFirstBytes[bucket(bytes, at)] : null;
    for (; needle != null; needle = needle.next()) {
      int length = needle.bytes().length;
      if ((atStart || needle.anywhere())
          && at + length <= end
          && Arrays.equals(bytes, at, at + length, needle.bytes(), 0, length)) {
        return needle.rule();
      }
    }
    return null;
  }

  private static int bucket(byte[] bytes, int at) {
    return (bytes[at] * 961 + bytes[at + 1] * 31 + bytes[at + 2]) & (BUCKETS - 1);
  }
}

package io.pinwatch.collector.regions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.regions.RegionLimits;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A parallel construct, as the probe names it. The job can choose each of its texts.
 *
 * @param offset of the return address in the module's file
 * @param code the offset whose source line stands for the region
 */
record ParallelConstruct(
    String module, long offset, long code, String symbol, boolean invokedByProgram) {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}]");
  private static final Pattern CLONE_SUFFIX =
      Pattern.compile("( \\[clone |\\.(_omp_fn|omp_outlined|constprop|isra|part|cold|llvm)\\b).*");
  private static final int LONGEST_MODULE = 80;

  /** Null until the probe has described it. */
  static @Nullable ParallelConstruct parse(ByteBuffer bytes) {
    if (bytes.getInt(TableLayout.SITE_DESCRIBED) == 0) {
      return null;
    }
    return new ParallelConstruct(
        text(bytes, TableLayout.SITE_MODULE, TableLayout.SITE_SIZE),
        bytes.getLong(TableLayout.SITE_OFFSET),
        bytes.getLong(TableLayout.SITE_CODE),
        text(bytes, TableLayout.SITE_SYMBOL, TableLayout.SITE_MODULE),
        bytes.getInt(TableLayout.SITE_BY_PROGRAM) != 0);
  }

  String address() {
    String file = module.isEmpty() ? "unknown" : fileName(module);
    return tidy(file, LONGEST_MODULE) + ":0x" + Long.toHexString(offset);
  }

  /** A function as people call it: without its parameters and the compiler's suffixes. */
  static String functionName(String symbol) {
    String plain = CLONE_SUFFIX.matcher(symbol).replaceFirst("");
    return tidy(withoutParameters(plain), RegionLimits.NAME_LENGTH);
  }

  private static String withoutParameters(String name) {
    if (!name.endsWith(")") && !name.endsWith(") const")) {
      return name;
    }
    int depth = 0;
    for (int at = name.lastIndexOf(')'); at > 0; at--) {
      depth += name.charAt(at) == ')' ? 1 : name.charAt(at) == '(' ? -1 : 0;
      if (depth == 0) {
        return name.substring(0, at);
      }
    }
    return name;
  }

  static String fileName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  static String tidy(String text, int limit) {
    String cut = text.length() <= limit ? text : text.substring(0, limit - 1) + "…";
    return CONTROL.matcher(cut).replaceAll("?");
  }

  private static String text(ByteBuffer bytes, int from, int limit) {
    int end = from;
    while (end < limit && bytes.get(end) != 0) {
      end++;
    }
    return UTF_8.decode(bytes.slice(from, end - from)).toString();
  }
}

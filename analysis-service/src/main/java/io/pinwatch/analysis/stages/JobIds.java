package io.pinwatch.analysis.stages;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.service.UploadId;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * A job asks for an id, such as {@code 4711}, which only one run can hold at a time. Every run also
 * has a run id for good, such as {@code 4711~3f9a0c52be17}.
 */
final class JobIds {
  private static final int DIGITS = 12;
  private static final Pattern QUALIFIER = Pattern.compile("~[0-9a-f]{" + DIGITS + "}$");

  private JobIds() {}

  static String runId(String asked, String firstJobOnNode) {
    long digest = UUID.nameUUIDFromBytes(firstJobOnNode.getBytes(UTF_8)).getLeastSignificantBits();
    return asked + "~" + HexFormat.of().toHexDigits(digest, DIGITS);
  }

  /** No job may pose as an upload or as another's run, nor have an id that no URL can name. */
  static boolean mayBeHeld(String asked) {
    return !QUALIFIER.matcher(asked).find()
        && UploadId.ofJob(asked).isEmpty()
        && !asked.isEmpty()
        && !asked.equals(".")
        && !asked.equals("..");
  }
}

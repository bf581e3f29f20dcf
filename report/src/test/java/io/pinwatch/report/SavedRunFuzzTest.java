package io.pinwatch.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.findings.Thresholds;
import io.pinwatch.measure.MetricsCoding;
import io.pinwatch.report.read.Ranks;
import io.pinwatch.report.read.Reports;
import io.pinwatch.run.Run;
import io.pinwatch.testing.FuzzTarget;
import java.io.IOException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A saved run is refused by its name, or can be measured, compared, joined and shown. */
class SavedRunFuzzTest extends FuzzTarget {
  private static final Run OTHER_RANK =
      SampleRuns.of(SampleRuns.FULL.replace("\"rank\":0", "\"rank\":1"));

  private static final List<MatchResult> VALUES =
      Pattern.compile("(?<=\":)(\"[^\"]*\"|[0-9.E-]+)").matcher(SampleRuns.FULL).results().toList();

  private static final List<String> NUMBERS =
      List.of("null", "0", "-1", "1", "10", "8191", "2147483647", "-2147483648", "1e308", "5e-324");

  private static final List<String> TEXTS =
      List.of("null", "\"\"", "\" \"", "\"0-8191\"", "\"`\"", "\"\\u001b\\n\"", "\"\\ud83d\"");

  @Override
  protected List<byte[]> seeds() {
    return List.of(SampleRuns.FULL.getBytes(UTF_8), new byte[] {30, 2, 42, 1});
  }

  @Override
  protected void check(byte[] input) throws IOException {
    List<Run> runs;
    try {
      runs = Reports.read("input", input.length > 0 && input[0] == '{' ? input : edited(input));
    } catch (ReportException refusal) {
      assertThat(refusal.getMessage()).startsWith("input");
      return;
    }
    runs.forEach(
        run ->
            assertThat(MetricsCoding.parse(MetricsCoding.toRecord(run.metrics())))
                .isEqualTo(run.metrics()));
    List<Run> both = Stream.concat(runs.stream(), Stream.of(OTHER_RANK)).toList();
    Renderings.check(both);
    Renderings.check(Ranks.join(both, Thresholds.DEFAULTS));
  }

  /** Most damage to JSON is a syntax error, so pairs of bytes pick a value and its replacement. */
  private static byte[] edited(byte[] edits) {
    String[] replacements = new String[VALUES.size()];
    for (int at = 0; at + 1 < edits.length; at += 2) {
      int value = Math.floorMod(edits[at], VALUES.size());
      List<String> choices = VALUES.get(value).group().startsWith("\"") ? TEXTS : NUMBERS;
      replacements[value] = choices.get(Math.floorMod(edits[at + 1], choices.size()));
    }
    var document = new StringBuilder(SampleRuns.FULL);
    for (int value = VALUES.size() - 1; value >= 0; value--) {
      if (replacements[value] != null) {
        document.replace(VALUES.get(value).start(), VALUES.get(value).end(), replacements[value]);
      }
    }
    return document.toString().getBytes(UTF_8);
  }
}

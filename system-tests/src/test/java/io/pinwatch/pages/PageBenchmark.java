package io.pinwatch.pages;

import io.pinwatch.report.html.Links;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Run;
import io.pinwatch.system.Up;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How soon large pages are usable. It runs only when named: see docs/performance.md. */
class PageBenchmark {
  private static final int REPEATS = 5;

  private static final String MILLIS_UNTIL_PAINTED =
      """
      const done = arguments[0];
      const painted = () => requestAnimationFrame(() => setTimeout(() => done(Math.round(performance.now()))));
      const check = () => (document.body.classList.contains("ready") ? painted() : setTimeout(check, 5));
      check();""";

  @ParameterizedTest
  @CsvSource({"1,128", "1,10000", "2,50000", "1000,100", "4000,25"})
  void open(int nodes, int threads, @TempDir Path folder) throws IOException {
    Run run = MadeUpRuns.stacked(nodes, threads, nodes > 1000 ? 32 : 128);
    try (var browser = new Browser(folder)) {
      long started = System.nanoTime();
      Path file = browser.write(run);
      long written = (System.nanoTime() - started) / 1_000_000;
      System.out.printf(
          "%d nodes x %d threads: a file of %.1f MB is written in %d ms, and usable in %s%n",
          nodes,
          threads,
          Files.size(file) / 1e6,
          written,
          timeToUse(browser, file.toUri().toString()));
      try (var up = new Up(folder)) {
        String id = up.site().upload(RunJson.bytes(List.of(run))).getFirst();
        up.site().awaitEnd(id);
        browser.open(up.loginLink());
        System.out.printf(
            "%d nodes x %d threads: a served page is usable in %s%n",
            nodes, threads, timeToUse(browser, up.site().url() + Links.job(id)));
      }
    }
  }

  private static String timeToUse(Browser browser, String url) {
    long[] millis = new long[REPEATS];
    for (int at = 0; at < REPEATS; at++) {
      browser.driver.get("about:blank");
      browser.driver.get(url);
      millis[at] = (Long) browser.driver.executeAsyncScript(MILLIS_UNTIL_PAINTED);
    }
    Arrays.sort(millis);
    return "%d ms (median), %d ms (worst)".formatted(millis[REPEATS / 2], millis[REPEATS - 1]);
  }
}

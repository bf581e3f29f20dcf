package io.pinwatch.pages;

import io.pinwatch.run.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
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
      long[] usable =
          LongStream.range(0, REPEATS)
              .map(
                  _ -> {
                    browser.driver.get("about:blank");
                    browser.driver.get(file.toUri().toString());
                    return (Long) browser.driver.executeAsyncScript(MILLIS_UNTIL_PAINTED);
                  })
              .sorted()
              .toArray();
      System.out.printf(
          "%d nodes x %d threads: %.1f MB, written in %d ms, usable in %d ms (median), %d ms (worst)%n",
          nodes,
          threads,
          Files.size(file) / 1e6,
          written,
          usable[REPEATS / 2],
          usable[REPEATS - 1]);
    }
  }
}

package io.pinwatch.bench.features;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.bench.Options;
import io.pinwatch.bench.measure.Quartiles;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.pages.Browser;
import io.pinwatch.report.html.PageLinks;
import io.pinwatch.report.json.RunJson;
import io.pinwatch.run.Run;
import io.pinwatch.system.HttpEndpoint;
import io.pinwatch.system.RunningUp;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One run's way from its upload to the API and to a page in headless Chromium. */
public final class PageTimings {
  private static final String MILLIS_UNTIL_PAINTED =
      """
      const done = arguments[0];
      const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now())));
      const check = () => (document.body.classList.contains("ready") ? painted() : setTimeout(check, 5));
      check();\
      """;

  private final HttpEndpoint site;
  private final Browser browser;
  private final int times;

  private PageTimings(HttpEndpoint site, Browser browser, int times) {
    this.site = site;
    this.browser = browser;
    this.times = times;
  }

  public static void measure(Options options, Path folder) throws Exception {
    int times = options.size(3, 1);
    int smallest = options.size(1000, 100);
    ResultPrinter.heading("Uploads and pages: seconds, the median of %d", times);
    try (var browser = new Browser(folder);
        RunningUp up = options.up(folder, Map.of())) {
      browser.open(up.loginLink());
      var pages = new PageTimings(up.site(), browser, times);
      // The server's first answers are slow, which would hide how the later ones grow.
      pages.add(new Growth("", smallest), Shape.WIDE.run(10 * smallest).withName("warm-up"));
      for (Shape shape : Shape.values()) {
        var growth = new Growth(shape.unit, smallest);
        for (int threads : growth.sizes()) {
          pages.add(growth, shape.run(threads));
        }
        growth.show();
      }
    }
  }

  private void add(Growth growth, Run run) throws Exception {
    var ids = new ArrayList<String>();
    var files = new ArrayList<byte[]>();
    for (int time = 0; time < times; time++) {
      // The same file again would be known already.
      files.add(RunJson.bytes(List.of(run.withName(run.name() + time))));
    }
    growth.add(
        "upload, until it is listed",
        Quartiles.ofSeconds(times, () -> ids.add(upload(files.removeLast()))).median());
    String id = ids.getLast();
    growth.add("the job from the API", secondsToGet(site, "/api/v1/jobs/" + id, times));
    growth.add("its served page, until usable", secondsToUse(site.url() + PageLinks.job(id)));
    growth.add("its page as a file, until usable", secondsToUse("" + browser.write(run).toUri()));
  }

  private String upload(byte[] file) {
    String id = site.upload(file).getFirst();
    HttpEndpoint.eventually()
        .pollInterval(Duration.ofMillis(10))
        .until(() -> site.json("/api/v1/jobs?job=" + id).getInteger("total") == 1);
    return id;
  }

  static double secondsToGet(HttpEndpoint site, String path, int times) throws Exception {
    return Quartiles.ofSeconds(times, () -> assertThat(site.get(path).statusCode()).isEqualTo(200))
        .median();
  }

  private double secondsToUse(String url) {
    var seconds = new ArrayList<Double>();
    for (int time = 0; time < times; time++) {
      browser.driver.get("about:blank");
      browser.driver.get(url);
      Object millis = browser.driver.executeAsyncScript(MILLIS_UNTIL_PAINTED);
      seconds.add(((Number) Objects.requireNonNull(millis)).doubleValue() / 1e3);
    }
    return new Quartiles(seconds).median();
  }
}

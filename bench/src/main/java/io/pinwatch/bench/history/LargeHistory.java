package io.pinwatch.bench.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.analysis.history.Database;
import io.pinwatch.analysis.history.HistoryWriter;
import io.pinwatch.analysis.history.Retention;
import io.pinwatch.analysis.history.TopicRecord;
import io.pinwatch.bench.Options;
import io.pinwatch.bench.measure.Quartiles;
import io.pinwatch.bench.measure.ResultPrinter;
import io.pinwatch.system.RunningUp;
import io.pinwatch.testing.LocalPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.postgresql.ds.PGSimpleDataSource;
import org.sqlite.SQLiteDataSource;

/**
 * Fills each database through the history's own writer, starts {@code up} on it, and times its
 * answers.
 */
public final class LargeHistory {
  private static final int BATCH = 2000;

  private final Options options;
  private final Path folder;
  private final int jobs;

  private LargeHistory(Options options, Path folder) {
    this.options = options;
    this.folder = folder;
    this.jobs = options.jobs(5_000_000, 20_000);
  }

  public static void measure(Options options, Path folder) throws Exception {
    if (options.has(Options.DatabaseKind.EMBEDDED)) {
      new LargeHistory(options, Files.createDirectory(folder.resolve("embedded"))).onEmbedded();
    }
    if (options.has(Options.DatabaseKind.POSTGRESQL)) {
      new LargeHistory(options, Files.createDirectory(folder.resolve("postgresql"))).onPostgres();
    }
  }

  private void onEmbedded() throws Exception {
    Path file = Files.createDirectories(folder.resolve("data/state")).resolve("history.db");
    var source = new SQLiteDataSource();
    source.setUrl("jdbc:sqlite:" + file + "?journal_mode=WAL&synchronous=OFF&cache_size=-16000");
    fill("the embedded database", Database.sqlite(source));
    ResultPrinter.figure("On disk", "%,d bytes a job", Files.size(file) / jobs);
    ask(Map.of());
  }

  private void onPostgres() throws Exception {
    try (var server = new LocalPostgres("shared_buffers=2GB", "max_wal_size=4GB")) {
      var source = new PGSimpleDataSource();
      source.setUrl(server.jdbcUrl() + "?reWriteBatchedInserts=true");
      source.setUser(LocalPostgres.USER);
      fill("PostgreSQL", Database.postgres(source));
      // As the server does by itself, a minute later.
      server.execute("VACUUM ANALYZE");
      ask(Map.of("PINWATCH_DATABASE_URL", server.url()));
    }
  }

  private void fill(String name, Database database) throws Exception {
    ResultPrinter.heading(
        "%,d jobs in %s (targets: start 10 s, list 100 ms, waste 1,000 ms)", jobs, name);
    database.migrate();
    long now = System.currentTimeMillis();
    var writer =
        new HistoryWriter(
            database, new Retention(Duration.ofDays(30), Duration.ofDays(731)), "bench");
    var past = new PastJobs(jobs, now);
    double seconds =
        Quartiles.ofSeconds(
                1,
                () -> {
                  for (int from = 0; from < jobs; from += BATCH) {
                    writer.write(
                        Map.of(),
                        IntStream.range(from, Math.min(jobs, from + BATCH))
                            .mapToObj(offset -> new TopicRecord(0, offset, now, past.next()))
                            .toList(),
                        now);
                  }
                })
            .median();
    ResultPrinter.figure("Filling it", "%.0f s, %,.0f records a second", seconds, jobs / seconds);
  }

  private void ask(Map<String, String> settings) throws Exception {
    long launched = System.nanoTime();
    try (RunningUp up = options.up(folder, settings)) {
      up.site().awaitAnswer("/api/v1/jobs", up.server());
      ResultPrinter.figure(
          "From the start of up to its first list", "%.1f s", (System.nanoTime() - launched) / 1e9);
      assertThat(
              up.site()
                  .json("/api/v1/waste?by=account&since=31d")
                  .getJsonObject("total")
                  .getInteger("jobs"))
          .isEqualTo(jobs);
      for (String path :
          List.of(
              "jobs",
              "jobs?offset=5000",
              "jobs?state=running",
              "jobs?since=14d&until=13d",
              "jobs?q=" + PastJobs.idOf(jobs / 2),
              "jobs?q=no-such-job",
              "jobs?q=anneal",
              "jobs?q=anneal-417",
              "jobs?q=user0003+fold",
              "jobs?user=user0000",
              "jobs?user=user1500",
              "jobs?account=project077&since=7d",
              "jobs?node=node0815",
              "jobs?cause=ranks",
              "waste?by=account&since=30d",
              "waste?by=user&since=30d",
              "waste?by=node&since=30d")) {
        Quartiles.Action get =
            () -> assertThat(up.site().get("/api/v1/" + path).statusCode()).isEqualTo(200);
        Quartiles seconds = Quartiles.ofSeconds(options.size(9, 3), get);
        ResultPrinter.figure(
            path, "%.0f ms, at most %.0f", 1000 * seconds.median(), 1000 * seconds.most());
      }
    }
  }
}

package io.pinwatch.analysis.history;

import io.agroal.api.AgroalDataSource;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pinwatch.service.topics.Topic;
import io.pinwatch.service.topics.Topics;
import io.quarkus.agroal.DataSource;
import io.quarkus.arc.InjectableInstance;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.util.ExceptionUtil;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/**
 * Fills the history on a thread of its own for as long as the service lives. Nothing else waits for
 * that thread, so a database that is slow or down delays no finding.
 */
@Singleton
class HistoryService {
  private static final Logger LOG = Logger.getLogger(HistoryService.class);
  private static final Duration RETRY = Duration.ofSeconds(2);
  private static final Duration TIDY_INTERVAL = Duration.ofSeconds(10);

  /** For so long after the start, a query waits for the records that a restart has left unread. */
  private static final Duration OPENING = Duration.ofSeconds(10);

  /** A power cut may have cost Kafka its last records, whose offsets are then used again. */
  private static final Duration READ_AGAIN = Duration.ofMinutes(5);

  private static final int USUAL_LAG = 5000;

  private final Topics topics;
  private final Database database;
  private final Retention retention;
  private final Path folder;
  private final Thread thread = Thread.ofPlatform().name("history").daemon().unstarted(this::run);
  private final CountDownLatch opened = new CountDownLatch(1);
  private final long createdAt = System.nanoTime();
  private volatile long lag;
  private volatile boolean failing;
  private volatile boolean stopped;

  HistoryService(
      Topics topics,
      Config config,
      @DataSource("embedded") InjectableInstance<AgroalDataSource> embedded,
      @DataSource("shared") InjectableInstance<AgroalDataSource> shared) {
    this.topics = topics;
    this.database =
        config.getOptionalValue(DatabaseSettings.URL, String.class).isPresent()
            ? Database.postgres(shared.get())
            : Database.sqlite(embedded.get());
    this.retention =
        new Retention(
            config.getValue("pinwatch.history", Duration.class),
            config.getValue("pinwatch.keep-totals", Duration.class));
    this.folder = Path.of(config.getValue("pinwatch.state-dir", String.class));
  }

  @Produces
  @Singleton
  History history() {
    return new History(database, retention, InstantSource.system(), this::isCatchingUp);
  }

  private boolean isCatchingUp() {
    try {
      long patience = OPENING.toNanos() - (System.nanoTime() - createdAt);
      return !opened.await(patience, TimeUnit.NANOSECONDS) || failing || lag > USUAL_LAG;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  void start(@Observes StartupEvent unused, MeterRegistry meters) {
    Gauge.builder("pinwatch.history.up", () -> failing ? 0 : 1)
        .description("1 while job records reach the database")
        .register(meters);
    Gauge.builder("pinwatch.history.lag.records", () -> lag)
        .description("Job records that are not yet in the database")
        .register(meters);
    thread.start();
  }

  void stop(@Observes ShutdownEvent unused) throws InterruptedException {
    stopped = true;
    thread.interrupt();
    var _ = thread.join(RETRY);
  }

  private void run() {
    while (!stopped) {
      try {
        follow();
      } catch (IOException | SQLException | RuntimeException | LinkageError e) {
        if (!stopped) {
          waitAfter(e);
        }
      }
    }
  }

  private void waitAfter(Throwable failure) {
    if (!failing) {
      LOG.warnf(
          "The history is not being updated, and will catch up when it can: %s",
          ExceptionUtil.getRootCause(failure));
    }
    failing = true;
    LockSupport.parkNanos(RETRY.toNanos());
  }

  private void follow() throws IOException, SQLException {
    Files.createDirectories(folder);
    database.migrate();
    var writer = new HistoryWriter(database, retention, topics.id(Topic.JOB_RECORDS));
    try (var reader = new RecordReader(topics)) {
      Map<Integer, Long> ends = reader.offsetsAt(Long.MAX_VALUE);
      Map<Integer, Long> offsets =
          writer.rewind(reader.offsetsAt(System.currentTimeMillis() - READ_AGAIN.toMillis()));
      long nextTidy = 0;
      while (!stopped) {
        reader.goOnFrom(offsets);
        if (opened.getCount() > 0 && hasReached(offsets, ends)) {
          opened.countDown();
        }
        List<TopicRecord> records = reader.poll();
        long now = System.currentTimeMillis();
        offsets = writer.write(offsets, records, now);
        lag = reader.lag();
        if (records.isEmpty() && lag == 0) {
          // The topic's last records may have expired.
          opened.countDown();
        }
        if (now >= nextTidy && !writer.tidy(now, reader.readUntil(now))) {
          nextTidy = now + TIDY_INTERVAL.toMillis();
        }
        if (failing) {
          LOG.info("The history is being updated again");
          failing = false;
        }
      }
    }
  }

  private static boolean hasReached(Map<Integer, Long> offsets, Map<Integer, Long> ends) {
    return ends.entrySet().stream()
        .allMatch(end -> offsets.getOrDefault(end.getKey(), 0L) >= end.getValue());
  }
}

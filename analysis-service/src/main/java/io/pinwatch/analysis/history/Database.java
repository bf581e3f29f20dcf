package io.pinwatch.analysis.history;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** The history's database: its schema and its transactions. */
public final class Database {
  private static final Duration LONGEST_READ = Duration.ofSeconds(10);

  private final DataSource source;
  private final Dialect dialect;

  interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  private Database(DataSource source, Dialect dialect) {
    this.source = source;
    this.dialect = dialect;
  }

  public static Database sqlite(DataSource source) {
    return new Database(source, new SqliteDialect());
  }

  public static Database postgres(DataSource source) {
    return new Database(source, new PostgresDialect());
  }

  Dialect dialect() {
    return dialect;
  }

  public void migrate() {
    Flyway.configure(Database.class.getClassLoader())
        .dataSource(source)
        .locations("classpath:db/history/common", "classpath:db/history/" + dialect.name())
        .failOnMissingLocations(true)
        .placeholders(dialect.placeholders())
        .load()
        .migrate();
  }

  <T> T read(Work<T> work) throws SQLException {
    return inTransaction(
        connection -> {
          dialect.beginReading(connection, LONGEST_READ);
          return work.run(connection);
        });
  }

  <T> T write(Work<T> work) throws SQLException {
    return inTransaction(
        connection -> {
          dialect.beginWriting(connection);
          return work.run(connection);
        });
  }

  private <T> T inTransaction(Work<T> work) throws SQLException {
    try (Connection connection = source.getConnection()) {
      connection.setAutoCommit(false);
      try {
        T result = work.run(connection);
        connection.commit();
        return result;
      } catch (SQLException | RuntimeException e) {
        rollBack(connection, e);
        throw e;
      }
    }
  }

  private static void rollBack(Connection connection, Exception cause) {
    try {
      connection.rollback();
    } catch (SQLException e) {
      cause.addSuppressed(e);
    }
  }
}

package io.pinwatch.analysis.history;

import io.pinwatch.testing.LocalPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.UUID;
import org.postgresql.ds.PGSimpleDataSource;
import org.sqlite.SQLiteDataSource;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** Empty databases of both kinds. PostgreSQL runs in a container where a Docker engine answers. */
public final class TestDatabases implements AutoCloseable {
  private final PGSimpleDataSource source = new PGSimpleDataSource();
  private AutoCloseable server;

  public static Database sqlite(Path folder) {
    var source = new SQLiteDataSource();
    source.setUrl("jdbc:sqlite:" + folder.resolve(UUID.randomUUID() + ".db") + "?synchronous=OFF");
    return migrated(Database.sqlite(source));
  }

  /** It empties the database that it returned before. */
  Database postgres() throws Exception {
    if (server == null) {
      start();
    }
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    }
    return migrated(Database.postgres(source));
  }

  private void start() throws Exception {
    if (DockerClientFactory.instance().isDockerAvailable()) {
      var container = new PostgreSQLContainer("postgres:17");
      container.start();
      source.setUrl(container.getJdbcUrl());
      source.setUser(container.getUsername());
      source.setPassword(container.getPassword());
      server = container;
    } else {
      var local = new LocalPostgres("fsync=off");
      source.setUrl(local.jdbcUrl());
      source.setUser(LocalPostgres.USER);
      server = local;
    }
    source.setReWriteBatchedInserts(true);
  }

  private static Database migrated(Database database) {
    database.migrate();
    return database;
  }

  @Override
  public void close() throws Exception {
    if (server != null) {
      server.close();
    }
  }
}

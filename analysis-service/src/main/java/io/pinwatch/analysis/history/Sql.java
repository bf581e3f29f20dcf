package io.pinwatch.analysis.history;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** A statement and its parameters, which grow together. */
final class Sql {
  private final StringBuilder text = new StringBuilder();
  private final List<Object> parameters = new ArrayList<>();

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  static Sql of(String text, Object... parameters) {
    return new Sql().add(text, parameters);
  }

  Sql add(String more, Object... values) {
    text.append(more).append(' ');
    parameters.addAll(List.of(values));
    return this;
  }

  Sql add(Sql more) {
    return add(more.text.toString(), more.parameters.toArray());
  }

  /** Adds {@code IN (...)} with at least one value. */
  Sql in(Collection<?> values) {
    return add(
        "IN (" + String.join(",", Collections.nCopies(values.size(), "?")) + ")", values.toArray());
  }

  <T> List<T> query(Connection connection, RowReader<T> reader) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(text.toString())) {
      bind(statement, parameters);
      var rows = new ArrayList<T>();
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          rows.add(reader.read(result));
        }
      }
      return rows;
    }
  }

  List<Long> numbers(Connection connection) throws SQLException {
    return query(connection, row -> row.getLong(1));
  }

  /** Returns how many rows it changed. */
  int update(Connection connection) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(text.toString())) {
      bind(statement, parameters);
      return statement.executeUpdate();
    }
  }

  /** Runs one statement for each list of parameters. */
  static void batch(Connection connection, String text, List<? extends List<?>> rows)
      throws SQLException {
    if (rows.isEmpty()) {
      return;
    }
    try (PreparedStatement statement = connection.prepareStatement(text)) {
      for (List<?> row : rows) {
        bind(statement, row);
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  private static void bind(PreparedStatement statement, List<?> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
  }
}

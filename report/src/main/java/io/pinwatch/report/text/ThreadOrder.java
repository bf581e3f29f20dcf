package io.pinwatch.report.text;

import java.util.Comparator;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The orders of the live view's threads. Amounts are sorted with the largest first. */
enum ThreadOrder {
  CPU("CPU time", "cpu_seconds"),
  USEFUL("useful time", "useful_seconds"),
  WAIT("wait time", "wait_seconds"),
  MIGRATIONS("migrations", "migrations"),
  NAME("name", ""),
  ID("thread id", "");

  final String title;

  /** The key of the measure that is sorted, or empty. */
  final String column;

  ThreadOrder(String title, String column) {
    this.title = title;
    this.column = column;
  }

  ThreadOrder next() {
    return switch (this) {
      case CPU -> USEFUL;
      case USEFUL -> WAIT;
      case WAIT -> MIGRATIONS;
      case MIGRATIONS -> NAME;
      case NAME -> ID;
      case ID -> CPU;
    };
  }

  ThreadOrder previous() {
    ThreadOrder order = this;
    while (order.next() != this) {
      order = order.next();
    }
    return order;
  }

  Comparator<ThreadRow> comparator() {
    Comparator<ThreadRow> byId = Comparator.comparingInt(row -> row.thread().tid());
    Comparator<ThreadRow> first =
        switch (this) {
          case CPU -> largestFirst(ThreadRow::work);
          case USEFUL -> largestFirst(row -> row.thread().usefulSeconds());
          case WAIT -> largestFirst(row -> row.thread().waitSeconds());
          case MIGRATIONS -> largestFirst(row -> row.thread().migrations());
          case NAME ->
              Comparator.comparing(
                  (ThreadRow row) -> Objects.requireNonNullElse(row.thread().name(), ""));
          case ID -> byId;
        };
    return first.thenComparing(byId);
  }

  private static Comparator<ThreadRow> largestFirst(Function<ThreadRow, @Nullable Number> amount) {
    return Comparator.comparingDouble(
        row -> {
          Number value = amount.apply(row);
          return value == null ? 1 : -value.doubleValue();
        });
  }
}

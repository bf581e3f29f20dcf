package io.pinwatch.measure;

import io.pinwatch.run.Counters;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.wire.MetricsRecord;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link Metrics} on the wire. Each travels under its name, so a new one needs no code here. */
public final class MetricsCoding {
  private static final List<Method> ACCESSORS =
      Stream.of(Metrics.class.getRecordComponents()).map(RecordComponent::getAccessor).toList();
  private static final Constructor<Metrics> CONSTRUCTOR = canonicalConstructor();

  private MetricsCoding() {}

  public static MetricsRecord toRecord(Metrics metrics) {
    var record =
        MetricsRecord.newBuilder().putAllMigrationsByDistance(metrics.migrationsByDistance());
    for (ThreadCounter counter : ThreadCounter.SHOWN) {
      Number value = metrics.counters().get(counter);
      if (value != null) {
        record.putValues(counter.key, value.doubleValue());
      }
    }
    try {
      for (Method accessor : ACCESSORS) {
        if (accessor.invoke(metrics) instanceof Number number) {
          record.putValues(accessor.getName(), number.doubleValue());
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    return record.build();
  }

  public static Metrics parse(MetricsRecord record) {
    try {
      return CONSTRUCTOR.newInstance(ACCESSORS.stream().map(each -> value(each, record)).toArray());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static @Nullable Object value(Method accessor, MetricsRecord record) {
    if (accessor.getName().equals("migrationsByDistance")) {
      return record.getMigrationsByDistanceMap();
    }
    if (accessor.getReturnType() == Counters.class) {
      return Counters.of(counter -> record.getValuesOrDefault(counter.key, Double.NaN));
    }
    Double value = record.getValuesMap().get(accessor.getName());
    if (value != null && accessor.getReturnType() == Integer.class) {
      return value.intValue();
    }
    if (value != null && accessor.getReturnType() == Long.class) {
      return value.longValue();
    }
    return value;
  }

  private static Constructor<Metrics> canonicalConstructor() {
    try {
      return Metrics.class.getConstructor(
          ACCESSORS.stream().map(Method::getReturnType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }
}

package io.pinwatch.report.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.pinwatch.run.Counters;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Named;
import io.pinwatch.run.ThreadCounter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes records, maps and lists as JSON: components in snake case, enums by their ids, and unknown
 * or empty parts left out.
 *
 * <p>This class and {@link JsonReader} use Jackson's streaming API and not its data binder. Even
 * from the ahead-of-time cache, the binder's start-up added 50 ms to writing a small run and 30 ms
 * to reading it, and for 100,000 threads it was within a tenth of their speed.
 */
public final class JsonWriter {
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  /** Written even when empty, so that scripts can rely on them. */
  private static final Set<String> KEPT =
      Set.of(
          "runs",
          "jobs",
          "rows",
          "days",
          "metrics",
          "rolling",
          "findings",
          "nodes",
          "processes",
          "threads");

  private JsonWriter() {}

  /** Writes one line of UTF-8, and leaves the stream open. */
  public static void write(Object value, OutputStream out) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      writeValue(value, json);
      json.writeRaw('\n');
    }
  }

  public static byte[] bytes(Object value) {
    var out = new ByteArrayOutputStream();
    try {
      write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  @SuppressWarnings("IfChainToSwitch") // A pattern switch generates a class at its first use.
  private static void writeValue(Object value, JsonGenerator json) throws IOException {
    if (value instanceof Double number) {
      json.writeNumber(number);
    } else if (value instanceof Integer || value instanceof Long) {
      json.writeNumber(((Number) value).longValue());
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (value instanceof Named named) {
      json.writeString(named.id());
    } else if (value instanceof Record record) {
      writeRecord(record, json);
    } else if (value instanceof Map<?, ?> map) {
      writeMap(map, json);
    } else if (value instanceof Collection<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        writeValue(item, json);
      }
      json.writeEndArray();
    } else {
      json.writeString(value.toString());
    }
  }

  private static void writeRecord(Record record, JsonGenerator json) throws IOException {
    json.writeStartObject();
    if (record instanceof Finding finding) {
      json.writeStringField("kind", finding.kind().id());
    }
    writeFields(record, json);
    json.writeEndObject();
  }

  private static void writeFields(Record record, JsonGenerator json) throws IOException {
    for (Field field : Field.of(record.getClass())) {
      Object value = field.valueIn(record);
      if (value instanceof Record inner && field.isInlined()) {
        writeFields(inner, json);
      } else if (value instanceof Counters counters) {
        for (ThreadCounter counter : ThreadCounter.SHOWN) {
          Number known = counters.get(counter);
          if (known != null) {
            json.writeFieldName(counter.key);
            writeValue(known, json);
          }
        }
      } else if (value != null && (!isEmpty(value) || KEPT.contains(field.name()))) {
        json.writeFieldName(field.name());
        writeValue(value, json);
      }
    }
  }

  /** Sorted, so that equal runs give equal bytes. */
  private static void writeMap(Map<?, ?> map, JsonGenerator json) throws IOException {
    json.writeStartObject();
    for (Map.Entry<?, ?> entry : new TreeMap<Object, Object>(map).entrySet()) {
      if (!isUnknown(entry.getValue())) {
        json.writeFieldName(entry.getKey().toString());
        writeValue(entry.getValue(), json);
      }
    }
    json.writeEndObject();
  }

  private static boolean isUnknown(@Nullable Object value) {
    return value == null || (value instanceof Double number && !Double.isFinite(number));
  }

  private static boolean isEmpty(@Nullable Object value) {
    if (value instanceof Record record) {
      for (Field field : Field.of(record.getClass())) {
        if (!isEmpty(field.valueIn(record))) {
          return false;
        }
      }
      return true;
    }
    return isUnknown(value)
        || Counters.NONE.equals(value)
        || (value instanceof Collection<?> items && items.isEmpty())
        || (value instanceof Map<?, ?> map && map.isEmpty());
  }
}

package io.pinwatch.report.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.pinwatch.frame.NewerFormatException;
import io.pinwatch.report.ReportException;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Counters;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Named;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.topology.PuSet;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link JsonWriter} writes. It passes over the fields and the optional constants that
 * only a later release knows. A finding of such a cause becomes a note of its run.
 */
public final class JsonReader {
  private static final int DEEPEST = 64;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
          .build();

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return new Shape(type);
        }
      };

  private static final Map<String, ThreadCounter> COUNTERS =
      ThreadCounter.SHOWN.stream()
          .collect(Collectors.toMap(counter -> counter.key, counter -> counter));

  private final String file;
  private final JsonParser json;
  private final List<String> laterFindings = new ArrayList<>();
  private final Map<Class<?>, Object> emptyRecords = new HashMap<>();

  private record LaterFinding(String cause, Finding text) {
    String note() {
      return "%sa later release found a cause that this one does not know (%s, %s). %s Fix: %s"
          .formatted(Run.NO_VERDICT, cause, text.severity().id(), text.summary(), text.fix());
    }
  }

  private JsonReader(String file, JsonParser json) {
    this.file = file;
    this.json = json;
  }

  /**
   * Reads one record.
   *
   * @throws ReportException if the content is not such a record
   */
  public static <T extends Record> T read(String file, byte[] content, Class<T> type) {
    try (JsonParser json = JSON.createParser(content)) {
      return new JsonReader(file, json).document(type);
    } catch (IOException e) {
      throw new ReportException(file, "is not JSON: " + e.getMessage());
    }
  }

  private <T extends Record> T document(Class<T> type) throws IOException {
    try {
      json.nextToken();
      T value = type.cast(record(type));
      if (json.nextToken() != null) {
        throw refusal("more follows the document; give each document as a file of its own");
      }
      return value;
    } catch (StreamConstraintsException e) {
      throw ReportException.beyondLimit(
          file, e.getOriginalMessage().replaceFirst(", from `.*`", ""));
    } catch (JsonProcessingException e) {
      boolean cut =
          e instanceof JsonEOFException || e.getOriginalMessage().contains("end-of-input");
      throw refusal(
          cut
              ? "the JSON is truncated"
              : "bad JSON: " + e.getOriginalMessage().replaceFirst(": enable `.*", ""));
    }
  }

  private Object value(Type type) throws IOException {
    if (type instanceof ParameterizedType generic) {
      Type[] parts = generic.getActualTypeArguments();
      return generic.getRawType() == Map.class ? map(parts[1]) : list(parts[0]);
    }
    Class<?> plain = (Class<?>) type;
    JsonToken token = json.currentToken();
    if (plain == Double.class || plain == double.class) {
      expect(token.isNumeric() && Double.isFinite(json.getDoubleValue()), "a number");
      return json.getDoubleValue();
    }
    if (plain == Integer.class || plain == int.class) {
      expect(token.isNumeric() && json.getDoubleValue() % 1 == 0, "a whole number");
      return json.getIntValue();
    }
    if (plain == Long.class || plain == long.class) {
      expect(token.isNumeric() && json.getDoubleValue() % 1 == 0, "a whole number");
      return json.getLongValue();
    }
    if (plain == Boolean.class || plain == boolean.class) {
      return json.getBooleanValue();
    }
    if (plain.isRecord()) {
      return record(plain);
    }
    expect(token == JsonToken.VALUE_STRING, "a string");
    return plain.isEnum()
        ? constant(plain).orElseThrow(() -> refusal("expected one of " + ids(plain)))
        : json.getText();
  }

  private Optional<Object> constant(Class<?> type) throws IOException {
    String id = json.getText();
    return Stream.<Object>of(type.getEnumConstants())
        .filter(constant -> ((Named) constant).id().equals(id))
        .findFirst();
  }

  private static String ids(Class<?> type) {
    return Stream.of(type.getEnumConstants())
        .map(constant -> ((Named) constant).id())
        .collect(Collectors.joining(", "));
  }

  private List<Object> list(Type itemType) throws IOException {
    expect(json.isExpectedStartArrayToken(), "a list");
    var items = new ArrayList<Object>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      Object item = value(itemType);
      if (item instanceof LaterFinding later) {
        laterFindings.add(later.note());
      } else {
        items.add(item);
      }
    }
    return List.copyOf(items);
  }

  private Map<String, Object> map(Type valueType) throws IOException {
    expect(json.isExpectedStartObjectToken(), "an object");
    var map = new TreeMap<String, Object>();
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      if (json.nextToken() != JsonToken.VALUE_NULL) {
        map.put(key, value(valueType));
      }
    }
    return map;
  }

  private Object record(Class<?> type) throws IOException {
    expect(json.isExpectedStartObjectToken(), "an object");
    Shape shape = SHAPES.get(type);
    @Nullable Object[] values = new Object[shape.types.size()];
    Shape inner = shape.inlined < 0 ? null : SHAPES.get((Class<?>) shape.types.get(shape.inlined));
    @Nullable Object[] innerValues = inner == null ? values : new Object[inner.types.size()];
    Counters counters = Counters.NONE;
    String laterCause = null;
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      Integer at = shape.positions.get(name);
      ThreadCounter counter = at == null && shape.counters >= 0 ? COUNTERS.get(name) : null;
      Integer innerAt = inner == null ? null : inner.positions.get(name);
      if (json.nextToken() == JsonToken.VALUE_NULL
          || (at == null && counter == null && innerAt == null)) {
        json.skipChildren();
      } else if (inner != null && innerAt != null) {
        innerValues[innerAt] = value(inner.types.get(innerAt));
      } else if (counter != null) {
        Object value = value(counter.unit == ThreadCounter.Unit.EVENTS ? Long.class : Double.class);
        counters = counters.with(counter, (Number) value);
      } else if (at != null && isLaterConstant(shape, at)) {
        laterCause = type == Finding.class ? json.getText() : null;
      } else if (at != null) {
        Object value = value(shape.types.get(at));
        check(name, value);
        values[at] = value;
      }
    }
    if (inner != null) {
      values[shape.inlined] = construct(inner, innerValues);
    }
    if (shape.counters >= 0) {
      values[shape.counters] = counters;
    }
    if (laterCause != null) {
      // Any cause will do, to check the other fields.
      values[Objects.requireNonNull(shape.positions.get("cause"))] = Cause.QUOTA;
      return new LaterFinding(laterCause, (Finding) construct(shape, values));
    }
    Object record = construct(shape, values);
    if (record instanceof Run run && !laterFindings.isEmpty()) {
      record = run.withNotes(Stream.concat(run.notes().stream(), laterFindings.stream()).toList());
      laterFindings.clear();
    }
    return record;
  }

  private boolean isLaterConstant(Shape shape, int at) throws IOException {
    return shape.types.get(at) instanceof Class<?> type
        && type.isEnum()
        && json.hasToken(JsonToken.VALUE_STRING)
        && (type == Cause.class || !shape.required.contains(at))
        && constant(type).isEmpty();
  }

  /** Refuses here what would otherwise fail far from the file that holds it. */
  private void check(String name, Object value) {
    try {
      switch (name) {
        case "format_version" ->
            NewerFormatException.check("it", (Integer) value, RunJson.FORMAT_VERSION);
        case "pu" ->
            expect(
                (Integer) value >= 0 && (Integer) value < PuSet.MAX_PUS,
                "a PU below " + PuSet.MAX_PUS);
        case "allowed_pus", "allocation" -> PuSet.parse((String) value);
        default -> {}
      }
    } catch (NumberFormatException e) {
      throw refusal("expected a list of PUs, such as 0-3,8");
    } catch (IllegalArgumentException e) {
      ReportException refusal = refusal(String.valueOf(e.getMessage()));
      refusal.initCause(e);
      throw refusal;
    }
  }

  private Object construct(Shape shape, @Nullable Object[] values) {
    for (int at : shape.required) {
      if (values[at] == null) {
        values[at] = empty(shape.fields.get(at));
      }
    }
    try {
      return shape.constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private Object empty(Field field) {
    Class<?> type = field.component().getType();
    if (type == List.class) {
      return List.of();
    }
    if (type == Map.class) {
      return Map.of();
    }
    if (type == Counters.class) {
      return Counters.NONE;
    }
    if (!type.isRecord()) {
      throw refusal("\"" + field.name() + "\" is missing");
    }
    Object empty = emptyRecords.get(type);
    if (empty == null) {
      Shape shape = SHAPES.get(type);
      empty = construct(shape, new Object[shape.types.size()]);
      emptyRecords.put(type, empty);
    }
    return empty;
  }

  private void expect(boolean holds, String what) {
    if (!holds) {
      throw refusal("expected " + what);
    }
  }

  private ReportException refusal(String reason) {
    String place = json.getParsingContext().pathAsPointer().toString();
    return new ReportException(
        file,
        json.currentLocation().getLineNr(),
        place.isEmpty() ? reason : reason + " (at " + place + ")");
  }

  /** What reading needs to know of a record's class. */
  private static final class Shape {
    final List<Field> fields;
    final List<Type> types = new ArrayList<>();
    final Map<String, Integer> positions = new HashMap<>();
    final List<Integer> required = new ArrayList<>();
    final Constructor<?> constructor;
    final int counters;

    /** The position of the field that is inlined, or -1. */
    int inlined = -1;

    Shape(Class<?> type) {
      fields = Field.of(type);
      var parameters = new Class<?>[fields.size()];
      for (int at = 0; at < parameters.length; at++) {
        var component = fields.get(at).component();
        parameters[at] = component.getType();
        types.add(component.getGenericType());
        positions.put(fields.get(at).name(), at);
        inlined = fields.get(at).isInlined() ? at : inlined;
        if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
          required.add(at);
        }
      }
      counters = Objects.requireNonNullElse(positions.remove("counters"), -1);
      try {
        constructor = type.getDeclaredConstructor(parameters);
      } catch (NoSuchMethodException e) {
        throw new IllegalStateException(e);
      }
      constructor.setAccessible(true);
    }
  }
}

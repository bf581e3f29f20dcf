package io.pinwatch.report.json;

import io.pinwatch.history.ListedJob;
import io.pinwatch.run.Job;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record's component under its JSON name. This is the whole mapping, for both directions. */
record Field(String name, RecordComponent component, Method accessor) {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          var fields = new ArrayList<Field>();
          for (RecordComponent component : type.getRecordComponents()) {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            fields.add(new Field(jsonName(component.getName()), component, accessor));
          }
          return fields;
        }
      };

  /** Whether the fields of its value stand in its place. */
  boolean isInlined() {
    return component.getDeclaringRecord() == ListedJob.class && component.getType() == Job.class;
  }

  static List<Field> of(Class<?> record) {
    return FIELDS.get(record);
  }

  @Nullable Object valueIn(Record record) {
    try {
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String jsonName(String javaName) {
    if (javaName.equals("socket")) {
      return "package"; // A keyword in Java.
    }
    var name = new StringBuilder();
    for (int at = 0; at < javaName.length(); at++) {
      char c = javaName.charAt(at);
      if (Character.isUpperCase(c)) {
        name.append('_');
      }
      name.append(Character.toLowerCase(c));
    }
    return name.toString();
  }
}

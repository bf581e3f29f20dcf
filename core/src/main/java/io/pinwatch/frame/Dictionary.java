package io.pinwatch.frame;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers distinct values in the order in which they first come. */
public final class Dictionary<T> {
  private final Map<T, Integer> indexes = new HashMap<>();
  private final List<T> values = new ArrayList<>();

  public int indexOf(T value) {
    Integer index = indexes.get(value);
    if (index == null) {
      index = values.size();
      indexes.put(value, index);
      values.add(value);
    }
    return index;
  }

  public T get(int index) {
    return values.get(index);
  }

  public List<T> values() {
    return Collections.unmodifiableList(values);
  }
}

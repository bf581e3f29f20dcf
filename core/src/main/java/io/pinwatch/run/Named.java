package io.pinwatch.run;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;

/** An enum constant that users see, in lower case with hyphens: {@code narrow-mask}. */
public interface Named {
  String name();

  default String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static <E extends Enum<E> & Named> Optional<E> find(Class<E> type, String id) {
    String name = id.toUpperCase(Locale.ROOT).replace('-', '_');
    return EnumSet.allOf(type).stream()
        .filter(constant -> constant.name().equals(name))
        .findFirst();
  }
}

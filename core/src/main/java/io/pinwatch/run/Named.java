package io.pinwatch.run;

import java.util.Locale;

/** An enum constant that users see, in lower case with hyphens: {@code narrow-mask}. */
public interface Named {
  String name();

  default String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static <E extends Enum<E> & Named> E byId(Class<E> type, String id) {
    return Enum.valueOf(type, id.toUpperCase(Locale.ROOT).replace('-', '_'));
  }
}

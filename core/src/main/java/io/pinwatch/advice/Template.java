package io.pinwatch.advice;

import java.util.Map;

/** Fills numbers into a setting. No user's text ever becomes part of a command. */
final class Template {
  private Template() {}

  static String fill(String template, int n) {
    return fill(template, Map.of("n", n));
  }

  static String fill(String template, Map<String, Integer> numbers) {
    String text = template;
    for (var number : numbers.entrySet()) {
      text = text.replace("{" + number.getKey() + "}", number.getValue().toString());
    }
    return text;
  }
}

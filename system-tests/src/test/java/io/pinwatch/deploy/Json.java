package io.pinwatch.deploy;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.pointer.JsonPointer;
import java.util.List;
import java.util.Objects;

/** Reads by JSON pointer. What is missing is null, or an empty list. */
final class Json {
  private Json() {}

  static Object at(JsonObject json, String pointer) {
    return JsonPointer.from(pointer).queryJson(json);
  }

  static String text(JsonObject json, String pointer) {
    return Objects.toString(at(json, pointer), null);
  }

  static boolean isSet(JsonObject json, String pointer) {
    return Boolean.TRUE.equals(at(json, pointer));
  }

  static JsonObject object(JsonObject json, String pointer) {
    return at(json, pointer) instanceof JsonObject object ? object : new JsonObject();
  }

  static boolean includes(JsonObject labels, JsonObject selector) {
    return !selector.isEmpty()
        && labels.getMap().entrySet().containsAll(selector.getMap().entrySet());
  }

  static List<JsonObject> objects(JsonObject json, String pointer) {
    return at(json, pointer) instanceof JsonArray array
        ? array.stream().map(JsonObject.class::cast).toList()
        : List.of();
  }

  static List<String> texts(JsonObject json, String pointer) {
    return at(json, pointer) instanceof JsonArray array ? texts(array) : List.of();
  }

  static List<String> texts(JsonArray array) {
    return array.stream().map(String::valueOf).toList();
  }
}

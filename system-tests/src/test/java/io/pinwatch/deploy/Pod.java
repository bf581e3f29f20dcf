package io.pinwatch.deploy;

import static io.pinwatch.deploy.Json.objects;
import static io.pinwatch.deploy.Json.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An admitted pod with one container, read as a kubelet would read it.
 *
 * @param holders the cluster's ConfigMaps and Secrets
 */
record Pod(JsonObject json, String address, List<JsonObject> holders) {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

  String name() {
    return text(json, "/metadata/name");
  }

  String namespace() {
    return text(json, "/metadata/namespace");
  }

  JsonObject container() {
    return objects(json, "/spec/containers").getFirst();
  }

  boolean isSelectedBy(JsonObject service) {
    return namespace().equals(text(service, "/metadata/namespace"))
        && Json.includes(
            Json.object(json, "/metadata/labels"), Json.object(service, "/spec/selector"));
  }

  /** A port's number, by its name or number. It must be one that the container declares. */
  String port(String reference) {
    return objects(container(), "/ports").stream()
        .filter(port -> port.stream().anyMatch(field -> reference.equals("" + field.getValue())))
        .map(port -> text(port, "/containerPort"))
        .findFirst()
        .orElseThrow(() -> new AssertionError(name() + " has no port " + reference));
  }

  String url(String path) {
    return "http://" + address + ":" + port("http") + path;
  }

  List<String> probeUrls() {
    return Sandbox.words("startupProbe livenessProbe readinessProbe").stream()
        .map(probe -> Json.object(container(), "/" + probe + "/httpGet"))
        .filter(get -> !get.isEmpty())
        .map(get -> "http://" + address + ":" + port(text(get, "/port")) + text(get, "/path"))
        .toList();
  }

  Map<String, String> data(String kind, String name) {
    return holders.stream()
        .filter(holder -> kind.equals(text(holder, "/kind")))
        .filter(holder -> namespace().equals(text(holder, "/metadata/namespace")))
        .filter(holder -> name.equals(text(holder, "/metadata/name")))
        .map(ControlPlane::dataOf)
        .findFirst()
        .orElseThrow(() -> new AssertionError(name() + " lacks the " + kind + " " + name));
  }

  Map<String, String> environment() {
    var variables = new LinkedHashMap<String, String>();
    for (JsonObject source : objects(container(), "/envFrom")) {
      variables.putAll(data("ConfigMap", text(source, "/configMapRef/name")));
    }
    for (JsonObject variable : objects(container(), "/env")) {
      variables.put(
          variable.getString("name"), Objects.requireNonNull(valueOf(variable), variable::encode));
    }
    return variables;
  }

  private String valueOf(JsonObject variable) {
    JsonObject secret = Json.object(variable, "/valueFrom/secretKeyRef");
    if (!secret.isEmpty()) {
      return data("Secret", secret.getString("name")).get(secret.getString("key"));
    }
    return switch (text(variable, "/valueFrom/fieldRef/fieldPath")) {
      case null -> variable.getString("value");
      case "spec.nodeName" -> ControlPlane.NODE;
      case String field -> text(json, "/" + field.replace('.', '/'));
    };
  }

  /** The container's {@code command} or {@code args}, with its variables filled in. */
  List<String> expanded(String field) {
    Map<String, String> variables = environment();
    return Json.texts(container(), "/" + field).stream()
        .map(REFERENCE::matcher)
        .map(
            word ->
                word.replaceAll(found -> Matcher.quoteReplacement(variables.get(found.group(1)))))
        .toList();
  }

  JsonObject volume(String name) {
    return objects(json, "/spec/volumes").stream()
        .filter(volume -> name.equals(volume.getString("name")))
        .findFirst()
        .orElseThrow();
  }

  /** The files of a ConfigMap's or a Secret's volume; none for any other. */
  Map<String, String> files(JsonObject volume) {
    if (volume.containsKey("configMap")) {
      return data("ConfigMap", text(volume, "/configMap/name"));
    }
    if (!volume.containsKey("secret")) {
      return Map.of();
    }
    Map<String, String> all = data("Secret", text(volume, "/secret/secretName"));
    var chosen = new LinkedHashMap<String, String>();
    for (JsonObject item : objects(volume, "/secret/items")) {
      assertThat(all).containsKey(item.getString("key"));
      chosen.put(item.getString("path"), all.get(item.getString("key")));
    }
    return chosen.isEmpty() ? all : chosen;
  }
}

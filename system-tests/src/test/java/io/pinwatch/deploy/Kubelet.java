package io.pinwatch.deploy;

import static io.pinwatch.deploy.Json.objects;
import static io.pinwatch.deploy.Json.text;
import static io.pinwatch.deploy.Sandbox.GATEWAY;
import static io.pinwatch.deploy.Sandbox.words;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Stands in for a kubelet and the cluster's DNS. Each pod gets an address, and the variables,
 * mounts, user and capabilities that the API server has for it. Seccomp, AppArmor, resource limits
 * and network policies are not applied.
 */
final class Kubelet {
  private final Sandbox sandbox;
  private final List<Pod> pods = new ArrayList<>();
  private final Map<Pod, Program> running = new HashMap<>();

  /** Waits for so many pods, and wires them up. The sandbox itself is kafka.example.org. */
  Kubelet(Sandbox sandbox, ControlPlane cluster, int count) throws IOException {
    this.sandbox = sandbox;
    List<JsonObject> admitted = cluster.awaitPods(count);
    List<JsonObject> holders = cluster.all("configmaps,secrets");
    for (JsonObject json : admitted) {
      int host = 10 + pods.size();
      pods.add(new Pod(json, Sandbox.SUBNET + host, holders));
      wire(pods.getLast(), host);
    }
    var names = new ArrayList<>(List.of(GATEWAY + " kafka.example.org"));
    cluster.all("services").forEach(service -> names.addAll(namesOf(service)));
    Files.write(sandbox.folder().resolve("names"), names);
    Sandbox.awaitOutput(
        sandbox.start(
            Map.of(),
            words(
                Needs.program("dnsmasq")
                    + " --no-daemon --conf-file=/dev/null --no-resolv --no-hosts --addn-hosts=names"
                    + " --local=/local/ --local=/org/ --bind-interfaces --listen-address="
                    + GATEWAY)),
        "read names");
  }

  private void wire(Pod pod, int host) {
    sandbox.shell(
        """
      ip netns add %1$s
      ip link add name pod%2$s type veth peer name eth0 netns %1$s
      ip link set pod%2$s master pods up
      ip -n %1$s address add %3$s/24 dev eth0
      ip -n %1$s link set eth0 up
      ip -n %1$s link set lo up
      """
            .formatted(pod.name(), host, pod.address()));
  }

  /** A Service's name leads straight to its pods, so its ports must be theirs. */
  private List<String> namesOf(JsonObject service) {
    var lines = new ArrayList<String>();
    for (Pod pod : pods(service)) {
      for (JsonObject port : objects(service, "/spec/ports")) {
        assertThat(pod.port(text(port, "/targetPort"))).isEqualTo(text(port, "/port"));
      }
      lines.add(
          "%s %s.%s.svc.cluster.local"
              .formatted(pod.address(), text(service, "/metadata/name"), pod.namespace()));
    }
    return lines;
  }

  /** Those of a workload, such as {@code alert}. */
  List<Pod> pods(String workload) {
    return pods.stream().filter(pod -> (pod.name() + "-").startsWith(workload + "-")).toList();
  }

  List<Pod> pods(JsonObject service) {
    return pods.stream().filter(pod -> pod.isSelectedBy(service)).toList();
  }

  Pod pod(String workload) {
    return pods(workload).getFirst();
  }

  Program program(String workload) {
    return running.get(pod(workload));
  }

  /** Its {@code /proc/PID/status}. */
  Path statusOfJvm(String workload) {
    return program(workload)
        .process()
        .descendants()
        .filter(process -> process.info().command().orElse("").endsWith("/java"))
        .map(process -> Path.of("/proc/" + process.pid() + "/status"))
        .findFirst()
        .orElseThrow();
  }

  Program startInNetworkOf(Pod pod, List<String> command) {
    var all = new ArrayList<>(words("ip netns exec " + pod.name()));
    all.addAll(command);
    return sandbox.start(Map.of(), all);
  }

  /** Starts every pod of these workloads, and then waits for all their probes to pass. */
  void start(String... workloads) throws IOException {
    var started = new ArrayList<Pod>();
    for (String workload : workloads) {
      assertThat(pods(workload)).isNotEmpty();
      for (Pod pod : pods(workload)) {
        running.put(pod, startInNetworkOf(pod, commandOf(pod)));
        started.add(pod);
      }
    }
    for (Pod pod : started) {
      pod.probeUrls().forEach(url -> sandbox.awaitAnswer(url, running.get(pod)));
    }
  }

  private List<String> commandOf(Pod pod) throws IOException {
    JsonObject spec = pod.container();
    var container = new Container().withOptions("--unshare-uts", "--hostname", pod.name());
    List<String> entryPoint = Images.unpack(spec.getString("image"), container);
    var command =
        new ArrayList<>(spec.containsKey("command") ? pod.expanded("command") : entryPoint);
    if (command.getFirst().equals("java")) {
      // The JVM would take its memory from the pod's limit. The quick compiler saves the test time.
      String limit = text(spec, "/resources/limits/memory").replace("i", "");
      command.addAll(1, List.of("-XX:MaxRAM=" + limit, "-XX:TieredStopAtLevel=1"));
    }
    command.addAll(pod.expanded("args"));

    container.environment.putAll(pod.environment());
    if (!Json.isSet(pod.json(), "/spec/hostPID")) {
      container.withOptions("--unshare-pid");
    }
    String user =
        Objects.requireNonNullElse(
            text(spec, "/securityContext/runAsUser"),
            text(pod.json(), "/spec/securityContext/runAsUser"));
    assertThat(Json.texts(spec, "/securityContext/capabilities/drop")).containsExactly("ALL");
    container.as(Integer.parseInt(user), Json.texts(spec, "/securityContext/capabilities/add"));
    for (JsonObject mount : objects(spec, "/volumeMounts")) {
      container.mount(
          folderOf(pod, pod.volume(mount.getString("name"))),
          mount.getString("mountPath"),
          Json.isSet(mount, "/readOnly"));
    }
    mountResolver(pod, container);
    return container.running(command);
  }

  private void mountResolver(Pod pod, Container container) throws IOException {
    Map<String, String> files =
        Map.of(
            "hosts",
            "127.0.0.1 localhost\n%s %s\n".formatted(pod.address(), pod.name()),
            "resolv.conf",
            "nameserver %s\nsearch %s.svc.cluster.local svc.cluster.local cluster.local\noptions ndots:5\n"
                .formatted(GATEWAY, pod.namespace()));
    Path folder = sandbox.folderWith(files);
    files.keySet().forEach(name -> container.mount(folder.resolve(name), "/etc/" + name, true));
  }

  private Path folderOf(Pod pod, JsonObject volume) throws IOException {
    return switch (text(volume, "/hostPath/path")) {
      case null -> sandbox.folderWith(pod.files(volume));
      case "/sys/fs/cgroup" -> Path.of("/sys/fs/cgroup");
      case String path -> Files.createDirectories(onHost(path));
    };
  }

  /** Where a folder of the node really is. */
  Path onHost(String path) {
    return sandbox.folder().resolve("host" + path);
  }
}

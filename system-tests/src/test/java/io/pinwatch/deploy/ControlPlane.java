package io.pinwatch.deploy;

import static io.pinwatch.deploy.Sandbox.join;
import static io.pinwatch.deploy.Sandbox.words;
import static io.pinwatch.system.HttpEndpoint.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.system.Program;
import io.pinwatch.testing.Needs;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A real etcd, API server and controller manager, with one node that has no kubelet. */
final class ControlPlane {
  static final Path MANIFESTS = Program.CHECKOUT.resolve("deploy/kubernetes");
  static final String NODE = "node1";

  private static final String KUBECONFIG =
      """
      {apiVersion: v1, kind: Config, current-context: test,
       clusters: [{name: test, cluster: {server: "https://127.0.0.1:6443", certificate-authority: tls.crt}}],
       users: [{name: test, user: {token: test}}],
       contexts: [{name: test, context: {cluster: test, user: test}}]}
      """;

  private final Sandbox sandbox;
  private final Map<String, String> environment;

  /** Leaves {@code tls.crt} and {@code tls.key} in the folder, which serve Kafka too. */
  ControlPlane(Sandbox sandbox) throws IOException {
    Stream.of("etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "openssl")
        .forEach(Needs::program);
    this.sandbox = sandbox;
    Path folder = sandbox.folder();
    environment = Map.of("KUBECONFIG", folder + "/kubeconfig", "KUBECACHEDIR", folder + "/cache");
    Files.writeString(folder.resolve("kubeconfig"), KUBECONFIG);
    Files.writeString(folder.resolve("users.csv"), "test,test,1,system:masters\n");
    Files.writeString(
        folder.resolve("node.yaml"),
        "apiVersion: v1\nkind: Node\nmetadata: {name: %s, labels: {kubernetes.io/os: linux}}"
            .formatted(NODE));
    sandbox.run(
        words(
            "openssl req -x509 -newkey rsa:2048 -nodes -keyout tls.key -out tls.crt -subj /CN=test"
                + " -addext subjectAltName=IP:127.0.0.1,DNS:kafka.example.org"));
    start("etcd --data-dir etcd");
    Program server =
        start(
            "kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=127.0.0.1"
                + " --advertise-address=192.0.2.1 --endpoint-reconciler-type=none"
                + " --tls-cert-file=tls.crt --tls-private-key-file=tls.key"
                + " --token-auth-file=users.csv --authorization-mode=RBAC"
                + " --service-account-issuer=test --service-account-key-file=tls.key"
                + " --service-account-signing-key-file=tls.key"
                + " --service-cluster-ip-range=198.51.100.0/24");
    sandbox.awaitAnswer(
        "https://127.0.0.1:6443/readyz", server, "--cacert", "tls.crt", "--oauth2-bearer", "test");
    start(
        "kube-controller-manager --kubeconfig=kubeconfig --leader-elect=false --secure-port=0"
            + " --controllers=serviceaccount,deployment,replicaset,statefulset,daemonset");
    kubectl("create", "-f", "node.yaml");
  }

  private Program start(String command) {
    return sandbox.start(environment, words(command));
  }

  String kubectl(String... arguments) {
    return sandbox.start(environment, join(List.of("kubectl"), arguments)).awaitSuccess();
  }

  /** Fails on an unknown field, and on any warning, such as one of Pod Security. */
  void apply(String... arguments) {
    kubectl(
        join(words("apply --validate=strict --warnings-as-errors"), arguments)
            .toArray(String[]::new));
  }

  void createTokens() {
    sandbox
        .start(environment, List.of(MANIFESTS.resolve("create-tokens").toString()))
        .awaitSuccess();
  }

  List<JsonObject> all(String kinds) {
    return Json.objects(new JsonObject(kubectl("get", kinds, "-A", "-o", "json")), "/items");
  }

  /** Pod Security refuses a workload's pods, not the workload, so this waits for them. */
  List<JsonObject> awaitPods(int count) {
    eventually()
        .untilAsserted(
            () -> assertThat(all("pods")).as(() -> kubectl("get", "events", "-A")).hasSize(count));
    return all("pods");
  }

  /** The content of a ConfigMap or a Secret. */
  static Map<String, String> dataOf(JsonObject holder) {
    var data = new TreeMap<String, String>();
    boolean secret = holder.getString("kind").equals("Secret");
    for (var entry : Json.object(holder, "/data")) {
      String value = entry.getValue().toString();
      data.put(
          entry.getKey(), secret ? new String(Base64.getDecoder().decode(value), UTF_8) : value);
    }
    return data;
  }
}

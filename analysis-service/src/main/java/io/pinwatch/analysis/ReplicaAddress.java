package io.pinwatch.analysis;

import io.pinwatch.service.Urls;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import org.apache.kafka.streams.state.HostInfo;
import org.eclipse.microprofile.config.Config;

/** Where the other replicas reach this one. All of them use the same scheme. */
record ReplicaAddress(String scheme, HostInfo host) {
  private static final String SETTING = "PINWATCH_REPLICA_URL";

  static ReplicaAddress from(Config config) {
    return config
        .getOptionalValue("pinwatch.replica-url", String.class)
        .map(url -> of(URI.create(Urls.checked(SETTING, url))))
        .orElseGet(() -> ofOwnPort(config));
  }

  private static ReplicaAddress of(URI url) {
    int usual = url.getScheme().equals("https") ? 443 : 80;
    String endpoint = url.getHost() + ":" + (url.getPort() < 0 ? usual : url.getPort());
    return new ReplicaAddress(url.getScheme(), HostInfo.buildFromEndpoint(endpoint));
  }

  private static ReplicaAddress ofOwnPort(Config config) {
    boolean plain =
        config
            .getOptionalValue("quarkus.http.insecure-requests", String.class)
            .orElse("enabled")
            .equalsIgnoreCase("enabled");
    int port =
        config.getValue(plain ? "quarkus.http.port" : "quarkus.http.ssl-port", Integer.class);
    String host = config.getValue("quarkus.http.host", String.class);
    try {
      if (InetAddress.getByName(host).isAnyLocalAddress()) {
        InetAddress own = InetAddress.getLocalHost();
        // A certificate is for a name; and some machines know their own name as a loopback address.
        host = plain && !own.isLoopbackAddress() ? own.getHostAddress() : own.getHostName();
      }
    } catch (UnknownHostException e) {
      throw new ConfigurationException("this machine's name has no address: set " + SETTING, e);
    }
    return new ReplicaAddress(plain ? "http" : "https", new HostInfo(host, port));
  }

  URI urlOf(HostInfo replica) {
    return URI.create(scheme + "://" + endpointOf(replica));
  }

  String endpoint() {
    return endpointOf(host);
  }

  private static String endpointOf(HostInfo replica) {
    String name = replica.host();
    return (name.contains(":") ? "[" + name + "]" : name) + ":" + replica.port();
  }
}

package io.pinwatch.deploy;

import static io.pinwatch.deploy.Sandbox.words;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A program with a read-only root that holds this machine's {@code /usr}, and with only the mounts,
 * variables, user and capabilities that it is given.
 */
final class Container {
  private static final String JAVA_HOME = System.getProperty("java.home");

  final Map<String, String> environment = new LinkedHashMap<>();
  private final List<String> options = new ArrayList<>();
  private List<String> capabilities = List.of();
  private int user;

  Container() {
    environment.put("PATH", JAVA_HOME + "/bin:/usr/bin:/bin");
    options.addAll(words("--proc /proc --dev /dev"));
    for (String shared :
        Sandbox.join(
            words("/usr /bin /lib /lib64 /sys /etc/alternatives /etc/ld.so.cache"), JAVA_HOME)) {
      options.addAll(List.of("--ro-bind-try", shared, shared));
    }
  }

  Container mount(Path source, String target, boolean readOnly) {
    // Bubblewrap would close the folders above it to other users.
    for (int end = target.indexOf('/', 1); end > 0; end = target.indexOf('/', end + 1)) {
      options.addAll(List.of("--dir", target.substring(0, end)));
    }
    options.addAll(List.of(readOnly ? "--ro-bind" : "--bind", source.toString(), target));
    return this;
  }

  /** Capabilities are named without CAP_. */
  Container as(int user, List<String> capabilities) {
    this.user = user;
    this.capabilities = capabilities;
    return this;
  }

  Container withOptions(String... bubblewrapOptions) {
    options.addAll(List.of(bubblewrapOptions));
    return this;
  }

  List<String> running(List<String> command) {
    String kept =
        capabilities.stream()
            .map(name -> ",+" + name.toLowerCase(Locale.ROOT))
            .collect(Collectors.joining("", "-all", ""));
    // Root gets its bounding set. Any other user needs them as ambient ones.
    String ambient = user == 0 ? "-all" : kept;
    var all = new ArrayList<>(words("bwrap --clearenv --dir /etc"));
    all.addAll(options);
    environment.forEach((name, value) -> all.addAll(List.of("--setenv", name, value)));
    all.addAll(words("--remount-ro / --chdir / setpriv --no-new-privs --clear-groups"));
    all.addAll(words("--reuid %1$s --regid %1$s --bounding-set %2$s".formatted(user, kept)));
    all.addAll(words("--inh-caps %1$s --ambient-caps %1$s".formatted(ambient)));
    all.addAll(command);
    return all;
  }
}

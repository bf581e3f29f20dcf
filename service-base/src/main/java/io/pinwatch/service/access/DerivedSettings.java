package io.pinwatch.service.access;

import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigSourceContext;
import io.smallrye.config.ConfigSourceFactory;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.PropertiesConfigSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.config.spi.ConfigSource;

/** Settings of Quarkus that follow from a few of Pinwatch's. Quarkus's own variables still win. */
public abstract class DerivedSettings implements ConfigSourceFactory {
  private static final int BELOW_THE_ENVIRONMENT = 200;

  /** What the operator has set. */
  protected record Given(ConfigSourceContext context) {
    public Optional<String> optional(String name) {
      return Optional.ofNullable(context.getValue(name))
          .map(ConfigValue::getValue)
          .filter(value -> !value.isEmpty());
    }

    public String required(String name) {
      return optional(name).orElseThrow(() -> mistake(name, "must be set too"));
    }

    public String file(String name) {
      String path = required(name);
      if (!Files.isReadable(Path.of(path))) {
        throw mistake(name, "names a file that cannot be read: " + path);
      }
      return path;
    }

    public ConfigurationException mistake(String name, String what) {
      return new ConfigurationException(
          name.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_") + " " + what);
    }
  }

  protected abstract Map<String, String> derive(Given given);

  @Override
  public final Iterable<ConfigSource> getConfigSources(ConfigSourceContext context) {
    return List.of(
        new PropertiesConfigSource(
            derive(new Given(context)), getClass().getName(), BELOW_THE_ENVIRONMENT));
  }
}

package io.pinwatch.service.access;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jboss.logging.Logger;

/** A file of tokens that may change. While it cannot be read, its last text holds. */
final class TokenFile {
  private static final Logger LOG = Logger.getLogger(TokenFile.class);

  private final Path path;
  private String text;
  private boolean readable = true;

  TokenFile(String path) {
    this.path = Path.of(path);
    try {
      text = Files.readString(this.path);
    } catch (IOException _) {
      throw new ConfigurationException("cannot read the tokens in " + path);
    }
  }

  String read() {
    try {
      String now = Files.readString(path);
      if (!now.equals(text)) {
        LOG.infof("the tokens in %s have changed", path);
      }
      text = now;
      readable = true;
    } catch (IOException _) {
      if (readable) {
        LOG.warnf(
            "cannot read the tokens in %s, so the tokens that were last read stay valid", path);
      }
      readable = false;
    }
    return text;
  }
}

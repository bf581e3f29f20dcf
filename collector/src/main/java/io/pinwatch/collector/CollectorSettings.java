package io.pinwatch.collector;

import io.pinwatch.collector.sampling.Scope;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a collector watches, and where it sends it.
 *
 * @param token asked for each frame
 * @param node the node's name; if null, its host name
 * @param spool the folder for frames that cannot be sent yet
 */
public record CollectorSettings(
    URI server,
    Supplier<String> token,
    String cluster,
    @Nullable String node,
    Scope scope,
    Path spool,
    int spoolMib) {

  /** Without the token, which must not reach a log. */
  @Override
  public String toString() {
    return "a collector of " + scope + " for " + server;
  }
}

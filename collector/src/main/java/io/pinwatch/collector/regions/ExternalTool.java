package io.pinwatch.collector.regions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Asks a program that may be missing or slow. */
final class ExternalTool {
  private ExternalTool() {}

  /** What it prints on standard output before it ends or is ended; nothing if it cannot start. */
  static List<String> linesOf(ProcessBuilder command, Duration patience) {
    try {
      command.environment().put("LC_ALL", "C");
      Process process = command.redirectError(ProcessBuilder.Redirect.DISCARD).start();
      process.getOutputStream().close();
      CompletableFuture.delayedExecutor(patience.toMillis(), TimeUnit.MILLISECONDS)
          .execute(process::destroyForcibly);
      try (InputStream output = process.getInputStream()) {
        return new String(output.readAllBytes(), UTF_8).lines().toList();
      }
    } catch (IOException _) {
      return List.of();
    }
  }
}

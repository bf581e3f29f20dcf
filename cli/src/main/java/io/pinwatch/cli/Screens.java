package io.pinwatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.local.Terminal;
import io.pinwatch.report.Formats;
import io.pinwatch.report.text.Screen;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;

/** How text is shown on a standard stream: in colour only on a terminal. */
final class Screens {
  private Screens() {}

  static Screen scrolling(int stream) {
    Terminal terminal = Terminal.on(stream);
    return terminal == null ? Screen.PLAIN : new Screen(terminal.columns(), null, wantsColour());
  }

  static void print(PrintStream stream, String text) {
    stream.writeBytes(text.getBytes(UTF_8));
    stream.flush();
  }

  /** The caller flushes it. */
  static Writer writerTo(PrintStream stream) {
    return new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
  }

  /** One line on standard error. */
  static void tell(String message) {
    print(System.err, "pinwatch: " + Formats.visible(message) + "\n");
  }

  static boolean wantsColour() {
    return System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
        && !"dumb".equals(System.getenv("TERM"));
  }
}

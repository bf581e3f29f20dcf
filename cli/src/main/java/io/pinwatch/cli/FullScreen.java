package io.pinwatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.linux.Libc;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jline.terminal.Attributes;
import org.jline.terminal.Attributes.ControlChar;
import org.jline.terminal.Attributes.LocalFlag;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.impl.DumbTerminal;
import org.jline.utils.AttributedString;
import org.jline.utils.Display;
import org.jline.utils.InfoCmp.Capability;
import org.jline.utils.NonBlocking;
import org.jline.utils.NonBlockingReader;
import org.jline.utils.NonCloseableOutputStream;
import org.jline.utils.Signals;

/** Takes over the terminal of standard output, and leaves it as it was found. */
final class FullScreen implements AutoCloseable {
  /** Today's terminals all understand it, and a cluster often lacks the entry for a user's TERM. */
  private static final String TYPE = "xterm";

  private static final int SIGTSTP = 20;
  private static final int ESCAPE = 27;

  /** After this pause, an escape character was the Esc key, and not the start of another key. */
  private static final long ESCAPE_MILLIS = 50;

  private final Terminal terminal;
  private final Display display;
  private final Attributes original;

  /** Without a keyboard, neither standard input nor the terminal's modes are touched. */
  FullScreen(boolean hasKeyboard) throws IOException {
    terminal =
        hasKeyboard
            ? TerminalBuilder.builder()
                .system(true)
                .systemOutput(TerminalBuilder.SystemOutput.SysOut)
                .provider("ffm")
                .dumb(false)
                .type(TYPE)
                .encoding(UTF_8)
                .stdoutEncoding(UTF_8)
                .nativeSignals(false)
                // The question to the terminal would delay the start, and swallow keys.
                .graphemeCluster(false)
                .build()
            : new DumbTerminal(
                "pinwatch",
                TYPE,
                InputStream.nullInputStream(),
                new NonCloseableOutputStream(System.out),
                UTF_8);
    display = new Display(terminal, true);
    original = terminal.getAttributes();
  }

  void enter() {
    terminal.puts(Capability.enter_ca_mode);
    reset();
  }

  /** Sets the modes, and has the next drawing start from an empty screen. */
  void reset() {
    // Ctrl-C and Ctrl-Z stay signals. Ctrl-\ becomes a key, or the JVM would print its threads.
    var modes = new Attributes(original);
    modes.setLocalFlags(EnumSet.of(LocalFlag.ICANON, LocalFlag.ECHO), false);
    modes.setControlChar(ControlChar.VQUIT, 0);
    modes.setControlChar(ControlChar.VMIN, 1);
    modes.setControlChar(ControlChar.VTIME, 0);
    terminal.setAttributes(modes);
    terminal.puts(Capability.cursor_invisible);
    display.clear();
  }

  /** Sends only what has changed. The lines may hold colour codes. */
  void draw(List<String> lines, int columns) {
    display.resize(Size.of(columns, lines.size()));
    display.update(
        lines.stream()
            .map(AttributedString::fromAnsi)
            .map(line -> line.columnSubSequence(0, columns))
            .collect(Collectors.toCollection(ArrayList::new)),
        0);
  }

  /** Hands over the characters of each key, from a thread of its own. */
  void onKey(Consumer<String> action) {
    // Closing the terminal would wait for a read of its own reader, and so for one more key.
    NonBlockingReader keyboard =
        NonBlocking.nonBlocking("keyboard", new InputStreamReader(System.in, UTF_8));
    Thread.ofPlatform()
        .daemon()
        .name("keyboard")
        .start(
            () -> {
              try {
                for (int first = keyboard.read(); first >= 0; first = keyboard.read()) {
                  action.accept(
                      first == ESCAPE ? escapeSequence(keyboard) : Character.toString(first));
                }
              } catch (IOException _) {
                // The terminal was closed, so no more keys can come.
              }
            });
  }

  private static String escapeSequence(NonBlockingReader keyboard) throws IOException {
    var sequence = new StringBuilder().append((char) ESCAPE);
    int next = keyboard.peek(ESCAPE_MILLIS);
    if (next == '[' || next == 'O') {
      sequence.append((char) keyboard.read());
      // Digits and separators follow, up to a letter or a tilde.
      do {
        next = keyboard.read(ESCAPE_MILLIS);
        sequence.append((char) next);
      } while (next >= ' ' && next < '@');
    }
    return sequence.toString();
  }

  /** Stops the process with the terminal restored, and returns when the process is continued. */
  void suspend() {
    leave();
    // The kernel ignores this signal, unlike STOP, where no shell could continue the process.
    Object handler = Signals.registerDefault("TSTP");
    new Libc().call("raise", SIGTSTP);
    Signals.unregister("TSTP", handler);
    enter();
  }

  private void leave() {
    terminal.puts(Capability.cursor_normal);
    terminal.puts(Capability.exit_ca_mode);
    terminal.flush();
    terminal.setAttributes(original);
  }

  @Override
  public void close() {
    try (terminal) {
      leave();
    } catch (IOException | UncheckedIOException _) {
      // After a hang-up there is no terminal to restore, and the run must still be saved.
    }
  }
}

package io.pinwatch.cli;

import io.pinwatch.collector.local.Terminal;
import io.pinwatch.report.text.Key;
import io.pinwatch.report.text.LiveView;
import io.pinwatch.run.Run;
import java.io.IOException;
import java.util.concurrent.Executor;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** Connects the live view to the terminal, to its keys and to its signals. */
final class WatchDisplay implements AutoCloseable {
  private final FullScreen screen;
  private final LiveView view;
  private @Nullable Run run;

  private WatchDisplay(FullScreen screen, LiveView view) {
    this.screen = screen;
    this.view = view;
  }

  /**
   * Null if standard output cannot show a live view.
   *
   * @param events runs what keys and signals ask for, on the thread that calls {@link #show}
   */
  static @Nullable WatchDisplay open(Executor events, Runnable quit) throws IOException {
    if (Terminal.on(Terminal.OUT) == null || "dumb".equals(System.getenv("TERM"))) {
      return null;
    }
    // In the background, as under `timeout`, reading a key would stop the process.
    boolean hasKeyboard = Terminal.on(Terminal.IN) != null && Terminal.isInForeground();
    var display = new WatchDisplay(new FullScreen(hasKeyboard), new LiveView(hasKeyboard));
    Signals.register("WINCH", () -> events.execute(display::redraw));
    Signals.register("CONT", () -> events.execute(display::redraw));
    Signals.register("TSTP", () -> events.execute(display.screen::suspend));
    display.screen.enter();
    if (hasKeyboard) {
      display.screen.onKey(sequence -> events.execute(() -> display.press(sequence, quit)));
    }
    return display;
  }

  void show(Run latest) {
    run = latest;
    draw();
  }

  private void press(String sequence, Runnable quit) {
    Key key = Key.of(sequence);
    if (key == Key.QUIT) {
      quit.run();
    } else if (key != null) {
      view.press(key);
      draw();
    }
  }

  private void redraw() {
    // A hang-up also sends CONT, and then there is no terminal.
    if (Terminal.on(Terminal.OUT) != null) {
      screen.reset();
      draw();
    }
  }

  private void draw() {
    Terminal size = Terminal.on(Terminal.OUT);
    if (size != null && run != null) {
      screen.draw(
          view.render(run, size.columns(), size.rows(), Screens.wantsColour()), size.columns());
    }
  }

  @Override
  public void close() {
    screen.close();
  }
}

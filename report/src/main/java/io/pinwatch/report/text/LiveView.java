package io.pinwatch.report.text;

import io.pinwatch.report.CoreTimeSummary;
import io.pinwatch.report.text.Lines.Style;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The screen of {@code pinwatch watch}, and what keys do to it. The verdict stays at the top, the
 * map and the keys at the bottom, and the threads scroll between them.
 */
public final class LiveView {
  /** A heading and the columns' titles. */
  private static final int TABLE_FRAME = 2;

  /** With fewer lines than this for the threads and the map, the map is left out. */
  private static final int LEAST_LINES_FOR_MAP = 11;

  private static final List<String> KEYS =
      List.of(
          "q, Ctrl-C      Quit, and print the report",
          "Up, Down       Scroll by a line (also k, j)",
          "PgUp, PgDn     Scroll by a page (also b, Space)",
          "Home, End      Go to the start or the end (also g, G)",
          "Left, Right    Show other columns of the threads",
          "<, >           Sort the threads by another column",
          "R              Reverse the order",
          "m              Hide or show the map",
          "f              Show the full report, with every finding and its fix",
          "h, ?           Show this help",
          "Esc            Go back to the threads",
          "Ctrl-Z         Suspend");

  private enum Page {
    THREADS,
    REPORT,
    HELP
  }

  private final boolean hasKeyboard;
  private final Scroll threadScroll = new Scroll();
  private Scroll pageScroll = new Scroll();
  private Page page = Page.THREADS;
  private ThreadOrder order = ThreadOrder.CPU;
  private boolean reversed;
  private boolean showsMap = true;
  private int firstColumn = 1;
  private boolean hasMoreColumns;

  /** Without a keyboard, the view does not offer keys. */
  public LiveView(boolean hasKeyboard) {
    this.hasKeyboard = hasKeyboard;
  }

  public void press(Key key) {
    switch (key) {
      case REPORT -> toggle(Page.REPORT);
      case HELP -> toggle(Page.HELP);
      case BACK -> page = Page.THREADS;
      default -> {
        if (page == Page.THREADS) {
          pressOnThreads(key);
        } else {
          pageScroll.press(key);
        }
      }
    }
  }

  private void toggle(Page other) {
    page = page == other ? Page.THREADS : other;
    pageScroll = new Scroll();
  }

  private void pressOnThreads(Key key) {
    switch (key) {
      case LEFT -> firstColumn = Math.max(1, firstColumn - 1);
      case RIGHT -> firstColumn += hasMoreColumns ? 1 : 0;
      case PREVIOUS_ORDER -> sort(order.previous(), false);
      case NEXT_ORDER -> sort(order.next(), false);
      case REVERSE -> sort(order, !reversed);
      case MAP -> showsMap = !showsMap;
      default -> threadScroll.press(key);
    }
  }

  private void sort(ThreadOrder by, boolean reverse) {
    order = by;
    reversed = reverse;
    firstColumn = 1;
    threadScroll.press(Key.HOME);
  }

  /** Returns exactly {@code height} lines, of which the last names the keys. */
  public List<String> render(Run run, int width, int height, boolean colour) {
    var screen = new Screen(width, height, colour);
    int room = Math.max(0, height - 1);
    var lines = new ArrayList<String>();
    String keys;
    if (page == Page.THREADS) {
      lines.addAll(summary(run, screen, room));
      lines.addAll(threadsAndMap(run, screen, room - lines.size()));
      keys = "q quit  h help  f full report  < > sort  R reverse  m map  arrows scroll";
    } else {
      List<String> all =
          page == Page.HELP ? help(screen) : RunText.render(List.of(run), screen).lines().toList();
      lines.addAll(pageScroll.visible(all, room));
      keys = "q quit  Esc back  arrows scroll  lines " + pageScroll.position(all.size());
    }
    lines.subList(Math.min(room, lines.size()), lines.size()).clear();
    while (lines.size() < room) {
      lines.add("");
    }
    var footer = new Lines(screen);
    footer.add(Style.REVERSE, hasKeyboard ? keys : "Ctrl-C quits");
    lines.addAll(footer.list());
    return lines;
  }

  private List<String> summary(Run run, Screen screen, int room) {
    var out = new Lines(screen);
    SummaryText.title(run, out);
    CoreTimeSummary coreTime = CoreTimeSummary.of(run, 0);
    if (coreTime != null) {
      CoreTimeText.printLatest(coreTime, out);
    }
    out.append(verdict(run, screen, Math.max(2, room / 5)));
    out.add(Style.FAINT, SummaryText.WHAT_A_PU_IS);
    return out.list();
  }

  /** Open findings come first, and among them the most severe. */
  private Lines verdict(Run run, Screen screen, int mostLines) {
    var out = new Lines(screen);
    var findings = new ArrayList<>(run.findings());
    findings.sort(
        Comparator.comparing((Finding finding) -> finding.closedSeconds() == null)
            .thenComparing(Finding::severity)
            .reversed());
    for (Finding finding : findings) {
      out.add(SummaryText.style(finding), SummaryText.headline(finding, true));
      if (finding.closedSeconds() == null) {
        out.paragraph(Style.PLAIN, "  Fix: ", finding.fix());
      }
    }
    SummaryText.verdict(run, out);
    if (out.count() > mostLines) {
      out.keep(mostLines - 1);
      out.add(
          Style.PLAIN, hasKeyboard ? "  … Press f for the rest." : "  … The report has the rest.");
    }
    return out;
  }

  private List<String> threadsAndMap(Run run, Screen screen, int room) {
    List<ThreadRow> threads = ThreadRow.of(run.nodes());
    if (threads.isEmpty()) {
      return List.of();
    }
    var map = new Lines(screen);
    if (showsMap && room >= LEAST_LINES_FOR_MAP && PuMap.hasData(run.nodes().getFirst())) {
      int rows = room - TABLE_FRAME - PuMap.FRAME;
      PuMap.print(run.nodes().getFirst(), Math.max(rows / 2, rows - threads.size()), map);
    }
    threads.sort(reversed ? order.comparator().reversed() : order.comparator());
    List<ThreadRow> visible = threadScroll.visible(threads, room - TABLE_FRAME - map.count());

    var out = new Lines(screen);
    out.add(
        Style.BOLD,
        "Threads %s, sorted by %s%s"
            .formatted(
                threadScroll.position(threads.size()), order.title, reversed ? ", reversed" : ""));
    hasMoreColumns = ThreadTable.of(run, visible, order.column).printFromColumn(firstColumn, out);
    if (out.count() + map.count() < room) {
      out.gap();
    }
    out.append(map);
    return out.list();
  }

  private static List<String> help(Screen screen) {
    var out = new Lines(screen);
    out.heading("Keys");
    KEYS.forEach(line -> out.add(Style.PLAIN, line));
    out.gap();
    out.paragraph(
        Style.PLAIN,
        "",
        "A thread's times cover its whole life. Findings cover the time since watch started. The"
            + " map has a column for each PU, so threads that share a PU stand above each other.");
    return out.list();
  }
}

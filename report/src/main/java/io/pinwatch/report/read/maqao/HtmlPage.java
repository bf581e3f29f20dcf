package io.pinwatch.report.read.maqao;

import io.pinwatch.report.ReportException;
import io.pinwatch.report.read.input.ReadBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a saved page. Each is dropped once read, so the page is never whole in memory.
 */
final class HtmlPage {
  /** Elements and attributes outside rows, which stay in memory. */
  private static final int MAX_MARKUP = 250_000;

  private final Page page;
  private final Map<String, String> runNames = new HashMap<>();

  private int markupHeld;
  private @Nullable Element described;

  private HtmlPage(Page page) {
    this.page = page;
  }

  /**
   * Reads a page.
   *
   * @param countLines whether rows get their line numbers, which makes parsing far slower
   */
  static Page read(String file, String html, ReadBudget budget, boolean countLines) {
    var reader = new HtmlPage(new Page(file, budget));
    String markup = countLines ? html : withBareCells(html);
    try (var parser = new StreamParser(Parser.htmlParser().setTrackPosition(countLines))) {
      for (Iterator<Element> closed = parser.parse(markup, "").iterator(); closed.hasNext(); ) {
        reader.take(closed.next());
        if (reader.markupHeld > MAX_MARKUP) {
          throw ReportException.beyondLimit(
              file,
              "a page may hold at most " + MAX_MARKUP + " elements and attributes beside its rows");
        }
      }
    }
    if (isLeftOpen(markup, "html") || isLeftOpen(markup, "table")) {
      throw new ReportException(
          file, html.lines().count(), "the page is truncated: it ends before its closing tag");
    }
    return reader.page;
  }

  /**
   * Cells' attributes are four fifths of a large page and say nothing, so the parser is spared
   * them.
   */
  private static String withBareCells(String html) {
    var bare = new StringBuilder();
    int copied = 0;
    for (int tag = html.indexOf("<td "), end;
        tag >= 0 && (end = html.indexOf('>', tag)) >= 0;
        tag = html.indexOf("<td ", end)) {
      int last = html.charAt(end - 1) == ' ' ? end - 2 : end - 1;
      // Only after a closing quote is the > surely not part of a value.
      if (html.charAt(last) == '"' && html.charAt(last - 1) != '=') {
        bare.append(html, copied, tag).append("<td");
        copied = end;
      }
    }
    return bare.append(html, copied, html.length()).toString();
  }

  /** The parser closes what is left open, as a browser does, and so hides a truncation. */
  private static boolean isLeftOpen(String html, String tag) {
    return html.indexOf("<" + tag, html.lastIndexOf("</" + tag + ">")) >= 0;
  }

  private void take(Element element) {
    markupHeld += weight(element);
    switch (element.normalName()) {
      case "tr" -> row(element);
      case "table" -> page.endTable();
      case "title", "h3" -> describe(element);
      case "span" -> {
        Element first = element.firstElementChild();
        if (first != null && first.nameIs("b")) {
          describe(element);
        }
      }
      case "select" -> {
        if (element.id().equals("select_run")) {
          element.children().forEach(option -> runNames.put(option.attr("value"), option.text()));
        }
      }
      default -> {}
    }
  }

  /** Only the innermost, or nested headings would have the same text read again and again. */
  private void describe(Element element) {
    if (described == null || !described.parents().contains(element)) {
      page.describe(element.text());
      described = element;
    }
  }

  private static int weight(Node node) {
    return node instanceof Element ? 1 + node.attributesSize() : 0;
  }

  private void row(Element row) {
    var cells = new ArrayList<String>();
    for (Element cell = row.firstElementChild(); cell != null; cell = cell.nextElementSibling()) {
      cells.add(cell.text());
    }
    Element first = row.firstElementChild();
    Element box = first != null && first.nameIs("th") ? row.closest("div.run_row") : null;
    String name = box == null ? null : runNames.get(box.attr("data-run_i"));
    if (name != null) {
      page.nameRun(name);
    }
    page.add(new Row(row.sourceRange().start().lineNumber(), cells));
    // The line breaks between rows go too, or each removal would move all of them.
    for (Node before = row.previousSibling(); before != null; before = row.previousSibling()) {
      before.remove();
    }
    row.traverse((node, _) -> markupHeld -= weight(node));
    row.remove();
  }
}

package io.pinwatch.report.read.maqao;

import static io.pinwatch.report.read.maqao.SamplePages.BY_PU;
import static io.pinwatch.report.read.maqao.SamplePages.BY_THREAD;
import static io.pinwatch.report.read.maqao.SamplePages.CATEGORIES;
import static io.pinwatch.report.read.maqao.SamplePages.REGIONS;
import static io.pinwatch.report.read.maqao.SamplePages.TOPOLOGY;
import static io.pinwatch.report.read.maqao.SamplePages.html;
import static io.pinwatch.report.read.maqao.SamplePages.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.pinwatch.report.ReportException;
import io.pinwatch.report.read.Reports;
import io.pinwatch.run.Run;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file as people save it gives the clean file's result, or a message that names the cause. */
class SavedFormsTest {
  private static final List<String> TABLES = List.of(TOPOLOGY, BY_PU, BY_THREAD, REGIONS);

  private static Arguments form(String name, UnaryOperator<String> save) {
    return arguments(name, save);
  }

  static Stream<Arguments> forms() {
    return Stream.of(
        form("Windows", text -> "\ufeff" + text.replace("\n", "\r\n")),
        form("blank rows", text -> text.replace("\n", "\n\t\t\n\n")),
        form("a title", text -> "Times of my run, 3 May\n" + text),
        form("a code fence", text -> "```\n" + text + "```\n"),
        form("semicolons", text -> text.replace('\t', ';')),
        form("commas", text -> text.replace('\t', ',')),
        form("quotes", text -> text.replace("\t", "\",\"").replaceAll("(?m)^(.+)$", "\"$1\"")),
        form("decimal commas", text -> text.replaceAll("(\\d)\\.(\\d)", "$1,$2")),
        form("thousands", text -> text.replaceAll("\t(\\d)(\\d{3}\\.)", "\t$1,$2")),
        form("upper case", text -> text.toUpperCase(Locale.ROOT).replace("CN7", "cn7")),
        form("an empty first column", text -> text.replaceAll("(?m)^", "\t")),
        form(
            "the CSV download",
            text ->
                text.replaceAll("[►▼○]|[+–](?=\t|\n)", "").replace("\t", ";").replace("\n", ";\n")),
        form(
            "Markdown",
            text ->
                text.replaceAll("(?m)^(.*\t.*)$", "| $1 |")
                    .replace("\t", " | ")
                    .replaceFirst("(?m)^(\\|.*)$", "$1\n|---|--:|")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("forms")
  void givesTheSameResult(String name, UnaryOperator<String> save) {
    for (String table : TABLES) {
      assertThat(figures(read(save.apply(table)))).as(name).isEqualTo(figures(read(table)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
  void inOtherEncodingsToo(String charset) {
    for (String table : TABLES) {
      assertThat(figures(Reports.read("a", table.getBytes(Charset.forName(charset)))))
          .isEqualTo(figures(read(table)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aSavedPageIsLikeItsCopy(int table) {
    assertThat(figures(read(html(TABLES.get(table))))).isEqualTo(figures(read(TABLES.get(table))));
  }

  private static List<List<Object>> figures(List<Run> runs) {
    return runs.stream()
        .map(
            run ->
                List.<Object>of(
                    run.nodes().stream()
                        .map(
                            node ->
                                List.of(
                                    node.name(),
                                    node.pus(),
                                    node.processes().stream().map(p -> p.threads()).toList()))
                        .toList(),
                    run.regions().stream()
                        .map(r -> List.of(r.wallSeconds(), r.syncSeconds(), r.overhead()))
                        .toList()))
        .toList();
  }

  private static String before(String text, String end) {
    return text.substring(0, text.indexOf(end));
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments(" \n", "1: the file is empty"),
        arguments("a\tb\n1\t2\n", "1: this is no saved run, and has no MAQAO table"),
        arguments(before(SamplePages.SAMPLES, "cn7"), "1: no rows follow this header"),
        arguments("%PDF\0", "1: this is not UTF-8 text"),
        arguments(TOPOLOGY.replace("\t", "  "), "5: spaces stand where the table's tabs were"),
        arguments(TOPOLOGY.replace("1100.00", "11OO"), "9: '11OO' under 'Time(s)' is not a number"),
        arguments(TOPOLOGY.replace("1100.00", "-4"), "9: '-4' under 'Time(s)' is negative"),
        arguments(TOPOLOGY.replace("1100.00", ""), "9: this row has no 'Time(s)'"),
        arguments(TOPOLOGY.replace("TID 42", "TID 40"), "9: thread 40 is listed twice"),
        arguments(
            TOPOLOGY.replace("OMP # 1 (TID 42)", "Total"),
            "9: '○Total' is no node, process or thread"),
        arguments(
            TOPOLOGY.replace('\t', ',').replace("88.71", "88,71"), "9: this row has more cells"),
        arguments(TOPOLOGY.replace("○OMP # 1", "\"OMP # 1"), "9: a quotation mark opens a cell"),
        arguments(before(TOPOLOGY, "►Node"), "5: no rows follow this header"),
        arguments(before(TOPOLOGY, "\t88.71"), "9: this row ends before 'Active Time (%)'"),
        arguments(before(TOPOLOGY, "►MPI # 1"), "6: 'Node cn7' has 2 of its 3 threads"),
        arguments(before(BY_PU, "▼core #1"), "2: the rows under 'cn7' add up to 65.7%"),
        arguments(BY_PU.replace("PU #6", "PU #8192"), "15: PU 8192 is beyond the limit"),
        arguments(
            before(BY_THREAD, "○Core L#2"), "6: the rows under 'OMP #1 (TID 42)' add up to 99.5%"),
        arguments(before(REGIONS, "\tdump"), "13: this row ends before 'function name'"),
        arguments(REGIONS.substring(REGIONS.indexOf("start addr")), "1: the header's upper row"),
        arguments(before(CATEGORIES, "cycles;cn7;41"), "2: the threads' rows do not add up"),
        arguments(before(html(TOPOLOGY), "</body>"), "11: the page is truncated"),
        arguments(
            html(TOPOLOGY.replace("1100.00", "x")), "8: 'x' under 'Time(s)' is not a number"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void aFaultNamesItsLineAndReason(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(ReportException.class)
        .hasMessageStartingWith("page.txt:" + message);
  }
}

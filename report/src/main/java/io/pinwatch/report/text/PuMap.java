package io.pinwatch.report.text;

import io.pinwatch.report.Formats;
import io.pinwatch.report.text.Lines.Style;
import io.pinwatch.run.Node;
import io.pinwatch.run.Pu;
import io.pinwatch.run.PuShare;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A node's threads against its PUs, with the PUs of a core side by side. Good placement is a
 * diagonal, and threads on one PU are a column. Rows and columns are merged until the map fits.
 */
final class PuMap {
  /** The most lines that are not rows of threads. */
  static final int FRAME = 5;

  private static final int NARROWEST_LABEL = 13;
  private static final String SHADES = "·░▒▓█";
  private static final double[] SHADE_FROM = {0, 0.01, 0.2, 0.5, 0.9};

  /** Threads with less of the busiest one's time are left out of the counts, and of a full map. */
  private static final double WORKING = 0.1;

  private final Lines out;
  private final List<Pu> pus;
  private final Map<Integer, Integer> positions = new HashMap<>();
  private final int pusInColumn;
  private final int columns;
  private final int cellWidth;
  private final int labelWidth;

  private PuMap(List<Pu> pus, List<ThreadRow> members, Lines out) {
    this.out = out;
    this.pus = pus;
    for (Pu pu : pus) {
      positions.put(pu.pu(), positions.size());
    }
    int longest =
        members.stream().mapToInt(member -> nameOf(List.of(member)).length()).max().orElse(0);
    labelWidth = Math.clamp(longest + 2L, NARROWEST_LABEL, out.width() * 2 / 5);
    int room = out.width() - labelWidth;
    // A power of two keeps the PUs of a core in one column.
    pusInColumn = Integer.highestOneBit(2 * Math.ceilDiv(pus.size(), room) - 1);
    columns = Math.ceilDiv(pus.size(), pusInColumn);
    cellWidth = Math.clamp(room / columns, 1, 4);
  }

  static boolean hasData(Node node) {
    return ThreadRow.of(List.of(node)).stream()
        .anyMatch(member -> !member.thread().pus().isEmpty());
  }

  static void print(Node node, int mostRows, Lines out) {
    List<ThreadRow> members = ThreadRow.of(List.of(node));
    members.removeIf(member -> member.thread().pus().isEmpty());
    members.removeIf(ThreadRow.helpersAmong(members));
    new PuMap(pusOf(node, members), members, out).print(node.name(), members, mostRows);
  }

  private static List<Pu> pusOf(Node node, List<ThreadRow> members) {
    var byNumber = new TreeMap<Integer, Pu>();
    for (Pu pu : node.pus()) {
      byNumber.put(pu.pu(), pu);
    }
    for (ThreadRow member : members) {
      for (PuShare share : member.thread().pus()) {
        byNumber.putIfAbsent(share.pu(), new Pu(share.pu(), null, null, null, null, null));
      }
    }
    var pus = new ArrayList<>(byNumber.values());
    if (pus.stream().allMatch(pu -> pu.core() != null)) {
      pus.sort(
          Comparator.comparingInt((Pu pu) -> orZero(pu.socket()))
              .thenComparingInt(pu -> orZero(pu.core())));
    }
    return pus;
  }

  private void print(String node, List<ThreadRow> members, int mostRows) {
    out.heading(
        "Where threads ran on "
            + node
            + (pusInColumn > 1 ? " (" + pusInColumn + " PUs a column)" : ""));
    if (pus.size() > 1
        && pus.get(0).core() != null
        && orZero(pus.get(0).core()) == orZero(pus.get(1).core())) {
      ruler("core", pu -> orZero(pu.core()));
    }
    ruler("PU", Pu::pu);
    for (List<ThreadRow> row : rows(members, mostRows)) {
      out.add(Style.PLAIN, label(nameOf(row)) + shades(row));
    }
    out.add(Style.BOLD, label("on one PU") + crowding(members));
    out.add(Style.FAINT, label("") + "part of a thread's time: ░ 1%  ▒ 20%  ▓ 50%  █ 90%");
  }

  private List<List<ThreadRow>> rows(List<ThreadRow> members, int mostRows) {
    var sorted = new ArrayList<>(members);
    if (members.size() > mostRows) {
      double least = WORKING * ThreadRow.busiest(members);
      sorted.removeIf(member -> member.work() < least);
      sorted.sort(Comparator.comparingInt(this::mainPosition));
    }
    int size = Math.max(1, Math.ceilDiv(sorted.size(), mostRows));
    var rows = new ArrayList<List<ThreadRow>>();
    for (int at = 0; at < sorted.size(); at += size) {
      rows.add(sorted.subList(at, Math.min(sorted.size(), at + size)));
    }
    return rows;
  }

  private int mainPosition(ThreadRow member) {
    PuShare main = member.thread().pus().getFirst();
    for (PuShare share : member.thread().pus()) {
      main = share.share() > main.share() ? share : main;
    }
    return position(main);
  }

  private int position(PuShare share) {
    return positions.getOrDefault(share.pu(), 0);
  }

  private void ruler(String title, ToIntFunction<Pu> number) {
    int digits = 1;
    for (Pu pu : pus) {
      digits = Math.max(digits, Integer.toString(number.applyAsInt(pu)).length());
    }
    int step = Integer.highestOneBit(2 * Math.ceilDiv(digits + 1, cellWidth) - 1);
    var line = new StringBuilder();
    for (int column = 0; column < columns; column += step) {
      String text = Integer.toString(number.applyAsInt(pus.get(column * pusInColumn)));
      if (labelWidth + column * cellWidth + text.length() <= out.width()) {
        line.repeat(' ', column * cellWidth - line.length()).append(text);
      }
    }
    out.add(Style.FAINT, label(title) + line);
  }

  /** A merged row shows its threads on top of each other, so that pinned ones stay solid. */
  private String shades(List<ThreadRow> row) {
    double[] most = new double[columns];
    double[] own = new double[columns];
    for (ThreadRow member : row) {
      for (PuShare share : member.thread().pus()) {
        int column = position(share) / pusInColumn;
        own[column] += share.share();
        most[column] = Math.max(most[column], own[column]);
      }
      for (PuShare share : member.thread().pus()) {
        own[position(share) / pusInColumn] = 0;
      }
    }
    var line = new StringBuilder();
    for (double cell : most) {
      int shade = SHADE_FROM.length - 1;
      while (shade > 0 && cell < SHADE_FROM[shade]) {
        shade--;
      }
      int filled = shade == 0 ? 1 : Math.max(1, cellWidth - 1);
      line.repeat(SHADES.charAt(shade), filled).repeat(' ', cellWidth - filled);
    }
    return line.toString();
  }

  /** For each column, how many working threads its most crowded PU carried. */
  private String crowding(List<ThreadRow> members) {
    double[] threads = new double[pus.size()];
    double least = WORKING * ThreadRow.busiest(members);
    for (ThreadRow member : members) {
      for (PuShare share : member.thread().pus()) {
        threads[position(share)] += member.work() >= least ? share.share() : 0;
      }
    }
    long[] most = new long[columns];
    for (int at = 0; at < threads.length; at++) {
      most[at / pusInColumn] = Math.max(most[at / pusInColumn], Math.round(threads[at]));
    }
    var line = new StringBuilder();
    for (long count : most) {
      String text = count == 0 ? "·" : Long.toString(count);
      text = text.length() > Math.max(1, cellWidth - 1) ? "+" : text;
      line.append(text).repeat(' ', cellWidth - text.length());
    }
    return line.toString();
  }

  /** Such as {@code 4711 rank 0 solver}, or {@code 8 threads solver}. */
  private static String nameOf(List<ThreadRow> row) {
    ThreadRow first = row.getFirst();
    Integer rank = first.process().rank();
    String name = first.thread().name();
    boolean oneRank = rank != null && row.stream().allMatch(first::sameProcess);
    boolean oneName =
        name != null && row.stream().allMatch(other -> name.equals(other.thread().name()));
    return ThreadRow.label(row) + (oneRank ? " rank " + rank : "") + (oneName ? " " + name : "");
  }

  private String label(String text) {
    String clipped = Lines.clip(Formats.visible(text), labelWidth - 1);
    return clipped + " ".repeat(labelWidth - clipped.length());
  }

  private static int orZero(@Nullable Integer id) {
    return id == null ? 0 : id;
  }
}

package io.pinwatch.regions;

import io.pinwatch.wire.ProcessRegionTableState;
import io.pinwatch.wire.ProcessRegionTableState.Entry;
import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.RegionSums;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The newest region counts of each process that a job has had on a node. Newest is what covers most
 * of the process's life, so the order and repetition of frames do not matter.
 */
public final class ProcessRegionTable {
  /** Beyond this many long-ended processes, they are kept only as sums. */
  static final int MOST_ENDED = 256;

  private static final long LONG_ENDED_MILLIS = 3000;

  /** A collector may skip a few readings of a large table. */
  private static final double LATE_SECONDS = 3;

  private record Key(int pid, long start) {}

  private final Map<Key, Entry> entries = new LinkedHashMap<>();
  private RegionSums folded = RegionSums.getDefaultInstance();
  private long foldedAt;

  /**
   * Takes in a frame's processes, and returns what their regions did between the two times.
   *
   * @param from the time of the frame before, or {@code uptime} if that is unknown
   */
  public RegionSpan post(List<ProcessSample> processes, long from, long uptime) {
    var risen = new ArrayList<Entry>();
    for (ProcessSample process : processes) {
      if (process.hasRegions()) {
        post(process, from, uptime, risen);
      }
    }
    fold(uptime);
    return risen.isEmpty() ? RegionSpan.NONE : RegionSpan.of(risen);
  }

  private void post(ProcessSample process, long from, long uptime, List<Entry> risen) {
    var key = new Key(process.getPid(), process.getStart());
    Entry known = entries.get(key);
    ProcessRegions later = process.getRegions();
    if (known == null ? uptime <= foldedAt : later.getElapsed() < known.getRegions().getElapsed()) {
      return;
    }
    Entry entry =
        Entry.newBuilder().setPid(key.pid()).setStart(key.start()).setRegions(later).build();
    entries.put(key, entry);
    // Until its first region, a process has no counts to send.
    ProcessRegions earlier =
        known != null
            ? known.getRegions()
            : ProcessRegions.newBuilder().setElapsed(Math.max(0, from - key.start()) / 1e3).build();
    ProcessRegions rise = RegionInterval.between(earlier, later);
    double covered = known != null ? rise.getElapsed() : rise.getParallel();
    if (rise.getElapsed() > 0 && covered <= (uptime - from) / 1e3 + LATE_SECONDS) {
      risen.add(entry.toBuilder().setStart(Math.max(from, key.start())).setRegions(rise).build());
    }
  }

  private void fold(long uptime) {
    if (entries.size() <= MOST_ENDED) {
      return;
    }
    List<Entry> ended =
        entries.values().stream()
            .filter(entry -> RegionSpan.endOf(entry) < (double) (uptime - LONG_ENDED_MILLIS))
            .toList();
    if (ended.size() > MOST_ENDED) {
      folded = RegionTotals.inTurn(List.of(folded, RegionSpan.of(ended).sums()));
      foldedAt = uptime;
      ended.forEach(entry -> entries.remove(new Key(entry.getPid(), entry.getStart())));
    }
  }

  public RegionSpan whole() {
    if (entries.isEmpty() && foldedAt == 0) {
      return RegionSpan.NONE;
    }
    RegionSpan listed = RegionSpan.of(entries.values());
    return new RegionSpan(RegionTotals.inTurn(List.of(folded, listed.sums())), listed.atWork());
  }

  /** Each thread's number in its outermost team, by its id. */
  public Map<Integer, Integer> threadNumbers() {
    var numbers = new HashMap<Integer, Integer>();
    for (Entry entry : entries.values()) {
      ProcessRegions process = entry.getRegions();
      for (int i = 0; i < process.getTidCount(); i++) {
        if (process.getNumber(i) >= 0) {
          numbers.put(process.getTid(i), process.getNumber(i));
        }
      }
    }
    return numbers;
  }

  public ProcessRegionTableState save() {
    return ProcessRegionTableState.newBuilder()
        .addAllEntries(entries.values())
        .setFolded(folded)
        .setFoldedAt(foldedAt)
        .build();
  }

  public void restore(ProcessRegionTableState state) {
    state
        .getEntriesList()
        .forEach(entry -> entries.put(new Key(entry.getPid(), entry.getStart()), entry));
    folded = state.getFolded();
    foldedAt = state.getFoldedAt();
  }
}

package io.pinwatch.topology;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import io.pinwatch.run.Pu;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A machine's online PUs, and the core, L3 cache, NUMA node and package that each belongs to. */
public final class Topology {
  private final List<Pu> pus;
  private final IntObjectHashMap<Pu> byNumber;
  private final PuSet online;
  private final PuSet isolated;
  private final boolean smt;

  /** For each PU by its number, the index of its core among the online ones; else -1. */
  private final int[] coreIndexes;

  private final int coreCount;

  public Topology(List<Pu> pus, PuSet isolated) {
    this.pus = pus.stream().sorted(Comparator.comparingInt(Pu::pu)).toList();
    this.byNumber = new IntObjectHashMap<>(pus.size());
    pus.forEach(pu -> byNumber.put(pu.pu(), pu));
    this.online = PuSet.of(pus.stream().mapToInt(Pu::pu).toArray());
    this.isolated = isolated;
    this.coreIndexes = new int[online.stream().max().orElse(-1) + 1];
    Arrays.fill(coreIndexes, -1);
    var cores = new HashMap<Integer, Integer>();
    online.stream()
        .forEach(pu -> coreIndexes[pu] = cores.computeIfAbsent(core(pu), _ -> cores.size()));
    this.coreCount = cores.size();
    this.smt = coreCount < online.size();
  }

  public List<Pu> pus() {
    return pus;
  }

  public PuSet online() {
    return online;
  }

  /** The PUs that the kernel leaves out of its load balancing. */
  public PuSet isolated() {
    return isolated;
  }

  public boolean hasSmt() {
    return smt;
  }

  public @Nullable Pu find(int pu) {
    return byNumber.get(pu);
  }

  /** A PU whose core is unknown, such as one that has gone offline, counts as a core of its own. */
  public int core(int pu) {
    Pu found = find(pu);
    return found == null || found.core() == null ? -1 - pu : found.core();
  }

  public int cores(PuSet set) {
    var cores = new IntHashSet(set.size());
    for (int pu = set.next(0); pu >= 0; pu = set.next(pu + 1)) {
      cores.add(core(pu));
    }
    return cores.size();
  }

  /** For each core, the sum of a value over its PUs. */
  public double[] sumByCore(IntToDoubleFunction ofPu) {
    double[] sums = new double[coreCount];
    for (int pu = 0; pu < coreIndexes.length; pu++) {
      if (coreIndexes[pu] >= 0) {
        sums[coreIndexes[pu]] += ofPu.applyAsDouble(pu);
      }
    }
    return sums;
  }

  public boolean withinOneCore(PuSet set) {
    if (set.size() == 1) {
      return true;
    }
    int first = set.next(0);
    for (int pu = set.next(first + 1); pu >= 0; pu = set.next(pu + 1)) {
      if (core(pu) != core(first)) {
        return false;
      }
    }
    return true;
  }

  /** The distance between two different PUs. */
  public Distance distance(int from, int to) {
    Pu a = find(from);
    Pu b = find(to);
    if (a == null || b == null) {
      return Distance.CORE;
    } else if (!Objects.equals(a.socket(), b.socket())) {
      return Distance.PACKAGE;
    } else if (!Objects.equals(a.numa(), b.numa())) {
      return Distance.NUMA;
    } else if (!Objects.equals(a.l3(), b.l3())) {
      return Distance.L3;
    }
    return core(from) == core(to) ? Distance.SMT : Distance.CORE;
  }
}

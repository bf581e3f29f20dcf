package io.pinwatch.report;

import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.Pu;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.ThreadRun;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;

/** Each PU's part of a node's CPU time, worked out from the threads. */
public final class PuShares {
  private PuShares() {}

  /** The same PUs with their shares, which stay unknown if no thread has both a time and a PU. */
  public static List<Pu> of(Collection<Pu> pus, List<ProcessRun> processes) {
    var timeByPu = new HashMap<Integer, Double>();
    double total = 0;
    for (ProcessRun process : processes) {
      for (ThreadRun thread : process.threads()) {
        Double time = thread.cpuSeconds() != null ? thread.cpuSeconds() : thread.share();
        if (time != null) {
          for (PuShare share : thread.pus()) {
            timeByPu.merge(share.pu(), time * share.share(), Double::sum);
            total += time * share.share();
          }
        }
      }
    }
    var shared = new ArrayList<Pu>();
    for (Pu pu : pus) {
      Double share = total > 0 ? timeByPu.getOrDefault(pu.pu(), 0.0) / total : null;
      shared.add(new Pu(pu.pu(), pu.core(), pu.l3(), pu.numa(), pu.socket(), share));
    }
    return shared;
  }
}

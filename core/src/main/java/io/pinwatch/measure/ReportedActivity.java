package io.pinwatch.measure;

import com.carrotsearch.hppc.IntDoubleHashMap;
import io.pinwatch.run.Configuration;
import io.pinwatch.run.Node;
import io.pinwatch.run.ProcessRun;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.run.ThreadRun;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.JobTraits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The activity of a node as a report, or a saved run, tells it. */
public final class ReportedActivity {
  private ReportedActivity() {}

  public static Activity of(Node node, Configuration configuration) {
    List<ThreadRun> threads =
        node.processes().stream().flatMap(process -> process.threads().stream()).toList();
    boolean timed = threads.stream().allMatch(thread -> thread.cpuSeconds() != null);
    var topology = new Topology(node.pus(), PuSet.EMPTY);
    var usage = new ThreadUsage(threads.size());
    var onPu = new IntDoubleHashMap();
    var members = new ArrayList<ProcessInfo>();
    Launcher launcher = Launcher.ofCommand(configuration.mpiCommand());
    double span = Double.NaN;
    int row = 0;
    for (ProcessRun process : node.processes()) {
      // What a launcher starts are ranks, even where the report does not number them.
      Integer rank =
          process.rank() == null && launcher != Launcher.NONE
              ? Integer.valueOf(members.size())
              : process.rank();
      for (ThreadRun thread : process.threads()) {
        usage.process[row] = members.size();
        fill(usage, row, thread, timed);
        place(usage, row, thread, topology, onPu);
        double end =
            usage.start[row]
                + usage.life[row]
                + Objects.requireNonNullElse(thread.endSeconds(), 0.0);
        span = end > span || Double.isNaN(span) ? end : span;
        row++;
      }
      members.add(
          new ProcessInfo(
              Objects.requireNonNullElse(process.pid(), 0),
              0,
              Objects.requireNonNullElse(process.name(), ""),
              rank,
              "",
              launcher,
              configuration.environment(),
              List.of(),
              false,
              0,
              0));
    }
    var traits =
        JobTraits.newBuilder()
            .setWholeRun(true)
            .setCompute(true)
            .setLauncher(launcher == Launcher.NONE ? "" : launcher.name())
            .setOpenmp(
                members.stream().anyMatch(ProcessInfo::hasOpenMpVariable)
                    || threads.stream().anyMatch(thread -> thread.ompThread() != null));
    PuSet allocation = node.allocation() == null ? PuSet.EMPTY : PuSet.parse(node.allocation());
    return new Activity(
        traits.build(),
        Allocation.of(topology, allocation),
        span,
        timed,
        members,
        usage,
        NodeLoad.alone(onPu::get),
        () -> new double[members.size()]);
  }

  private static void fill(ThreadUsage usage, int row, ThreadRun thread, boolean timed) {
    usage.tid[row] = thread.tid();
    usage.nameGroup[row] = ThreadUsage.nameGroupOf(thread.name());
    usage.mask[row] = thread.allowedPus() == null ? null : PuSet.parse(thread.allowedPus());
    for (ThreadCounter counter : ThreadCounter.SHOWN) {
      if (thread.counters().get(counter) != null) {
        usage.toFill(counter)[row] = thread.counters().orNaN(counter);
      }
    }
    usage.cpu[row] = Objects.requireNonNullElse(timed ? thread.cpuSeconds() : thread.share(), 0.0);

    usage.start[row] = Objects.requireNonNullElse(thread.startSeconds(), 0.0);
    usage.life[row] = timed ? orNaN(thread.elapsedSeconds()) : Double.NaN;
    usage.samePu[row] = orNaN(thread.maxSamePuSeconds());
    Double openMp = thread.counters().seconds(ThreadCounter.OPENMP);
    Double mpi = thread.counters().seconds(ThreadCounter.MPI);
    if (timed && thread.usefulSeconds() == null && (openMp != null || mpi != null)) {
      double inRuntimes =
          Objects.requireNonNullElse(openMp, 0.0) + Objects.requireNonNullElse(mpi, 0.0);
      usage.toFill(ThreadCounter.USEFUL)[row] = Math.max(0, usage.cpu[row] - inRuntimes);
    }
  }

  private static void place(
      ThreadUsage usage, int row, ThreadRun thread, Topology topology, IntDoubleHashMap onPu) {
    usage.pu[row] = -1;
    if (thread.pus().isEmpty()) {
      return;
    }
    var onCore = new IntDoubleHashMap();
    double mainPu = 0;
    double mainCore = 0;
    double all = 0;
    for (PuShare share : thread.pus()) {
      onPu.addTo(share.pu(), share.share() * usage.cpu[row]);
      mainCore = Math.max(mainCore, onCore.addTo(topology.core(share.pu()), share.share()));
      all += share.share();
      if (share.share() > mainPu) {
        mainPu = share.share();
        usage.pu[row] = share.pu();
      }
    }
    usage.offCore[row] = 1 - mainCore / all;
  }

  private static double orNaN(@Nullable Number value) {
    return value == null ? Double.NaN : value.doubleValue();
  }
}

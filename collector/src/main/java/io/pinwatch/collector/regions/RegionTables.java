package io.pinwatch.collector.regions;

import io.pinwatch.regions.RegionLimits;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.ProcessSample;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts the counts of the probes that were loaded from one folder into frames. Probes call in, so
 * processes without one cost nothing.
 */
public final class RegionTables implements AutoCloseable {
  private static final int REGIONS_ON_A_NODE = 24;
  private static final int MOST_THREADS = 8192;

  /** Tables are read less often when they hold so many cells that this adds up to a frame. */
  private static final long NANOS_PER_CELL = 10_000;

  private final ProbeSocket socket;
  private final @Nullable SourceLines lines;
  private final Map<Integer, ProbedProcess> processes = new HashMap<>();

  private RegionTables(ProbeFolder folder, @Nullable SourceLines lines) throws IOException {
    try {
      folder.fill();
      this.socket = new ProbeSocket(folder.socket());
    } catch (FileSystemException e) {
      throw new IOException("cannot write the probe to " + folder.path(), e);
    }
    this.lines = lines;
  }

  /** For a node's collector, which opens nothing that is a job's. */
  public static RegionTables forNode(ProbeFolder folder) throws IOException {
    return new RegionTables(folder, null);
  }

  /** For one command of this user's, which alone knows the folder. */
  static RegionTables forOwnCommand(ProbeFolder folder, SourceLines lines) throws IOException {
    return new RegionTables(folder, lines);
  }

  /** The frame, with the regions of each of its processes that has a probe. */
  public Frame addTo(Frame frame) {
    takeArrivals();
    if (processes.isEmpty()) {
      return frame;
    }
    Map<Integer, ProcessSample> readings = read();
    Frame.Builder filled = frame.toBuilder();
    for (int job = 0; job < frame.getJobsCount(); job++) {
      List<ProcessSample> samples = frame.getJobs(job).getProcessesList();
      for (int i = 0; i < samples.size(); i++) {
        ProcessSample reading = readings.get(samples.get(i).getPid());
        if (reading != null && reading.getStart() == samples.get(i).getStart()) {
          readings.remove(reading.getPid());
          filled.getJobsBuilder(job).getProcessesBuilder(i).setRegions(reading.getRegions());
        }
      }
    }
    if (isOwnCommand() && frame.getJobsCount() == 1) {
      // These came and went between two frames, or have left the command's process tree.
      JobSample.Builder job = filled.getJobsBuilder(0);
      readings.values().stream()
          .filter(
              unseen -> unseen.getStart() <= frame.getUptime() && job.getEnvironmentsCount() > 0)
          .forEach(job::addProcesses);
    }
    return filled.build();
  }

  private boolean isOwnCommand() {
    return lines != null;
  }

  private void takeArrivals() {
    for (ProbedProcess arrival = socket.poll(); arrival != null; arrival = socket.poll()) {
      ProbedProcess replaced = processes.put(arrival.task().pid(), arrival);
      if (replaced != null) {
        socket.release(replaced);
      }
    }
  }

  /** Reads the tables that are due, and lets go of those whose process has ended. */
  private Map<Integer, ProcessSample> read() {
    long pause = NANOS_PER_CELL * processes.values().stream().mapToLong(ProbedProcess::cells).sum();
    int threadsLeft = MOST_THREADS;
    var readings = new HashMap<Integer, ProcessSample>();
    for (ProbedProcess process : List.copyOf(processes.values())) {
      ProbeClient task = process.task();
      boolean alive = task.isAlive();
      if (!alive || System.nanoTime() - process.readAt() >= pause) {
        read(process, alive, threadsLeft);
      }
      ProcessRegions regions = process.regions();
      threadsLeft -= regions.getTidCount();
      if (regions.getTeam() > 0) {
        readings.put(
            task.pid(),
            ProcessSample.newBuilder()
                .setPid(task.pid())
                .setStart(task.start())
                .setRegions(regions)
                .build());
      }
      if (!alive) {
        processes.remove(task.pid());
        socket.release(process);
      }
    }
    return readings;
  }

  private void read(ProbedProcess process, boolean alive, int mostThreads) {
    try {
      process.read(
          alive,
          isOwnCommand() ? RegionLimits.REGIONS : REGIONS_ON_A_NODE,
          mostThreads,
          lines == null ? _ -> {} : lines::remember);
    } catch (IOException _) {
      // The counts are cumulative, so the next reading makes up for this one.
    }
  }

  @Override
  public void close() {
    socket.close();
    processes.values().forEach(socket::release);
    processes.clear();
  }
}

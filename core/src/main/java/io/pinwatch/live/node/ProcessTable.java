package io.pinwatch.live.node;

import com.carrotsearch.hppc.LongIntHashMap;
import io.pinwatch.frame.Dictionary;
import io.pinwatch.measure.Launcher;
import io.pinwatch.measure.ProcessInfo;
import io.pinwatch.wire.Environment;
import io.pinwatch.wire.JobTraits;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.ThreadTotalsState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The processes that a job has had on a node, each under an index that stays put. */
final class ProcessTable {
  private static final Set<String> REMOTE_LAUNCHERS =
      Set.of(
          "srun",
          "mpirun",
          "mpiexec",
          "mpiexec.hydra",
          "orterun",
          "prterun",
          "ssh",
          "pbsdsh",
          "blaunch",
          "flux");

  private final LongIntHashMap indexes = new LongIntHashMap();
  private final List<ProcessSample> samples = new ArrayList<>();
  private final List<ProcessInfo> members = new ArrayList<>();

  /** A reused id starts at another time, and so has another key. */
  static long key(long start, long id) {
    return start << 22 | id;
  }

  /** Returns the process's index. Only the newest frame may change what is known of it. */
  int enter(ProcessSample sample, Map<String, String> environment, boolean newest) {
    long key = key(sample.getStart(), sample.getPid());
    int index = indexes.getOrDefault(key, -1);
    if (index < 0) {
      index = samples.size();
      indexes.put(key, index);
      samples.add(sample);
      members.add(member(sample, environment));
    } else if (newest
        && !isEnding(sample, samples.get(index))
        && !(sample.equals(samples.get(index))
            && environment.equals(members.get(index).environment()))) {
      samples.set(index, sample);
      members.set(index, member(sample, environment));
    }
    return index;
  }

  /** A process that ends gives up its memory, and with it the runtimes that it had loaded. */
  private static boolean isEnding(ProcessSample now, ProcessSample before) {
    return now.getRuntimesCount() == 0
        && before.getRuntimesCount() > 0
        && now.getName().equals(before.getName());
  }

  List<ProcessInfo> members() {
    return members;
  }

  ProcessSample sample(int index) {
    return samples.get(index);
  }

  /** Adds what the given processes tell of the job. */
  void describe(BitSet processes, JobTraits.Builder traits) {
    for (int index = processes.nextSetBit(0); index >= 0; index = processes.nextSetBit(index + 1)) {
      ProcessInfo member = members.get(index);
      if (member.launcher() != Launcher.NONE) {
        traits.setLauncher(member.launcher().name()).setDistributed(true);
      } else if (REMOTE_LAUNCHERS.contains(member.name())) {
        traits.setDistributed(true);
      }
      traits.setOpenmp(traits.getOpenmp() || member.hasOpenMpVariable());
      traits.setCompute(traits.getCompute() || traits.getOpenmp() || member.rank() != null);
    }
  }

  void save(ThreadTotalsState.Builder state) {
    var environments = new Dictionary<Map<String, String>>();
    for (int index = 0; index < samples.size(); index++) {
      state.addProcesses(
          samples.get(index).toBuilder()
              .setEnvironment(environments.indexOf(members.get(index).environment())));
    }
    environments
        .values()
        .forEach(
            variables ->
                state.addEnvironments(Environment.newBuilder().putAllVariables(variables)));
  }

  private static ProcessInfo member(ProcessSample sample, Map<String, String> environment) {
    return new ProcessInfo(
        sample.getPid(),
        sample.getParentPid(),
        sample.getName(),
        sample.hasRank() ? sample.getRank() : null,
        sample.getStep(),
        Launcher.of(environment),
        environment,
        sample.getRuntimesList(),
        sample.getForked(),
        sample.getMemoryMib(),
        sample.getStart());
  }
}

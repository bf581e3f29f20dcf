package io.pinwatch.live.node;

import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobSample;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link JobOnNode} that a sample belongs to. Its key holds the job's start, but a
 * collector that starts later dates a job by its oldest living process. Such a date is an alias.
 */
final class JobKeys {
  private static final int MOST_ALIASES = 1024;
  private static final int MOST_ENDED = 64;

  final SequencedMap<String, String> aliases = new LinkedHashMap<>();

  /** The latest ended jobs, each with the start of the collector that it was last heard from. */
  private final SequencedMap<String, Long> ended = new LinkedHashMap<>();

  /** Creates it if it is new. The frame must be under its own node name. */
  JobOnNode find(
      Frame frame,
      JobSample job,
      boolean late,
      NodeCollectors collectors,
      Function<String, @Nullable JobOnNode> stored) {
    JobIdentity identity = job.getIdentity();
    String prefix =
        prefix(
            frame.getCluster(),
            frame.getNode(),
            identity.getId(),
            identity.getUser(),
            identity.getNamespace(),
            frame.getBootId());
    String key = prefix + job.getSince();
    JobOnNode known = stored.apply(aliases.getOrDefault(key, key));
    if (known != null) {
      return known;
    }
    var candidates = new LinkedHashSet<String>();
    collectors.all().forEach(collector -> candidates.addAll(collector.jobs.keySet()));
    for (Map.Entry<String, Long> each : ended.entrySet()) {
      if (each.getValue() != frame.getCollectorStart()) {
        candidates.add(each.getKey());
      }
    }
    for (String candidate : candidates) {
      JobOnNode other = candidate.startsWith(prefix) ? stored.apply(candidate) : null;
      if (other != null
          && (other.overlaps(frame, job)
              || ((late || !other.ended()) && followsAtOnce(other, frame, job)))) {
        putBounded(aliases, key, candidate, MOST_ALIASES);
        return other;
      }
    }
    return new JobOnNode(key, job.getSince());
  }

  /** Of two collectors, the one that samples later may just miss a job's first process. */
  private static boolean followsAtOnce(JobOnNode known, Frame frame, JobSample job) {
    Frame last = known.newestFrame();
    return frame.getCollectorStart() != last.getCollectorStart()
        && frame.getCollectorStart() < last.getUptime()
        && Math.abs(job.getSince() - last.getUptime()) <= CollectorState.SHORTEST_PERIOD;
  }

  void noteEnded(JobOnNode job) {
    putBounded(ended, job.key(), job.newestFrame().getCollectorStart(), MOST_ENDED);
  }

  static <K, V> void putBounded(SequencedMap<K, V> map, K key, V value, int most) {
    map.putLast(key, value);
    if (map.size() > most) {
      map.pollFirstEntry();
    }
  }

  /** Each part comes with its length, so that no name can pass for two parts. */
  private static String prefix(String... parts) {
    var prefix = new StringBuilder();
    for (String part : parts) {
      prefix.append(part.length()).append(':').append(part);
    }
    return prefix.append('@').toString();
  }
}

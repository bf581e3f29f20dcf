package io.pinwatch.collector.cgroup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.linux.Fields;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Quota;
import io.pinwatch.wire.Scheduler;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a job's cpuset, CFS quotas and memory from cgroup v1 or v2, whichever has the controller.
 */
public final class Cgroups {
  private static final int DEEPEST_SEARCH = 4;

  private final Path root;

  /** A cgroup with a CFS limit. */
  public record Limited(Path folder, boolean onAncestor, double limitPus) {}

  private record Located(Path top, Path folder) {
    /** From the cgroup up to the top of its hierarchy. */
    List<Path> lineage() {
      var lineage = new ArrayList<Path>();
      for (Path at = folder; at != null && at.startsWith(top); at = at.getParent()) {
        lineage.add(at);
      }
      return lineage;
    }
  }

  public Cgroups(Path hostRoot) {
    this.root = hostRoot.resolve("sys/fs/cgroup");
  }

  /** A batch job's is that of the whole job, not of one step. Empty if there is none. */
  public PuSet cpuset(CgroupMembership membership, @Nullable CgroupOwner owner) {
    boolean batch = owner != null && owner.scheduler() != Scheduler.KUBERNETES;
    Located cgroup = locate(membership, "cpuset", batch ? owner : null);
    for (Path folder : cgroup == null ? List.<Path>of() : cgroup.lineage()) {
      for (String file : List.of("cpuset.cpus.effective", "cpuset.effective_cpus")) {
        String list = Host.text(folder.resolve(file));
        if (list != null && !list.isEmpty()) {
          try {
            return PuSet.parse(list);
          } catch (IllegalArgumentException _) {
            return PuSet.EMPTY;
          }
        }
      }
    }
    return PuSet.EMPTY;
  }

  /**
   * Whether a scheduler has set the cpuset of the job's own cgroup, and it is not just inherited.
   */
  public boolean hasOwnCpuset(CgroupMembership membership, CgroupOwner owner) {
    Located cgroup =
        Schedulers.isBatch(owner.scheduler()) ? locate(membership, "cpuset", owner) : null;
    String list =
        cgroup != null && cgroup.folder().toString().endsWith("/" + owner.segment())
            ? Host.text(cgroup.folder().resolve("cpuset.cpus"))
            : null;
    return list != null && !list.isEmpty();
  }

  /** The limits on the process's cgroup and on its ancestors. */
  public List<Limited> limits(CgroupMembership membership, @Nullable CgroupOwner owner) {
    var limits = new ArrayList<Limited>();
    Located cgroup = locate(membership, "cpu", null);
    if (cgroup != null) {
      Located own =
          owner == null
              ? cgroup
              : Objects.requireNonNullElse(locate(membership, "cpu", owner), cgroup);
      for (Path folder : cgroup.lineage()) {
        double limit = limit(folder);
        if (limit > 0) {
          limits.add(new Limited(folder, !folder.startsWith(own.folder()), limit));
        }
      }
    }
    return limits;
  }

  /** Null once the cgroup is gone. */
  public static @Nullable Quota quota(Limited limited) {
    String stat = Host.text(limited.folder().resolve("cpu.stat"));
    if (stat == null) {
      return null;
    }
    var quota =
        Quota.newBuilder()
            .setCgroup(Integer.toHexString(limited.folder().hashCode()))
            .setOnAncestor(limited.onAncestor())
            .setLimitPus(limited.limitPus());
    for (String line : stat.split("\n", -1)) {
      int space = line.indexOf(' ');
      switch (line.substring(0, Math.max(0, space))) {
        case "nr_periods" -> quota.setPeriods(count(line.substring(space)));
        case "nr_throttled" -> quota.setThrottledPeriods(count(line.substring(space)));
        case "throttled_usec" -> quota.setThrottled(count(line.substring(space)) / 1000);
        case "throttled_time" -> quota.setThrottled(count(line.substring(space)) / 1_000_000);
        default -> {}
      }
    }
    return quota.build();
  }

  /** Whether the process's cgroup is frozen, by itself or through an ancestor. */
  public boolean isFrozen(CgroupMembership membership) {
    Located cgroup = locate(membership, "freezer", null);
    if (cgroup == null) {
      return false;
    }
    String events = Host.text(cgroup.folder().resolve("cgroup.events"));
    return events != null
        ? events.contains("frozen 1")
        : "FROZEN".equals(Host.text(cgroup.folder().resolve("freezer.state")));
  }

  /** The anonymous bytes of the job's own cgroup on each NUMA node. */
  public Map<Integer, Long> memory(CgroupMembership membership, CgroupOwner owner, long pageBytes) {
    Located cgroup = locate(membership, "memory", owner);
    String stat = cgroup == null ? null : Host.text(cgroup.folder().resolve("memory.numa_stat"));
    var bytes = new TreeMap<Integer, Long>();
    for (String line : stat == null ? new String[0] : stat.split("\n", -1)) {
      // v2 counts bytes. v1 counts pages, and has the children's only in its hierarchical line.
      long unit =
          line.startsWith("anon ") ? 1 : line.startsWith("hierarchical_anon=") ? pageBytes : 0;
      for (String field : line.split(" ", -1)) {
        int equals = field.indexOf('=');
        int node =
            unit > 0 && field.startsWith("N") && equals > 0
                ? Host.number(field.substring(1, equals))
                : -1;
        if (node >= 0) {
          bytes.put(node, count(field.substring(equals)) * unit);
        }
      }
    }
    return bytes;
  }

  /** In PUs; not positive if there is none. */
  private static double limit(Path folder) {
    String max = Host.text(folder.resolve("cpu.max"));
    String[] quotaAndPeriod =
        max != null
            ? max.split(" ", -1)
            : new String[] {
              Host.text(folder.resolve("cpu.cfs_quota_us")),
              Host.text(folder.resolve("cpu.cfs_period_us"))
            };
    int period = quotaAndPeriod.length == 2 ? Host.number(quotaAndPeriod[1]) : -1;
    return period > 0 ? (double) Host.number(quotaAndPeriod[0]) / period : -1;
  }

  /** The process's cgroup for a controller; with an owner, the cgroup of its whole job. */
  private @Nullable Located locate(
      CgroupMembership membership, String controller, @Nullable CgroupOwner owner) {
    boolean legacy = membership.paths().containsKey(controller);
    String path = membership.paths().get(legacy ? controller : "");
    String own = path == null || owner == null ? path : owner.cut(path);
    if (path == null || (own == null && controller.equals("memory"))) {
      return null;
    }
    Path top = legacy ? root.resolve(controller) : root;
    List<String> segments =
        Stream.of((own == null ? path : own).split("/", -1))
            .filter(segment -> !segment.isEmpty() && !segment.equals(".."))
            .toList();
    try {
      Path folder =
          path.startsWith("/..") ? search(top, String.join("/", segments), DEEPEST_SEARCH) : null;
      // A container may have only its own part of the hierarchy mounted.
      for (int from = 0;
          folder == null && !path.startsWith("/..") && from <= segments.size();
          from++) {
        Path candidate = top.resolve(String.join("/", segments.subList(from, segments.size())));
        folder = Files.isDirectory(candidate) ? candidate : null;
      }
      return folder == null ? null : new Located(top, folder);
    } catch (InvalidPathException _) {
      // Users name their own cgroups, and this locale may have no way to spell the name.
      return null;
    }
  }

  /** From inside a pod, a path is relative to the pod's cgroup, whose own place is hidden. */
  private static @Nullable Path search(Path folder, String tail, int depth) {
    if (Files.isDirectory(folder.resolve(tail))) {
      return folder.resolve(tail);
    }
    for (String name : depth == 0 ? List.<String>of() : Host.list(folder)) {
      boolean above =
          (name.contains("kube") && !name.contains("-pod"))
              || name.equals("burstable")
              || name.equals("besteffort");
      Path found = above ? search(folder.resolve(name), tail, depth - 1) : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static long count(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new Fields().over(bytes, bytes.length).number();
  }
}

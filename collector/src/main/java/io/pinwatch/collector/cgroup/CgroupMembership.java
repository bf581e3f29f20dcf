package io.pinwatch.collector.cgroup;

import java.util.Map;
import java.util.TreeMap;

/** The cgroups of one process, by controller; the unified hierarchy's controller is "". */
public record CgroupMembership(Map<String, String> paths) {
  public static final CgroupMembership NONE = new CgroupMembership(Map.of());

  /** Reads {@code /proc/PID/cgroup}. A path may itself hold colons. */
  public static CgroupMembership parse(String text) {
    var paths = new TreeMap<String, String>();
    for (String line : text.split("\n", -1)) {
      String[] parts = line.split(":", 3);
      if (parts.length == 3) {
        for (String controller : parts[1].split(",", -1)) {
          paths.put(controller, parts[2]);
        }
      }
    }
    return new CgroupMembership(paths);
  }

  boolean passesThrough(String segment) {
    return paths.values().stream().anyMatch(path -> (path + "/").contains("/" + segment + "/"));
  }
}

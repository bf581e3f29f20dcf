package io.pinwatch.collector.cgroup;

import io.pinwatch.wire.Scheduler;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The job that a cgroup belongs to. Its segments are matched wherever they stand, because what
 * stands before them varies with the init system, and with where the path is seen from.
 *
 * @param id a job's id, a pod's UID without separators, or a container's id; empty where Slurm's
 *     path has none
 * @param step Slurm's step, or empty
 * @param segment the last part of the path of the cgroup that holds the whole job
 */
public record CgroupOwner(Scheduler scheduler, String id, String step, String segment) {
  private static final Pattern SLURM =
      Pattern.compile(
          "(?:/slurm[^/]*/uid_\\d+|slurmstepd\\.scope)/(job_(\\d+)|s[0-9A-Z]{13})(?:/step_([^/]+))?(?:/|$)");
  private static final Pattern POD =
      Pattern.compile("/((?:[^/]*kubepods[^/]*-)?pod([0-9a-f][0-9a-f_-]{31,35})[^/]*)");
  private static final Pattern PBS = Pattern.compile("/pbs[^/]*/jobid/([^/]+)");
  private static final Pattern DOCKER =
      Pattern.compile("/(?:docker/|(?=docker-))((?:docker-)?([0-9a-f]{64})(?:\\.scope)?)(?:/|$)");

  /** The innermost kind wins: a Slurm job may run in a pod, and a pod in a Docker container. */
  public static @Nullable CgroupOwner of(CgroupMembership membership) {
    Matcher match = find(SLURM, membership);
    if (match != null) {
      return new CgroupOwner(
          Scheduler.SLURM,
          Objects.requireNonNullElse(match.group(2), ""),
          Objects.requireNonNullElse(match.group(3), ""),
          match.group(1));
    }
    match = find(PBS, membership);
    if (match != null) {
      return new CgroupOwner(Scheduler.PBS, match.group(1), "", match.group(1));
    }
    match = find(POD, membership);
    if (match != null) {
      return new CgroupOwner(Scheduler.KUBERNETES, plainUid(match.group(2)), "", match.group(1));
    }
    match = find(DOCKER, membership);
    return match == null
        ? null
        : new CgroupOwner(Scheduler.DOCKER, match.group(2), "", match.group(1));
  }

  public static String plainUid(String uid) {
    return uid.replace("-", "").replace("_", "");
  }

  /** The part of a path that leads to the job's own cgroup, or null if it does not pass there. */
  @Nullable String cut(String path) {
    int at = (path + "/").indexOf("/" + segment + "/");
    return at < 0 ? null : path.substring(0, at + 1 + segment.length());
  }

  private static @Nullable Matcher find(Pattern pattern, CgroupMembership membership) {
    for (String path : membership.paths().values()) {
      Matcher match = pattern.matcher(path);
      if (match.find()) {
        return match;
      }
    }
    return null;
  }
}

package io.pinwatch.collector.cgroup;

import io.pinwatch.wire.Scheduler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The job that a cgroup belongs to. Its segments are matched wherever they stand, because what
 * stands before them varies with the init system, and with where the path is seen from.
 *
 * @param id a job's id, a pod's UID without separators, or a container's id; empty where Slurm's
 *     path has none
 * @param step Slurm's step, or empty
 * @param segment the last part of the path of the cgroup that holds the whole job
 * @param container the pod or container that decides whose job it is; null if its user does
 */
public record CgroupOwner(
    Scheduler scheduler, String id, String step, String segment, @Nullable Container container) {
  /** A pod by its UID without separators, or a Docker container by its id. */
  public record Container(Scheduler kind, String id) {}

  private record Boundary(int position, @Nullable Container container) {}

  private static final Pattern SLURM =
      Pattern.compile(
          "(?:/slurm[^/]*/uid_\\d+|slurmstepd\\.scope)/(job_(\\d+)|s[0-9A-Z]{13})(?:/step_([^/]+))?(?:/|$)");
  private static final Pattern POD =
      Pattern.compile("/((?:[^/]*kubepods[^/]*-)?pod([0-9a-f][0-9a-f_-]{31,35})[^/]*)");
  private static final Pattern PBS = Pattern.compile("/pbs[^/]*/jobid/([^/]+)");
  private static final Pattern DOCKER =
      Pattern.compile("/(?:docker/|(?=docker-))((?:docker-)?([0-9a-f]{64})(?:\\.scope)?)(?=/|$)");

  /** A user's systemd, Podman and LXC let what runs in them name the cgroups below. */
  private static final Pattern DELEGATED =
      Pattern.compile("/(user@\\d+\\.service|libpod-[^/]+|lxc\\.payload[^/]*)(?=/|$)");

  /**
   * The innermost kind names the job: a Slurm job may run in a pod, and a pod in a Docker
   * container.
   *
   * @param home the collector's own cgroups
   */
  public static @Nullable CgroupOwner of(CgroupMembership membership, CgroupMembership home) {
    Container container =
        membership.paths().values().stream()
            .distinct()
            .map(path -> outermostContainer(path, home))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    Matcher match = find(SLURM, membership);
    if (match != null) {
      return new CgroupOwner(
          Scheduler.SLURM,
          Objects.requireNonNullElse(match.group(2), ""),
          Objects.requireNonNullElse(match.group(3), ""),
          match.group(1),
          container);
    }
    match = find(PBS, membership);
    if (match != null) {
      return new CgroupOwner(Scheduler.PBS, match.group(1), "", match.group(1), container);
    }
    match = find(POD, membership);
    if (match != null) {
      return new CgroupOwner(
          Scheduler.KUBERNETES, plainUid(match.group(2)), "", match.group(1), container);
    }
    match = find(DOCKER, membership);
    return match == null
        ? null
        : new CgroupOwner(Scheduler.DOCKER, match.group(2), "", match.group(1), container);
  }

  /**
   * A job may be able to name the cgroups below its own, so only the outermost name is trusted. A
   * container that the collector shares, such as a node of kind, counts as the machine.
   */
  private static @Nullable Container outermostContainer(String path, CgroupMembership home) {
    var boundaries = new ArrayList<Boundary>();
    POD.matcher(path)
        .results()
        .forEach(
            pod ->
                boundaries.add(
                    new Boundary(
                        pod.start(), new Container(Scheduler.KUBERNETES, plainUid(pod.group(2))))));
    DOCKER
        .matcher(path)
        .results()
        .filter(docker -> !home.passesThrough(docker.group(1)))
        .forEach(
            docker ->
                boundaries.add(
                    new Boundary(
                        docker.start(), new Container(Scheduler.DOCKER, docker.group(2)))));
    Stream.of(SLURM, PBS, DELEGATED)
        .flatMap(pattern -> pattern.matcher(path).results())
        .filter(other -> !home.passesThrough(other.group(1)))
        .forEach(other -> boundaries.add(new Boundary(other.start(), null)));
    return boundaries.stream()
        .min(Comparator.comparingInt(Boundary::position))
        .map(Boundary::container)
        .orElse(null);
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

package io.pinwatch.collector.jobs;

import io.pinwatch.collector.cgroup.CgroupOwner;
import io.pinwatch.collector.linux.Host;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds pods' names without the API: the kubelet names their log folders NAMESPACE_NAME_UID. */
public record Pods(Path logs) {

  // Kubernetes makes its suffixes of characters that cannot spell words.
  private static final String GENERATED = "[bcdfghjklmnpqrstvwxz2456789]";
  private static final Pattern OF_INDEXED_JOB =
      Pattern.compile("(.+?)(?:-\\d{8})?-\\d+-" + GENERATED + "{5}");

  /** Of a Deployment, a CronJob, a DaemonSet or Job, or a StatefulSet. */
  private static final Pattern OF_WORKLOAD =
      Pattern.compile("(.+?)(?:(?:-" + GENERATED + "{8,10}|-\\d{8})?-" + GENERATED + "{5}|-\\d+)");

  public record Pod(String namespace, String name) {
    /** The workload that the pod is named after; empty for a pod that was named by hand. */
    public String workload(boolean ofIndexedJob) {
      Matcher match = (ofIndexedJob ? OF_INDEXED_JOB : OF_WORKLOAD).matcher(name);
      return match.matches() ? match.group(1) : "";
    }
  }

  /** A pod without a log folder is named by its UID. */
  public Pod find(String plainUid) {
    for (String folder : Host.list(logs)) {
      String[] parts = folder.split("_", 3);
      if (parts.length == 3 && CgroupOwner.plainUid(parts[2]).equals(plainUid)) {
        return new Pod(parts[0], parts[1]);
      }
    }
    return new Pod("", "pod-" + plainUid);
  }
}

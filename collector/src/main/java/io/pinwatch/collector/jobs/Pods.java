package io.pinwatch.collector.jobs;

import io.pinwatch.collector.cgroup.CgroupOwner;
import io.pinwatch.collector.linux.Host;
import java.nio.file.Path;

/** Finds pods' names without the API: the kubelet names their log folders NAMESPACE_NAME_UID. */
public record Pods(Path logs) {

  public record Pod(String namespace, String name) {}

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

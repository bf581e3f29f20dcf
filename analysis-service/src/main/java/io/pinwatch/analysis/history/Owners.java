package io.pinwatch.analysis.history;

import io.pinwatch.service.access.Viewer;
import io.pinwatch.wire.JobIdentity;
import io.pinwatch.wire.JobRecord;
import java.util.List;
import java.util.stream.Stream;

/** Who may see a job, as text that a query can compare. It follows {@link Viewer#sees}. */
final class Owners {
  private Owners() {}

  static List<String> of(JobRecord record) {
    JobIdentity job = record.getStatus().getJob();
    if (record.getStatus().getUploaded()) {
      return record.getUploadersList().stream().map(Owners::user).toList();
    }
    if (!job.getNamespace().isEmpty()) {
      return List.of(namespace(job.getNamespace()));
    }
    return job.getUser().isEmpty() ? List.of() : List.of(user(job.getUser()));
  }

  /** For one who does not see all. No job has the user "", so the list is never empty. */
  static List<String> of(Viewer viewer) {
    return Stream.concat(
            Stream.of(user(viewer.user())), viewer.namespaces().stream().map(Owners::namespace))
        .toList();
  }

  private static String user(String name) {
    return "U" + StoredNames.of(name);
  }

  private static String namespace(String name) {
    return "N" + StoredNames.of(name);
  }
}

package io.pinwatch.service.access;

import java.util.Set;

/**
 * Whose jobs the sender of a request may see. To them, any other job does not exist.
 *
 * <p>An upload is listed for those who uploaded it and those who see all. Every viewer may open one
 * by its id, which only its content or a link gives away.
 *
 * @param user the owner of jobs outside pods; empty for none
 * @param namespaces the owners of jobs in pods
 */
public record Viewer(boolean seesAll, String user, Set<String> namespaces) {
  public static final Viewer OPERATOR = new Viewer(true, "", Set.of());

  public Viewer {
    namespaces = Set.copyOf(namespaces);
  }

  /** Takes a job's user and namespace, each empty when it has none. */
  public boolean sees(String jobUser, String jobNamespace) {
    // A pod chooses its own user, so only its namespace tells whose it is.
    return seesAll
        || (jobNamespace.isEmpty()
            ? !jobUser.isEmpty() && jobUser.equals(user)
            : namespaces.contains(jobNamespace));
  }
}

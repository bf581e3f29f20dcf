package io.pinwatch.analysis.jobs;

import io.pinwatch.analysis.stages.Listing;
import io.pinwatch.run.Job;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which page of which jobs. An empty text selects every job.
 *
 * @param text part of the job's id, program, user, namespace, cluster or a node, in any case
 * @param job part of the id, in any case
 * @param user the whole name of the user or the namespace
 * @param node the whole name of one of its nodes
 */
public record JobQuery(
    String text,
    String job,
    String user,
    String node,
    Job.@Nullable State state,
    int offset,
    int limit)
    implements Predicate<Listing> {
  public static final int MAX_LIMIT = 1000;

  public JobQuery {
    if (offset < 0) {
      throw new IllegalArgumentException("offset must be 0 or more");
    }
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new IllegalArgumentException("limit must be 1 to " + MAX_LIMIT);
    }
  }

  /** What one search box asks for. */
  public static JobQuery of(String text, int offset, int limit) {
    return new JobQuery(text.strip(), "", "", "", null, offset, limit);
  }

  @Override
  public boolean test(Listing run) {
    return (state == null || run.ended() == (state == Job.State.ENDED))
        && (user.isEmpty() || user.equals(run.user()) || user.equals(run.namespace()))
        && (node.isEmpty() || run.nodes().contains(node))
        && holds(run.id(), job)
        && (holds(run.id(), text)
            || holds(run.program(), text)
            || holds(run.user(), text)
            || holds(run.namespace(), text)
            || holds(run.cluster(), text)
            || run.nodes().stream().anyMatch(name -> holds(name, text)));
  }

  private static boolean holds(String whole, String part) {
    for (int at = 0; at + part.length() <= whole.length(); at++) {
      if (whole.regionMatches(true, at, part, 0, part.length())) {
        return true;
      }
    }
    return false;
  }
}

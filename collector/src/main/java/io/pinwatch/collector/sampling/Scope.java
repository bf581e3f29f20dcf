package io.pinwatch.collector.sampling;

import io.pinwatch.collector.linux.Libc;
import io.pinwatch.topology.PuSet;
import org.jspecify.annotations.Nullable;

/** Which processes a collector watches. */
public sealed interface Scope {

  /** Every job on the node. */
  record Everything() implements Scope {}

  /** The jobs of one user. */
  record User(int uid) implements Scope {
    public static User current() {
      return new User((int) new Libc().call("getuid"));
    }
  }

  /** The jobs among one process and its descendants. */
  record Tree(int pid) implements Scope {}

  /**
   * One process and its descendants, as one job whatever they declare.
   *
   * @param allocation the job's PUs; if null, its cpuset
   */
  record OneJob(int pid, @Nullable PuSet allocation) implements Scope {}

  /** The one job that has this id, or is this element of an array, as in "4711_3". */
  record NamedJob(String id) implements Scope {}

  /** The process at the top of the watched tree, or -1. */
  default int root() {
    return switch (this) {
      case Tree(int pid) -> pid;
      case OneJob job -> job.pid();
      case Everything _, User _, NamedJob _ -> -1;
    };
  }

  default boolean watches(int uid) {
    return !(this instanceof User user) || user.uid() == uid;
  }
}

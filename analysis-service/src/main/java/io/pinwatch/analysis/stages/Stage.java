package io.pinwatch.analysis.stages;

import java.io.IOException;

/** One step of the analysis, on one partition. It is called with its task's lock held. */
interface Stage {
  /** Takes a whole message, which may be a repeat. Throws if it cannot be read. */
  void accept(String key, byte[] message, long time) throws IOException;

  /** A value has expired from the task's store. */
  default void expired(String storeKey) {}
}

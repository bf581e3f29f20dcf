package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.WriteBackCache;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What a stage has learnt but not yet passed on, because more is likely to follow soon. A debt that
 * nothing settles in time is called in, also after a restart.
 */
final class PendingOutput {
  private final WriteBackCache<String> stored;
  private final Consumer<String> send;

  /** By key, whether it was there at the last look too. */
  private final Map<String, Boolean> open = new HashMap<>();

  /** To be made before the state that the keys name, so that it is stored first. */
  PendingOutput(StageContext task, Duration patience, Consumer<String> send) {
    this.stored = task.keepText("debt");
    this.send = send;
    stored.forEachStored(key -> open.put(key, true));
    task.every(patience, this::sendOverdue);
  }

  void add(String key) {
    if (open.putIfAbsent(key, false) == null) {
      stored.put(key, key);
    }
  }

  void remove(String key) {
    if (open.remove(key) != null) {
      stored.put(key, null);
    }
  }

  private void sendOverdue() {
    for (String key : List.copyOf(open.keySet())) {
      if (Boolean.TRUE.equals(open.put(key, true))) {
        send.accept(key);
        remove(key);
      }
    }
  }
}

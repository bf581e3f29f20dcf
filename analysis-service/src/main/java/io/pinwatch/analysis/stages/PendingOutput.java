package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.WriteBackCache;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Output that a stage holds back, because more is likely to follow soon. What is still pending
 * after the delay is sent, also after a restart.
 */
final class PendingOutput {
  private final WriteBackCache<String> stored;
  private final Consumer<String> send;

  /** By key, whether it was already pending at the last check. */
  private final Map<String, Boolean> open = new HashMap<>();

  /** Create it before the state that the keys name, so that it is stored first. */
  PendingOutput(StageContext task, Duration delay, Consumer<String> send) {
    this.stored = task.keepText("debt");
    this.send = key -> task.isolate(key, () -> send.accept(key));
    stored.forEachStored(key -> open.put(key, true));
    task.every(delay, this::sendOverdue);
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

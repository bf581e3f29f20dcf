package io.pinwatch.analysis.stages;

import io.pinwatch.analysis.state.Kept;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What a stage has learnt but not yet passed on, because more is likely to follow soon. A debt that
 * nothing settles in time is called in, also after a restart.
 */
final class Debts {
  private final Kept<String> stored;
  private final Consumer<String> pay;

  /** By key, whether it was there at the last look too. */
  private final Map<String, Boolean> open = new HashMap<>();

  /** To be made before the state that the keys name, so that it is stored first. */
  Debts(Task task, Duration patience, Consumer<String> pay) {
    this.stored = task.keepText("debt");
    this.pay = pay;
    stored.forEachStored(key -> open.put(key, true));
    task.every(patience, this::callIn);
  }

  void incur(String key) {
    if (open.putIfAbsent(key, false) == null) {
      stored.put(key, key);
    }
  }

  void settle(String key) {
    if (open.remove(key) != null) {
      stored.put(key, null);
    }
  }

  private void callIn() {
    for (String key : List.copyOf(open.keySet())) {
      if (Boolean.TRUE.equals(open.put(key, true))) {
        pay.accept(key);
        settle(key);
      }
    }
  }
}

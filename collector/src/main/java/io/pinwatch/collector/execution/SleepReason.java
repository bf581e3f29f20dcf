package io.pinwatch.collector.execution;

import io.pinwatch.run.ThreadCounter;
import java.util.List;

/** What a sleeping thread waits for. */
public enum SleepReason {
  LOCK(ThreadCounter.SLEEP_LOCK),
  DISK(ThreadCounter.SLEEP_DISK),
  PIPE(ThreadCounter.SLEEP_PIPE),
  NETWORK(ThreadCounter.SLEEP_NETWORK),
  TIMER(ThreadCounter.SLEEP_TIMER),
  OTHER(ThreadCounter.SLEEP_OTHER);

  static final List<SleepReason> ALL = List.of(values());

  final ThreadCounter counter;

  SleepReason(ThreadCounter counter) {
    this.counter = counter;
  }
}

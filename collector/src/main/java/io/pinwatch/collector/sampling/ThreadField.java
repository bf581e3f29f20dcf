package io.pinwatch.collector.sampling;

/** What the collector keeps for each thread. Times are nanoseconds, on the boot clock. */
enum ThreadField {
  TID,
  START,
  /** 0 while the thread lives. */
  END,

  // What the kernel's counters said, and when. Wait and migrations are -1 where it has none.
  CPU,
  WAIT,
  TIMESLICES,
  MIGRATIONS,
  INVOLUNTARY_SWITCHES,
  LAST_PU,
  /** 0 until the first read. */
  READ_AT,
  READ_IN_FRAME,
  MIGRATIONS_READ_AT,
  TIMESLICES_AT_MIGRATIONS,

  // Open descriptors.
  SCHEDSTAT_FILE,
  SCHED_FILE,
  STAT_FILE,

  /** For how many more frames the thread is read in each, even if it rests. */
  ACTIVE_FRAMES,
  /** Between the last two reads: the share of the time that it ran or waited to, and how often. */
  DEMAND_PERCENT,
  SWITCHES_PER_SECOND,
  /** The last frame in which it had worked; 0 if it never has. */
  WORKED_IN_FRAME,
  /** The frame from which its migrations, and then its name, are due to be read again. */
  MIGRATIONS_DUE,
  NAME_DUE,

  // What the trace has seen since the counters were read; it stands in for them at the end.
  TAIL_CPU,
  TAIL_WAIT,
  TAIL_MIGRATIONS,
  /** The PU of its last traced stretch; -1 if there is none, or a gap since. */
  TRACED_PU,
  PREEMPTED_AT,

  STAY_FROM,
  LONGEST_STAY,
  /** 1 if the counters have shown a move since the last frame. */
  MOVED,
  PUBLISHED_CPU
}

package io.pinwatch.collector.execution;

/** What a library or a function is for. */
enum CodeKind {
  USEFUL,
  MPI,
  /** What MPI is built on. It counts as MPI in a process that has MPI, and else as useful. */
  TRANSPORT,
  OPENMP,
  GC,
  /** A busy wait. It counts for MPI or OpenMP if they called it. */
  SPIN,
  /** A busy wait that spends most of its time in the kernel. */
  YIELD,
  /** A clock or a poll, as waiting loops call them. It counts as its caller does. */
  POLL,
  /** The rest of the C library. It counts as its caller does if that is certain, else as useful. */
  SYSTEM,
  /** A file that is useful except where its symbols say otherwise. */
  SYMBOLS
}

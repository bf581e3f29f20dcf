package io.pinwatch.collector.execution;

import io.pinwatch.run.ThreadCounter;
import java.util.List;

/** What a sample counts as. */
enum SampleClass {
  USEFUL(ThreadCounter.USEFUL),
  MPI(ThreadCounter.MPI),
  OPENMP(ThreadCounter.OPENMP),
  SPIN(ThreadCounter.SPIN),
  GC(ThreadCounter.GC);

  static final List<SampleClass> ALL = List.of(values());

  final ThreadCounter counter;

  SampleClass(ThreadCounter counter) {
    this.counter = counter;
  }
}

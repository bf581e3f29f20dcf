package io.pinwatch.collector.execution;

import io.pinwatch.collector.execution.AddressSpace.MappedFile;
import io.pinwatch.collector.trace.CpuSample;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a sample counts as, by the code that it fell into. The C library works for its
 * caller, which is looked for at the top of the stack. That also holds stale return addresses, so
 * code that does work counts for MPI or OpenMP only where the caller is certain.
 */
final class SampleClassifier {
  // The return address of a system call's wrapper is among this many words.
  private static final int WRAPPER_WORDS = 6;

  private SampleClassifier() {}

  /** Counts the sample for its thread. False if files have to be read first. */
  static boolean count(CpuSample sample, ProcessCode code, ThreadActivity thread) {
    CodeKind kind = code.isKnown() ? kindAt(code.find(sample.address), sample.address, code) : null;
    SampleClass found = kind == null ? null : classify(kind, sample, code);
    if (found != null) {
      thread.addSample(found, sample.atSystemCall || kind == CodeKind.YIELD);
    }
    return found != null;
  }

  private static @Nullable SampleClass classify(CodeKind kind, CpuSample sample, ProcessCode code) {
    return switch (kind) {
      case SPIN, YIELD -> {
        SampleClass caller = nearestCaller(sample, code);
        yield caller == SampleClass.USEFUL ? SampleClass.SPIN : caller;
      }
      case POLL -> nearestCaller(sample, code);
      case SYSTEM -> certainCaller(sample, code);
      default -> classOf(kind, code);
    };
  }

  /** The first code on the stack that is not the C library's. */
  private static @Nullable SampleClass nearestCaller(CpuSample sample, ProcessCode code) {
    for (int i = 0; i < sample.depth; i++) {
      MappedFile part = code.find(sample.stack[i]);
      if (part != null
          && part.file().kind != CodeKind.SYSTEM
          && part.file().kind != CodeKind.POLL) {
        CodeKind kind = kindAt(part, sample.stack[i], code);
        return kind == null ? null : classOf(kind, code);
      }
    }
    return SampleClass.USEFUL;
  }

  /** The class that all code at the very top of the stack shares; else useful. */
  private static @Nullable SampleClass certainCaller(CpuSample sample, ProcessCode code) {
    SampleClass shared = null;
    for (int i = 0; i < Math.min(sample.depth, WRAPPER_WORDS); i++) {
      MappedFile part = code.find(sample.stack[i]);
      if (part == null) {
        // Other than a system call, only a function that calls no other shows its caller.
        if (i == 0 && !sample.atSystemCall) {
          return SampleClass.USEFUL;
        }
        continue;
      }
      CodeKind kind = kindAt(part, sample.stack[i], code);
      if (kind == null) {
        return null;
      }
      // Since glibc 2.41, poll and its like make their system call in a function of its own.
      if (kind == CodeKind.POLL && sample.atSystemCall) {
        return nearestCaller(sample, code);
      }
      SampleClass caller = classOf(kind, code);
      shared = shared == null || shared == caller ? caller : SampleClass.USEFUL;
    }
    return shared == null ? SampleClass.USEFUL : shared;
  }

  /** Null while the file's symbols are being read. */
  private static @Nullable CodeKind kindAt(
      @Nullable MappedFile part, long address, ProcessCode code) {
    if (part == null) {
      return CodeKind.USEFUL;
    }
    FileSymbols symbols = code.symbols(part.file());
    if (symbols == null) {
      return null;
    }
    CodeKind function = symbols.kindAt(address - part.base());
    return function == null ? part.file().kind : function;
  }

  static SampleClass classOf(CodeKind kind, ProcessCode code) {
    return switch (kind) {
      case MPI -> SampleClass.MPI;
      case TRANSPORT -> code.hasMpi() ? SampleClass.MPI : SampleClass.USEFUL;
      case OPENMP -> SampleClass.OPENMP;
      case GC -> SampleClass.GC;
      case SPIN, YIELD -> SampleClass.SPIN;
      case USEFUL, POLL, SYSTEM, SYMBOLS -> SampleClass.USEFUL;
    };
  }
}

package io.pinwatch.collector.trace;

import java.io.IOException;

/** What differs between processors in the use of perf events. */
enum Architecture {
  /** Samples hold RCX and RIP. */
  X86_64(298, 1L << 2 | 1L << 8),
  /** Samples hold LR and PC. */
  AARCH64(241, 1L << 30 | 1L << 32);

  final int perfEventOpen;
  final long sampledRegisters;

  Architecture(int perfEventOpen, long sampledRegisters) {
    this.perfEventOpen = perfEventOpen;
    this.sampledRegisters = sampledRegisters;
  }

  static Architecture current() throws IOException {
    return switch (System.getProperty("os.arch")) {
      case "amd64" -> X86_64;
      case "aarch64" -> AARCH64;
      default -> throw new IOException("Pinwatch uses perf events only on x86-64 and aarch64");
    };
  }
}

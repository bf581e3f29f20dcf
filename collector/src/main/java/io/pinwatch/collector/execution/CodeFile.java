package io.pinwatch.collector.execution;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A library or program that processes of one job have mapped. */
final class CodeFile {
  final String path;
  final long inode;

  /** What its name says. */
  final CodeKind kind;

  final @Nullable String runtime;
  final boolean isProgram;

  /** Null until they are read. */
  @Nullable FileSymbols symbols;

  @Nullable Future<FileSymbols> reading;

  CodeFile(String path, long inode) {
    this.path = path;
    this.inode = inode;
    String name = path.substring(path.lastIndexOf('/') + 1).replace(" (deleted)", "");
    CodeRule rule = CodeTable.ofFile(name);
    kind = rule == null ? CodeKind.SYMBOLS : rule.kind();
    runtime = rule == null ? null : rule.runtime();
    isProgram = !name.contains(".so");
    symbols = kind == CodeKind.SYMBOLS || kind == CodeKind.SYSTEM ? null : FileSymbols.NONE;
  }
}

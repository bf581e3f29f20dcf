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
    this(path, inode, ruleOf(path));
  }

  /** Stands for all files of a rule whose symbols will not be read. */
  CodeFile(@Nullable CodeRule rule) {
    this("", 0, rule);
    symbols = FileSymbols.NONE;
  }

  private CodeFile(String path, long inode, @Nullable CodeRule rule) {
    this.path = path;
    this.inode = inode;
    kind = rule == null ? CodeKind.SYMBOLS : rule.kind();
    runtime = rule == null ? null : rule.runtime();
    isProgram = !name(path).contains(".so");
    symbols = kind == CodeKind.SYMBOLS || kind == CodeKind.SYSTEM ? null : FileSymbols.NONE;
  }

  static @Nullable CodeRule ruleOf(String path) {
    return CodeTable.ofFile(name(path));
  }

  private static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1).replace(" (deleted)", "");
  }
}

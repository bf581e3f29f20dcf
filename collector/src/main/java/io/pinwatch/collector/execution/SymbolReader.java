package io.pinwatch.collector.execution;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.pinwatch.collector.execution.CodeRule.Subject;
import io.pinwatch.collector.execution.ElfFile.Section;
import io.pinwatch.collector.execution.FileSymbols.Range;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the table's rules to the symbols, sections and strings of one ELF file. */
final class SymbolReader {
  private static final StringSearch NAMES =
      new StringSearch(CodeTable.rules(Subject.SYMBOL, Subject.BEFORE));
  private static final StringSearch TEXTS = new StringSearch(CodeTable.rules(Subject.TEXT));
  private static final List<CodeRule> SECTIONS = CodeTable.rules(Subject.SECTION);

  private static final int MOST_RANGES = 32_768;

  // A longer stretch without names holds more than the one function that a rule means.
  private static final int LONGEST_UNNAMED = 2048;

  private final ElfFile file;
  private final List<Range> ranges = new ArrayList<>();
  private final Set<String> runtimes = new HashSet<>();

  /** Where each "before" rule's function starts. */
  private final Map<CodeRule, Long> landmarks = new HashMap<>();

  private long unnamedFrom;

  private SymbolReader(ElfFile file) {
    this.file = file;
  }

  /**
   * Reads a file.
   *
   * @throws IOException if it is no ELF file, or is damaged
   */
  static FileSymbols read(RandomAccessFile file) throws IOException {
    return new SymbolReader(new ElfFile(file)).read();
  }

  private FileSymbols read() throws IOException {
    for (Section section : file.sections()) {
      for (CodeRule rule : SECTIONS) {
        if (rule.pattern().equals(section.name())) {
          note(rule);
        }
      }
    }
    if (readTable(ElfFile.SYMBOL_TABLE)) {
      return new FileSymbols(ranges, runtimes, null);
    }
    readTable(ElfFile.DYNAMIC_SYMBOLS);
    return new FileSymbols(ranges, runtimes, hiddenRuntime());
  }

  /** Says whether the file has such a table, of a size that can be read. */
  private boolean readTable(int type) throws IOException {
    for (Section table : file.sections()) {
      Section strings = table.type() == type ? file.section(table.link()) : null;
      if (strings != null && Math.max(table.size(), strings.size()) <= StringSearch.MOST_BYTES) {
        IntObjectHashMap<CodeRule> rules = NAMES.search(file, strings);
        if (!rules.isEmpty()) {
          file.forEachFunction(table, (name, offset, size) -> add(rules.get(name), offset, size));
        }
        if (type == ElfFile.DYNAMIC_SYMBOLS) {
          for (Map.Entry<CodeRule, Long> landmark : landmarks.entrySet()) {
            addUnnamedBefore(landmark.getValue(), landmark.getKey().kind(), table);
          }
        }
        return true;
      }
    }
    return false;
  }

  private void add(@Nullable CodeRule rule, long offset, long size) {
    if (rule != null && rule.subject() == Subject.BEFORE) {
      landmarks.put(rule, offset);
    } else if (rule != null && size > 0 && ranges.size() < MOST_RANGES) {
      ranges.add(new Range(offset, offset + size, rule.kind()));
      note(rule);
    }
  }

  private void addUnnamedBefore(long function, CodeKind kind, Section table) throws IOException {
    unnamedFrom = 0;
    file.forEachFunction(
        table,
        (_, offset, size) ->
            unnamedFrom = Math.max(unnamedFrom, offset < function ? offset + size : 0));
    if (unnamedFrom < function && function - unnamedFrom <= LONGEST_UNNAMED) {
      ranges.add(new Range(unnamedFrom, function, kind));
    }
  }

  private @Nullable String hiddenRuntime() throws IOException {
    for (Section section : file.sections()) {
      if (section.name().equals(".rodata")) {
        String hidden = null;
        for (var match : TEXTS.search(file, section).values()) {
          note(match.value);
          hidden = match.value.runtime();
        }
        return hidden;
      }
    }
    return null;
  }

  private void note(CodeRule rule) {
    if (rule.runtime() != null) {
      runtimes.add(rule.runtime());
    }
  }
}

package io.pinwatch.collector.execution;

import io.pinwatch.collector.execution.CodeRule.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks up what a file, a symbol or a thread's name means, in {@code code.txt}. */
final class CodeTable {
  private record Expression(Pattern pattern, CodeRule rule) {}

  private static final List<CodeRule> RULES = read();
  private static final List<Expression> FILES = expressions(Subject.FILE);
  private static final List<Expression> THREADS = expressions(Subject.THREAD);

  private CodeTable() {}

  static List<CodeRule> rules(Subject... subjects) {
    var rules = new ArrayList<CodeRule>();
    for (CodeRule rule : RULES) {
      if (List.of(subjects).contains(rule.subject())) {
        rules.add(rule);
      }
    }
    return rules;
  }

  static @Nullable CodeRule ofFile(String name) {
    for (Expression file : FILES) {
      if (file.pattern().matcher(name).matches()) {
        return file.rule();
      }
    }
    return null;
  }

  /** What all of the thread's time counts as; null for an ordinary thread. */
  static @Nullable CodeKind ofThread(String name, Set<String> runtimes) {
    for (Expression thread : THREADS) {
      if (runtimes.contains(thread.rule().runtime()) && thread.pattern().matcher(name).matches()) {
        return thread.rule().kind();
      }
    }
    return null;
  }

  private static List<CodeRule> read() {
    var rules = new ArrayList<CodeRule>();
    for (String[] row : DataFile.rows("code.txt")) {
      rules.add(
          new CodeRule(
              DataFile.constant(Subject.class, row[0]),
              row[1],
              DataFile.constant(CodeKind.class, row[2]),
              row.length > 3 ? row[3] : null));
    }
    return rules;
  }

  private static List<Expression> expressions(Subject subject) {
    var expressions = new ArrayList<Expression>();
    for (CodeRule rule : rules(subject)) {
      expressions.add(new Expression(Pattern.compile(rule.pattern()), rule));
    }
    return expressions;
  }
}

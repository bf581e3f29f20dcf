package io.pinwatch.report.read.maqao;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The first cell of a row in one of the tree tables. */
sealed interface Label {
  record OfNode(String name) implements Label {}

  record OfProcess(int pid, @Nullable Integer rank) implements Label {}

  record OfThread(int tid, @Nullable Integer rank, @Nullable Integer ompThread) implements Label {}

  record OfCore(int core) implements Label {}

  /** The thread-centered table names the core too. */
  record OfPu(int pu, @Nullable Integer core) implements Label {}

  /** A host's bare name, or no label at all. */
  record Other(String text) implements Label {}

  static Label parse(String cell) {
    String text = withoutMarkers(cell);
    Matcher match = Forms.THREAD.matcher(text);
    if (match.matches()) {
      return new OfThread(Integer.parseInt(match.group(1)), null, null);
    }
    if (match.usePattern(Forms.TEAM_THREAD).matches()) {
      return new OfThread(Integer.parseInt(match.group(3)), number(match, 1), number(match, 2));
    }
    if (match.usePattern(Forms.PROCESS).matches()) {
      return new OfProcess(Integer.parseInt(match.group(2)), number(match, 1));
    }
    if (match.usePattern(Forms.PU).matches()) {
      return new OfPu(Integer.parseInt(match.group(2)), number(match, 1));
    }
    if (match.usePattern(Forms.CORE).matches()) {
      return new OfCore(Integer.parseInt(match.group(1)));
    }
    return match.usePattern(Forms.NODE).matches() ? new OfNode(match.group(1)) : new Other(text);
  }

  /** Takes off the tree's arrows and its + or –, or whatever an editor has made of them. */
  static String withoutMarkers(String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && !Character.isLetterOrDigit(cell.charAt(start))) {
      start++;
    }
    while (start < end
        && !Character.isLetterOrDigit(cell.charAt(end - 1))
        && cell.charAt(end - 1) != ')') {
      end--;
    }
    return cell.substring(start, end);
  }

  private static @Nullable Integer number(Matcher match, int group) {
    String digits = match.group(group);
    return digits == null ? null : Integer.valueOf(digits);
  }

  /** The labels of all known versions. */
  final class Forms {
    private static final Pattern THREAD = form("(?:Thread|TID) #? <n>");
    private static final Pattern TEAM_THREAD =
        form("(?:MPI # <n>(?:[.,]\\d+)? [-/]? )?(?:OMP # (?:\\d+[.,])?<n> )?\\(TID <n>\\)");
    private static final Pattern PROCESS = form("(?:MPI # <n> \\()?(?:Process|PID) #? <n>\\)?");
    private static final Pattern PU = form("(?:Core L # <n> [-–] P|PU) # <n>");
    private static final Pattern CORE = form("Core L? # <n>");
    private static final Pattern NODE = form("Node\\h++(\\S+)");

    private Forms() {}

    /** In a form, a space stands for any spaces and {@code <n>} for a number. */
    private static Pattern form(String form) {
      return Pattern.compile(
          form.replace(" ", "\\h*+").replace("<n>", "(\\d{1,9})"), Pattern.CASE_INSENSITIVE);
    }
  }
}

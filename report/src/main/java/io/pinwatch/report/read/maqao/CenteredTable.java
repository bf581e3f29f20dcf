package io.pinwatch.report.read.maqao;

import io.pinwatch.report.Formats;
import io.pinwatch.report.read.maqao.RunDraft.Source;
import io.pinwatch.report.read.maqao.ThreadDraft.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The PU-centered table (node, core, PU, thread) and the thread-centered one (node, process,
 * thread, PU). Each percentage is a share of the row's parent.
 */
final class CenteredTable {
  private static final List<Class<? extends Label>> PU_LEVELS =
      List.of(Label.OfNode.class, Label.OfCore.class, Label.OfPu.class, Label.OfThread.class);
  private static final List<Class<? extends Label>> THREAD_LEVELS =
      List.of(Label.OfNode.class, Label.OfProcess.class, Label.OfThread.class, Label.OfPu.class);

  private static final Pattern HOST = Pattern.compile("[\\p{L}\\p{N}._:-]++");

  private record Branch(Row row, Label label, List<Branch> children) {}

  private final MaqaoTable table;
  private final int id;
  private final int percent;

  private CenteredTable(MaqaoTable table) {
    this.table = table;
    id = table.column("id");
    percent = table.column("%time");
  }

  static RunDraft read(MaqaoTable table) {
    var reader = new CenteredTable(table);
    boolean byPu = table.rows.stream().anyMatch(row -> reader.label(row) instanceof Label.OfCore);
    var run = new RunDraft(byPu ? Source.PU_CENTERED : Source.THREAD_CENTERED, table);
    for (Branch branch : reader.tree(byPu ? PU_LEVELS : THREAD_LEVELS)) {
      NodeDraft node = run.node(((Label.OfNode) branch.label()).name());
      if (byPu) {
        reader.readCores(branch, node);
      } else {
        reader.readProcesses(branch, node);
      }
    }
    return run;
  }

  /** Here a node's label is its bare name. */
  private Label label(Row row) {
    Label label = Label.parse(row.cell(id));
    return label instanceof Label.Other(String text) && HOST.matcher(text).matches()
        ? new Label.OfNode(text)
        : label;
  }

  private List<Branch> tree(List<Class<? extends Label>> levels) {
    var nodes = new ArrayList<Branch>();
    for (Row row : table.rows) {
      var branch = new Branch(row, label(row), new ArrayList<>());
      int depth = levels.indexOf(branch.label().getClass());
      if (depth < 0) {
        throw table.refusal(
            row, MaqaoTable.quoted(row.cell(id)) + " is not a valid row of this table");
      }
      List<Branch> siblings = nodes;
      for (int level = 0; level < depth; level++) {
        if (siblings.isEmpty()) {
          throw table.refusal(
              row, "the row that " + MaqaoTable.quoted(row.cell(id)) + " belongs under is missing");
        }
        siblings = siblings.getLast().children();
      }
      siblings.add(branch);
    }
    // A lone word below the table, such as a menu's entry, is no node.
    nodes.removeIf(
        node ->
            node.children().isEmpty()
                && node.row().filledCells() == 1
                && Character.isLetter(node.row().cell(id).charAt(0)));
    if (nodes.isEmpty()) {
      throw table.refusal(table.header, "no rows follow this header: " + MaqaoTable.INCOMPLETE);
    }
    return nodes;
  }

  private void readCores(Branch root, NodeDraft node) {
    double ofCores = sumOfChildren(root);
    for (Branch core : root.children()) {
      requireChildren(core);
      sumOfChildren(core);
      for (Branch pu : core.children()) {
        sumOfChildren(pu);
        int number = table.pu(pu.row(), ((Label.OfPu) pu.label()).pu());
        node.pu(number, ((Label.OfCore) core.label()).core());
        for (Branch thread : pu.children()) {
          node.thread(null, (Label.OfThread) thread.label())
              .ranOn(number, percent(core) * percent(pu) * percent(thread) / 1e4);
        }
      }
    }
    node.threads().forEach(thread -> thread.set(Value.SHARE, thread.timeOnPus() / ofCores));
  }

  private void readProcesses(Branch root, NodeDraft node) {
    requireChildren(root);
    for (Branch process : root.children()) {
      if (isCutOff(process)) {
        requireChildren(process);
      }
      var owner = (Label.OfProcess) process.label();
      node.process(owner.pid(), owner.rank());
      for (Branch branch : process.children()) {
        if (!branch.children().isEmpty() || isCutOff(branch)) {
          sumOfChildren(branch);
        }
        ThreadDraft thread = node.thread(owner.pid(), (Label.OfThread) branch.label());
        for (Branch leaf : branch.children()) {
          var pu = (Label.OfPu) leaf.label();
          node.pu(table.pu(leaf.row(), pu.pu()), pu.core());
          thread.ranOn(pu.pu(), percent(leaf));
        }
      }
    }
  }

  private double percent(Branch branch) {
    return table.required(branch.row(), percent);
  }

  /** A thread may have had no samples, so only a collapsed or a last row is suspect when bare. */
  private boolean isCutOff(Branch branch) {
    return branch.row().cell(id).startsWith("►") || branch.row().equals(table.rows.getLast());
  }

  private void requireChildren(Branch parent) {
    if (parent.children().isEmpty()) {
      throw table.refusal(
          parent.row(), "nothing stands under " + name(parent) + ": " + MaqaoTable.INCOMPLETE);
    }
  }

  /**
   * The shares under a row that has any time add up to 100, which reveals rows that are missing.
   */
  private double sumOfChildren(Branch parent) {
    double sum = 0;
    for (Branch child : parent.children()) {
      sum += percent(child);
    }
    boolean idle =
        sum == 0
            && (table.number(parent.row(), percent) == 0 || parent.row().cell(id).startsWith("○"));
    double rounding = 0.1 + 0.005 * parent.children().size();
    if (!idle && Math.abs(sum - 100) > rounding) {
      throw table.refusal(
          parent.row(),
          "the rows under "
              + name(parent)
              + " add up to "
              + Formats.percent(sum / 100)
              + (sum < 100 ? ": " + MaqaoTable.INCOMPLETE : ": some are repeated or misplaced"));
    }
    return sum;
  }

  private String name(Branch branch) {
    return MaqaoTable.quoted(Label.withoutMarkers(branch.row().cell(id)));
  }
}

package io.pinwatch.report.html;

import io.pinwatch.history.NodeList;
import io.pinwatch.history.NodeRow;
import io.pinwatch.history.SlowNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One page of the list of nodes.
 *
 * @param slow null while the history does not answer
 */
public record NodesPage(
    NodeList list,
    String search,
    boolean troubledOnly,
    boolean first,
    @Nullable List<SlowNode> slow) {
  public static final int ROWS = 100;

  public byte[] bytes() {
    return Templates.render("nodes.jte", this);
  }

  public String firstPage(boolean troubled) {
    return address(troubled, "", "");
  }

  public String nextPage() {
    NodeRow last = list.rows().getLast();
    return address(troubledOnly, last.name(), last.cluster());
  }

  private String address(boolean troubled, String after, String cluster) {
    return PageLinks.of(
        "/nodes",
        Map.of("q", search, "troubled", troubled ? "yes" : "", "after", after, "cluster", cluster));
  }
}

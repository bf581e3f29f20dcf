package io.pinwatch.live.tables;

import io.pinwatch.run.Node;
import java.util.AbstractList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** The nodes of a large run. Each iteration loads them anew, and holds only a few at a time. */
public final class LazyNodes extends AbstractList<Node> {
  private final int size;
  private final long rowsAtOnce;
  private final Supplier<Iterator<Node>> loader;

  /** The rows are about the most that an iteration holds; see {@link Node#rows()}. */
  public LazyNodes(int size, long rowsAtOnce, Supplier<Iterator<Node>> loader) {
    this.size = size;
    this.rowsAtOnce = rowsAtOnce;
    this.loader = loader;
  }

  /** The rows that are in memory while these nodes are read, whether they are lazy or not. */
  public static long rowsHeld(List<Node> nodes) {
    return nodes instanceof LazyNodes lazy
        ? lazy.rowsAtOnce
        : nodes.stream().mapToLong(Node::rows).sum();
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Iterator<Node> iterator() {
    return loader.get();
  }

  /** It loads all the nodes before this one too. */
  @Override
  public Node get(int index) {
    return stream().skip(Objects.checkIndex(index, size)).findFirst().orElseThrow();
  }
}

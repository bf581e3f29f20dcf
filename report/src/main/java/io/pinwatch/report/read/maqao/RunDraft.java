package io.pinwatch.report.read.maqao;

import io.pinwatch.run.Configuration;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The tree of nodes, processes and threads that every table's reader fills: one table's view of a
 * run.
 */
final class RunDraft {
  /** The tables. Where they disagree the earlier wins: it is less rounded. */
  enum Source {
    CATEGORIES,
    TOPOLOGY,
    SAMPLES,
    THREAD_CENTERED,
    PU_CENTERED,
    REGIONS
  }

  final Source source;
  final List<Region> regions = new ArrayList<>();
  final List<String> notes = new ArrayList<>();
  @Nullable String name;

  private final Configuration configuration;
  private final Map<String, NodeDraft> nodes = new LinkedHashMap<>();

  RunDraft(Source source, MaqaoTable table) {
    this.source = source;
    name = table.preamble.runName();
    configuration = table.preamble.configuration();
  }

  NodeDraft node(String name) {
    return nodes.computeIfAbsent(name, NodeDraft::new);
  }

  Collection<NodeDraft> nodes() {
    return nodes.values();
  }

  /** Joins views of one run. Processes and threads stand in the order of their ids. */
  static Run build(String name, List<RunDraft> views) {
    var nodes = new LinkedHashMap<String, NodeDraft>();
    var regions = new ArrayList<Region>();
    var notes = new ArrayList<String>();
    Configuration configuration = Configuration.UNKNOWN;
    for (RunDraft view :
        views.stream().sorted(Comparator.comparing(view -> view.source)).toList()) {
      for (NodeDraft node : view.nodes()) {
        NodeDraft known = nodes.putIfAbsent(node.name, node);
        if (known != null) {
          known.complete(node);
        }
      }
      regions.addAll(view.regions);
      notes.addAll(view.notes);
      configuration =
          configuration.equals(Configuration.UNKNOWN) ? view.configuration : configuration;
    }
    Run run =
        Run.unmeasured(
            name, configuration, nodes.values().stream().map(NodeDraft::build).toList(), regions);
    for (String note : notes) {
      run = run.withNote(note);
    }
    return run;
  }
}

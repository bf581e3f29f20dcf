// All the nodes of a job at a glance. The chosen one is drawn in full below.

/** Beyond this many, nodes are squares without names. */
const NAMED_NODES = 48;

/** The share of waiting at which oversubscription is raised by default. */
const WAITING_NODE = 0.2;

class NodesView {
  /** @param {(name: string) => void} onPick */
  constructor(onPick) {
    this.picker = new Picker("Nodes", onPick);
    this.list = /** @type {HTMLSelectElement} */ (el("select"));
    this.list.addEventListener("change", () => onPick(this.list.value));
    this.element = el(
      "div",
      { class: "nodes" },
      el(
        "p",
        { class: "hint" },
        "Each tile is a node, shaded by its active threads against the busiest node's. A ! marks one whose workers wait for PUs.",
      ),
      this.picker.element,
      el("label", {}, "Showing node ", this.list),
    );
  }

  /** @type {(nodes: RunNode[], chosen: RunNode) => void} */
  show(nodes, chosen) {
    this.element.hidden = nodes.length < 2;
    const named = nodes.length <= NAMED_NODES;
    const most = largest(nodes, (node) => node.metrics.average_active_threads);
    const tiles = nodes.map((node) => {
      const { average_active_threads: active, wait_ratio: wait } = node.metrics;
      const waits = (wait ?? 0) >= WAITING_NODE;
      const facts = joined(
        active !== undefined && `${active.toFixed(1)} active`,
        waits && `${wholePercent(wait ?? 0)} waiting`,
      );
      return el(
        "div",
        {
          ...this.picker.option(nodeLabel(node), node === chosen, joined(nodeLabel(node), facts)),
          ...shaded(most ? (active ?? 0) / most : 0, waits && "crowded"),
        },
        named
          ? [el("b", {}, waits && "! ", nodeLabel(node)), el("small", {}, facts)]
          : waits && "!",
      );
    });
    this.picker.show(named ? "tiles named" : "tiles", tiles);
    morph(
      this.list,
      nodes.map((node) => el("option", { value: nodeLabel(node) }, nodeLabel(node))),
    );
    this.list.value = nodeLabel(chosen);
  }
}

/** @type {(nodes: RunNode[]) => RunNode} */
function mostWaiting(nodes) {
  return nodes.reduce((worst, node) =>
    (node.metrics.wait_ratio ?? 0) > (worst.metrics.wait_ratio ?? 0) ? node : worst,
  );
}

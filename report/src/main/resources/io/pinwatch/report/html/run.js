// The drawn part of one run's page: machine, heat map, charts and tables.

/** @type {(title: string, explanation: string, ...content: HTMLElement[]) => HTMLElement} */
function section(title, explanation, ...content) {
  return el(
    "section",
    { "aria-label": title },
    el("h2", {}, title),
    explanation && el("p", { class: "hint" }, explanation),
    content,
  );
}

class RunView {
  /** The node that is drawn. */
  chosen = new URLSearchParams(location.search).get("node");
  /** @type {RunNode[]} */
  runNodes = [];
  redraw = () => {};
  nodes = new NodesView((name) => this.choose(name));
  machine = new MachineView();
  heatMap = new HeatMap();
  timeline = new TimelineView();
  tables = new TablesView((node) => this.choose(nodeLabel(node)));
  loading = el("p", { class: "note" }, "Loading this node's threads…");
  drawing = section("Machine", "", this.nodes.element, this.loading, this.machine.element);

  /** @param {HTMLElement} article */
  constructor(article) {
    all(".machine-host", article)[0].replaceChildren(this.drawing, this.heatMap.element);
    all(".views-host", article)[0].replaceChildren(this.timeline.element, this.tables.element);
  }

  /** @type {(run: Run, columns: Columns) => void} */
  show(run, columns) {
    this.runNodes = run.nodes;
    this.redraw = () => this.showNode(run);
    this.showNode(run);
    this.timeline.show(run.timeline ?? [], columns);
    this.tables.show(run, columns);
  }

  /** @param {Run} run */
  showNode(run) {
    const placed = run.nodes.filter(hasPlacement);
    this.drawing.hidden = this.heatMap.element.hidden = placed.length === 0;
    if (placed.length === 0) return;
    const node =
      run.nodes.find((node) => nodeLabel(node) === this.chosen) ??
      run.nodes.find((node) => node.name === this.chosen) ??
      mostWaiting(placed);
    this.chosen = nodeLabel(node);

    const usage = usageOf(run, node);
    this.drawing.children[0].textContent = `Machine: ${nodeLabel(node)}`;
    this.nodes.show(run.nodes, node);
    this.loading.hidden = isLoaded(node);
    this.machine.element.hidden = !hasPlacement(node);
    if (hasPlacement(node)) this.machine.show(usage, node);
    this.heatMap.show(usage);
  }

  /** @param {string} name */
  choose(name) {
    this.chosen = name;
    this.heatMap.zoom = undefined;
    this.redraw();
    const detail = this.runNodes.find((node) => nodeLabel(node) === name);
    dispatchEvent(new CustomEvent("nodechosen", { detail }));
  }
}

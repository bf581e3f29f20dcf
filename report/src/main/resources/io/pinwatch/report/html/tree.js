// A collapsible, sortable, searchable table. Only the rows in view exist as elements.

/** As in the style sheet. */
const ROW_HEIGHT = 28;

/** Up to this many rows are all drawn, so that printing and the browser's search find them. */
const WHOLE_TREE = 200;
const DRAWN_ROWS = 80;

const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

class Tree {
  /** @type {() => Table} */
  source = () => ({ title: "", columns: [], rows: [] });
  /** @type {Table} */
  table = this.source();
  /** @type {Line[]} */
  lines = [];
  /** What the reader opened or closed, by path. @type {Map<string, boolean>} */
  toggled = new Map();
  /** @type {boolean | undefined} */
  allOpen;
  /** @type {{key: string, sign: number} | undefined} */
  order;
  /** The path of the row that the keys act on. */
  current = "";
  id = uniqueId();
  noMatch = "";

  /**
   * @param {string} title
   * @param {string} explanation
   * @param {boolean} open
   */
  constructor(title, explanation, open) {
    this.search = /** @type {HTMLInputElement} */ (
      el("input", {
        type: "search",
        placeholder: "Find a row",
        "aria-label": `Find a row in ${title}`,
      })
    );
    this.search.addEventListener("input", () => this.openAll(undefined));
    this.buttons = [true, false].map((opens) => {
      const button = el("button", {}, opens ? "Expand all" : "Collapse all");
      button.addEventListener("click", () => this.openAll(opens));
      return button;
    });
    this.grid = el("table", { role: "treegrid", tabindex: 0, "aria-label": title });
    this.grid.addEventListener("click", (event) => this.click(event));
    this.grid.addEventListener("keydown", (event) => event.target === this.grid && this.key(event));
    this.scroller = el("div", { class: "tree" }, this.grid);
    this.scroller.addEventListener("scroll", () => this.lines.length > WHOLE_TREE && this.draw());
    this.glossary = el("dl", { class: "glossary" });
    this.element = /** @type {HTMLDetailsElement} */ (
      el(
        "details",
        { class: "table", open: open && "" },
        el("summary", {}, el("h3", {}, title), el("span", { class: "hint" }, explanation)),
        el("div", { class: "tools" }, this.search, this.buttons),
        this.scroller,
        el("details", {}, el("summary", { class: "hint" }, "What the columns mean"), this.glossary),
      )
    );
    this.element.addEventListener("toggle", () => this.show(this.source));
  }

  /** @param {() => Table} source asked only while the table is open */
  show(source) {
    this.source = source;
    if (!this.element.open) return;
    this.table = source();
    this.buttons.forEach(
      (button) => (button.hidden = !this.table.rows.some((row) => row.children)),
    );
    morph(
      this.glossary,
      this.table.columns.flatMap((column) => [
        el("dt", {}, column.title),
        el("dd", {}, column.explanation),
      ]),
    );
    this.layOut();
  }

  /** @param {boolean | undefined} open */
  openAll(open) {
    this.allOpen = open;
    this.toggled.clear();
    this.layOut();
  }

  layOut() {
    this.lines = [];
    this.addLines(this.table.rows, "", 1, this.search.value.trim().toLowerCase());
    this.draw();
  }

  /**
   * While there is a query, only rows that match it or lead to a match are added.
   * @type {(rows: Row[], parent: string, level: number, query: string) => void}
   */
  addLines(rows, parent, level, query) {
    const seen = new Set();
    for (const row of this.sorted(rows)) {
      // A reused pid or tid gives two rows one label.
      const path = `${parent}/${row.label}${seen.has(row.label) ? this.lines.length : ""}`;
      seen.add(row.label);
      const chosen = this.toggled.get(path) ?? this.allOpen;
      /** @type {Line} */
      const line = { row, path, parent, level };
      const count = this.lines.push(line);
      // Matches below come first, since a main thread has its process's id.
      if (query && row.children) this.addLines(row.children(), path, level + 1, query);
      if (this.lines.length > count) {
        line.open = chosen ?? true;
        if (!line.open) this.lines.length = count;
      } else if (query && !`${row.label} ${row.detail ?? ""}`.toLowerCase().includes(query)) {
        this.lines.pop();
      } else if (row.children) {
        line.open = chosen ?? row.open ?? rows.length === 1;
        if (line.open) this.addLines(row.children(), path, level + 1, "");
      }
    }
  }

  /** @param {Row[]} rows */
  sorted(rows) {
    if (!this.order) return rows;
    const { key, sign } = this.order;
    return rows.toSorted((first, second) => {
      const [a, b] = key ? [first.values[key], second.values[key]] : [first.label, second.label];
      if (a === undefined || b === undefined)
        return Number(a === undefined) - Number(b === undefined);
      return (
        sign *
        (typeof a === "number" && typeof b === "number"
          ? a - b
          : NATURAL_ORDER.compare(String(a), String(b)))
      );
    });
  }

  draw() {
    const { lines } = this;
    const whole = lines.length <= WHOLE_TREE;
    const first = whole
      ? 0
      : clamp(Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - 20, 0, lines.length - DRAWN_ROWS);
    const drawn = lines.slice(first, whole ? undefined : first + DRAWN_ROWS);
    const space = (/** @type {number} */ rows) =>
      el("tr", { "aria-hidden": "true", style: `height: ${rows * ROW_HEIGHT}px` });
    /** @type {Column} */
    const name = { key: "", title: this.table.title, explanation: "", unit: "TEXT" };
    morph(this.grid, [
      el(
        "thead",
        {},
        el(
          "tr",
          {},
          [name, ...this.table.columns].map((column) => this.heading(column)),
        ),
      ),
      el(
        "tbody",
        {},
        space(first),
        drawn.map((line, at) => this.line(line, first + at)),
        !lines.length &&
          el("tr", {}, el("td", { class: "hint text empty", colspan: 99 }, this.noMatch)),
        space(lines.length - first - drawn.length),
      ),
    ]);
    this.grid.ariaRowCount = String(lines.length + 1);
    this.grid.setAttribute(
      "aria-activedescendant",
      this.grid.querySelector("[aria-selected=true]")?.id ?? "",
    );
  }

  /** @param {Column} column */
  heading({ key, title, explanation, unit }) {
    const sort = this.order?.key === key && (this.order.sign > 0 ? "ascending" : "descending");
    return el(
      "th",
      { scope: "col", class: unit === "TEXT" && "text", "aria-sort": sort, title: explanation },
      el("button", { "data-sort": key, "data-sign": unit === "TEXT" ? 1 : -1 }, title),
    );
  }

  /** @type {(line: Line, at: number) => HTMLElement} */
  line({ row, path, level, open }, at) {
    const cells = this.table.columns.map(({ key, unit }) => {
      const value = row.values[key];
      const bar =
        unit === "RATIO" && typeof value === "number" && `--bar: ${percent(clamp(value, 0, 1))}`;
      const text = formatted(value, unit);
      return el(
        "td",
        {
          class: unit === "TEXT" ? "text" : bar && "bar",
          style: bar,
          title: unit === "TEXT" && text,
        },
        text,
      );
    });
    return el(
      "tr",
      {
        id: `${this.id}-${at}`,
        "data-line": at,
        class: row.action && "action",
        "aria-rowindex": at + 2,
        "aria-level": level,
        "aria-expanded": open !== undefined && String(open),
        "aria-selected": String(path === this.current),
      },
      el(
        "th",
        { scope: "row", style: `--depth: ${level - 1}`, title: joined(row.label, row.detail) },
        `${row.label} `,
        el("small", {}, row.detail),
      ),
      cells,
    );
  }

  /** @param {Event} event */
  click(event) {
    const { sort: key, sign } = hit(event, "[data-sort]")?.dataset ?? {};
    const line = this.lines[Number(hit(event, "[data-line]")?.dataset.line)];
    if (key !== undefined) {
      this.order = { key, sign: this.order?.key === key ? -this.order.sign : Number(sign) };
      this.layOut();
    } else if (line) {
      this.toggle(line);
    }
  }

  /** @param {Line} line */
  toggle(line) {
    this.current = line.path;
    line.row.action?.();
    if (line.open !== undefined) this.toggled.set(line.path, !line.open);
    this.layOut();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const at = this.lines.findIndex((line) => line.path === this.current);
    const line = this.lines[at];
    const toggles = ["Enter", " ", line?.open ? "ArrowLeft" : "ArrowRight"].includes(event.key);
    if (toggles && (line?.open !== undefined || (line?.row.action && event.key !== "ArrowRight"))) {
      event.preventDefault();
      this.toggle(line);
    } else if (line && event.key === "ArrowLeft") {
      this.moveTo(this.lines.findIndex((other) => other.path === line.parent));
    } else {
      this.moveTo(stepped(event, at, this.lines.length) ?? -1);
    }
  }

  /** @param {number} at */
  moveTo(at) {
    if (!this.lines[at]) return;
    this.current = this.lines[at].path;
    const top = at * ROW_HEIGHT;
    const room = this.scroller.clientHeight - (this.grid.firstElementChild?.clientHeight ?? 0);
    this.scroller.scrollTop = clamp(this.scroller.scrollTop, top + ROW_HEIGHT - room, top);
    this.draw();
  }
}

// A drawing whose cells are chosen by mouse or arrow keys: a list box, to a screen reader.

class Picker {
  /**
   * @param {string} label
   * @param {(key: string) => void} onPick
   */
  constructor(label, onPick) {
    this.id = uniqueId();
    this.element = el("div", { role: "listbox", tabindex: 0, "aria-label": label });
    this.element.addEventListener("click", (event) => {
      const key = hit(event, "[role=option]")?.dataset.key;
      if (key !== undefined) onPick(key);
    });
    this.element.addEventListener("keydown", (event) => {
      const options = all("[role=option]", this.element);
      const at = stepped(
        event,
        options.findIndex((option) => option.ariaSelected === "true"),
        options.length,
      );
      if (at === undefined) return;
      options[at].scrollIntoView({ block: "nearest" });
      onPick(options[at].dataset.key ?? "");
    });
  }

  /** @type {(key: string, chosen: boolean, description: string) => Record<string, string>} */
  option(key, chosen, description) {
    return {
      id: `${this.id}-${encodeURIComponent(key)}`,
      role: "option",
      title: description,
      "aria-label": description,
      "aria-selected": String(chosen),
      "data-key": key,
    };
  }

  /** @type {(className: string, children: HTMLElement[]) => void} */
  show(className, children) {
    this.element.className = className;
    morph(this.element, children);
    const chosen = this.element.querySelector("[aria-selected=true]");
    this.element.setAttribute("aria-activedescendant", chosen?.id ?? "");
  }
}

/**
 * The attributes that shade a cell.
 * @type {(level: number, ...classes: (string | false | undefined)[]) => Record<string, string>}
 */
function shaded(level, ...classes) {
  return {
    class: ["shaded", level === 0 && "unused", ...classes].filter(Boolean).join(" "),
    style: `--level: ${level.toFixed(2)}`,
  };
}

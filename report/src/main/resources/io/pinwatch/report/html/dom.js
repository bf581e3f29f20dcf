// Building and updating elements. Strings only ever become text nodes, never markup.

/** What the reader opened or chose is never updated. */
const READERS_ATTRIBUTES = ["open", "hidden"];

/**
 * @param {string} tag
 * @param {Record<string, string | number | false | undefined>} attributes
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) setAttribute(element, name, String(value));
  }
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/** @type {(element: Element, name: string, value: string) => void} */
function setAttribute(element, name, value) {
  // The content security policy refuses style attributes, but not the style object.
  if (name === "style" && element instanceof HTMLElement) element.style.cssText = value;
  else element.setAttribute(name, value);
}

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
function all(selector, root = document) {
  return Array.from(/** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector)));
}

/** @type {(event: Event, selector: string) => HTMLElement | null} */
function hit(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * Makes the parent's children equal to the fresh ones, in place, so that focus, selection and
 * scrolling survive. Elements with an id keep their identity; `data-kept` ones keep everything.
 *
 * This is not morphdom or Idiomorph because they copy `style` as an attribute, which the content
 * security policy refuses, and the drawings need it.
 * @type {(parent: Element, freshChildren: Iterable<Node>) => void}
 */
function morph(parent, freshChildren) {
  const fresh = Array.from(freshChildren);
  const wanted = new Set(fresh.map(idOf));
  /** @type {Map<string, Node>} */
  const byId = new Map();
  for (const child of Array.from(parent.children)) {
    if (child.id && wanted.has(child.id)) byId.set(child.id, child);
    else if (child.id) child.remove();
  }
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const node of fresh) {
    /** @type {Node | undefined | null} */
    const old = idOf(node) ? byId.get(idOf(node)) : next;
    if (old && old.nodeName === node.nodeName && idOf(old) === idOf(node)) {
      if (old === next) next = old.nextSibling;
      else parent.insertBefore(old, next);
      morphNode(old, node);
    } else {
      parent.insertBefore(node, next);
    }
  }
  while (next) {
    const stale = next;
    next = next.nextSibling;
    parent.removeChild(stale);
  }
}

/** @type {(node: Node) => string} */
function idOf(node) {
  return node instanceof Element ? node.id : "";
}

/** @type {(old: Node, fresh: Node) => void} */
function morphNode(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-kept") && fresh.hasAttribute("data-kept")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (READERS_ATTRIBUTES.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else setAttribute(old, name, value);
  }
  morph(old, fresh.childNodes);
}

let idCount = 0;

function uniqueId() {
  return `view${idCount++}`;
}

/** @type {(value: number, low: number, high: number) => number} */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * Where an arrow, Home or End key leads in a list, or undefined for any other key.
 * @type {(event: KeyboardEvent, at: number, count: number) => number | undefined}
 */
function stepped(event, at, count) {
  /** @type {Record<string, number>} */
  const steps = {
    ArrowRight: 1,
    ArrowDown: 1,
    ArrowLeft: -1,
    ArrowUp: -1,
    PageDown: 16,
    PageUp: -16,
    End: count,
    Home: -count,
  };
  if (!(event.key in steps) || event.altKey) return undefined;
  event.preventDefault();
  return clamp(at + steps[event.key], 0, count - 1);
}

// Making and finding elements. Text goes in only as text.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
export const canvasById = (id) => /** @type {HTMLCanvasElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 */
export function make(name, text = "", className = "", tint = "") {
  const element = Object.assign(document.createElement(name), { textContent: text, className });
  if (tint) element.style.setProperty("--tint", tint);
  return element;
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Rebuilds the children only if `items` changed, so that clicks and focus survive.
 * @template Item
 * @param {Element} parent @param {Item[]} items @param {(item: Item) => Element} build
 */
export function list(parent, items, build) {
  const key = JSON.stringify(items);
  if (shown.get(parent) !== key) parent.replaceChildren(...items.map(build));
  shown.set(parent, key);
}

/** @param {string} name such as `go_to` */
export const spaced = (name) => name.replaceAll("_", " ");

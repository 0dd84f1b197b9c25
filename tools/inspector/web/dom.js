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

/**
 * The same, with children and attributes.
 * @param {keyof HTMLElementTagNameMap} name @param {Record<string, string>} attributes @param {(Node | string)[]} children
 */
export function wrap(name, attributes, ...children) {
  const element = document.createElement(name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.append(...children);
  return element;
}

/** @param {number} share from 0 to 1 @param {string} tint */
export function bar(share, tint) {
  const element = make("i", "", "bar", tint);
  element.style.setProperty("--share", `${Math.round(100 * share)}%`);
  return element;
}

/**
 * Changes only what differs, so that clicks, focus and selected text survive.
 * @param {Node} parent @param {Node[]} wanted
 */
export function patch(parent, wanted) {
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.appendChild(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof HTMLElement && node instanceof HTMLElement) patchElement(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** @param {HTMLElement} old @param {HTMLElement} node */
function patchElement(old, node) {
  if (old.isEqualNode(node)) return;
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const value = node.getAttribute(name);
    // Whether a fold is open is the reader's choice.
    if (name === "open" || value === old.getAttribute(name)) continue;
    // The page's policy forbids setting a style as an attribute.
    if (name === "style") old.style.cssText = node.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  patch(old, Array.from(node.childNodes));
}

/** @param {string} id @param {string} text */
export const setText = (id, text) => patch(byId(id), text ? [new Text(text)] : []);

/**
 * Calls `act` with the data attributes of whichever button inside is pressed.
 * @param {string} id @param {(data: DOMStringMap) => void} act
 */
export function onPress(id, act) {
  byId(id).addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("button");
    if (button) act(button.dataset);
  });
}

/** @param {string} name such as `go_to` */
export const spaced = (name) => name.replaceAll("_", " ");
/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

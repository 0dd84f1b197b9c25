// Who gets a key: the page, or the control that has the focus.

/** The keys that work each kind of control, and so are left to it. @type {[string, string[]][]} */
const OWN_KEYS = [
  ["button, summary, input[type=checkbox]", [" ", "Enter"]],
  ["input[type=range]", ["ArrowLeft", "ArrowRight"]],
];

/** @param {Map<string, (event: KeyboardEvent) => void>} actions by key, with letters in lower case */
export function connectKeys(actions) {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const isForControl = target instanceof Element && OWN_KEYS.some(([kind, keys]) => target.matches(kind) && keys.includes(key));
    const act = actions.get(key.length === 1 ? key.toLowerCase() : key);
    if (!act || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(event);
  });
  // A control that is clicked does not keep the focus, so Space still plays. A menu needs it to stay open.
  let isPointing = false;
  addEventListener("pointerdown", () => (isPointing = true), true);
  addEventListener("keydown", () => (isPointing = false), true);
  addEventListener("click", () => {
    const focused = document.activeElement;
    if (isPointing && focused instanceof HTMLElement && !focused.matches("select")) focused.blur();
  });
}

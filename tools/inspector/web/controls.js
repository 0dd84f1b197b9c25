// The buttons, the keys, the layer switches and the header.

import { byId, inputById, list, make } from "./dom.js";
import { LAYERS } from "./palette.js";

/** @typedef {import("./player.js").Player} Player */

/** @param {Player} player @param {import("./timeline.js").Timeline} timeline @param {import("./labels.js").Labels} labels */
export function connectControls(player, timeline, labels) {
  /** Each with its button and its keys. @type {[string, string[], (event: { shiftKey: boolean }) => void][]} */
  const actions = [
    ["play", [" "], () => player.toggle()],
    ["back", ["ArrowLeft"], ({ shiftKey }) => (shiftKey ? player.seek(player.time - 1) : player.step(-1))],
    ["forward", ["ArrowRight"], ({ shiftKey }) => (shiftKey ? player.seek(player.time + 1) : player.step(1))],
    ["earlier", ["["], () => player.skip(-1)],
    ["later", ["]"], () => player.skip(1)],
    ["zoom-in", ["+", "="], () => timeline.zoom(2)],
    ["zoom-out", ["-"], () => timeline.zoom(0.5)],
    ["follow", ["l"], () => player.set({ isFollowing: !player.isFollowing, isPlaying: false })],
    ["centre", ["c"], () => player.set({ isTracking: !player.isTracking })],
    ["everyone", ["Escape"], () => player.set({ selected: null })],
  ];
  actions.forEach(([id, , act]) => byId(id).addEventListener("click", act));
  addEventListener("keydown", (event) => {
    const isForField = event.target instanceof Element && event.target.matches("input, select, summary");
    const action = actions.find(([, keys]) => keys.includes(event.key));
    if (!action || isForField || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action[2](event);
  });
  // After a click, the keys go back to the player.
  addEventListener("click", ({ target, detail }) => detail && target instanceof HTMLInputElement && target.blur());
  byId("speed").addEventListener("change", () => (player.speed = Number(inputById("speed").value)));
  byId("cut").addEventListener("input", () => player.set({}));

  let pressed = { x: 0, y: 0 };
  byId("scene").addEventListener("pointerdown", ({ x, y }) => (pressed = { x, y }));
  byId("scene").addEventListener("click", ({ x, y, offsetX, offsetY }) => {
    const [selected, wasDrag] = [labels.botAt(offsetX, offsetY), Math.hypot(x - pressed.x, y - pressed.y) > 4];
    if (selected && !wasDrag) player.set({ selected });
  });

  for (const layer of Object.values(LAYERS)) {
    const [row, box] = [make("label", layer.label), Object.assign(make("input"), { type: "checkbox", checked: layer.on })];
    box.addEventListener("change", () => {
      layer.on = box.checked;
      player.set({});
    });
    row.prepend(box, make("i", "", "", layer.tint));
    byId("layers").append(row);
  }
}

/** @param {Label[]} labels @param {Label | undefined} shown */
export function showMatches(labels, shown) {
  const choices = labels.map(({ id, name }) => ({ value: String(id), text: `${id}. ${name || "unnamed"}` }));
  list(byId("matches"), choices, ({ value, text }) => Object.assign(make("option", text), { value }));
  byId("matches").hidden = !shown;
  if (document.activeElement !== byId("matches")) inputById("matches").value = String(shown?.id);
}

/** @param {Player} player @param {string} trouble what is wrong with the page, if anything */
export function showControls({ match, frame, isPlaying, isFollowing, isTracking }, trouble) {
  byId("play").textContent = isPlaying || isFollowing ? "Pause" : "Play";
  Object.assign(byId("follow"), { hidden: !match?.isLive, ariaPressed: String(isFollowing) });
  byId("centre").ariaPressed = String(isTracking);
  byId("clock").textContent = frame ? `${frame.t.toFixed(2)} s` : "";
  byId("tick").textContent = frame ? `tick ${frame.tick}` : "";
  byId("cut-height").textContent = `${Number(inputById("cut").value).toFixed(1)} m`;
  byId("status").textContent = match ? describe(match) : "Waiting for a match to open…";
  byId("notice").textContent = [
    trouble,
    match?.label.problem && `It stops early: ${match.label.problem}.`,
    frame?.reconstructed && "This recording kept no percepts: what bots saw and heard is reconstructed.",
    match && match.stride > 1 && `To fit in memory, 1 tick in ${match.stride} is shown.`,
    match?.isFull && "The lanes are full, and stop early.",
  ].filter(Boolean).join(" ");
}

/** @param {import("./match.js").Match} match */
function describe({ label, lanes, range }) {
  const [running, ended] = label.source === "live" ? ["Live", "Ended"] : ["Reading…", "Recording"];
  const seconds = range ? range[1] - range[0] : 0;
  return `${label.ended ? ended : running} · ${lanes.length} ${lanes.length === 1 ? "bot" : "bots"} · ${seconds.toFixed(0)} s`;
}

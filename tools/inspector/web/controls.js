// The buttons, their keys, the layer switches, and clicks in the level.

import { byId, inputById, make, setText } from "./dom.js";
import { connectKeys } from "./keys.js";
import { LAYERS } from "./palette.js";

/** @typedef {import("./player.js").Player} Player */
/**
 * @typedef {object} Parts
 * @property {Player} player
 * @property {import("./timeline.js").Timeline} timeline
 * @property {import("./find.js").Finder} finder
 * @property {import("./labels.js").Labels} labels
 * @property {import("./stage.js").Stage | undefined} stage
 */

/** @param {Parts} parts */
export function connectControls({ player, timeline, finder, labels, stage }) {
  /** @param {number} right @param {number} ahead */
  const pan = (right, ahead) => () => {
    player.set({ isTracking: false });
    stage?.pan(right, ahead);
  };
  /** Each with any button, and its keys. @type {[string, string[], (event: { shiftKey: boolean }) => void][]} */
  const actions = [
    ["play", [" "], () => player.toggle()],
    ["back", ["ArrowLeft"], ({ shiftKey }) => (shiftKey ? player.seek(player.time - 1) : player.step(-1))],
    ["forward", ["ArrowRight"], ({ shiftKey }) => (shiftKey ? player.seek(player.time + 1) : player.step(1))],
    ["earlier", ["["], () => finder.jump(-1)],
    ["later", ["]"], () => finder.jump(1)],
    ["zoom-in", ["+", "="], () => timeline.zoom(2)],
    ["zoom-out", ["-"], () => timeline.zoom(0.5)],
    ["follow", ["l"], () => player.set({ isFollowing: !player.isFollowing, isPlaying: false })],
    ["centre", ["c"], () => player.set({ isTracking: !player.isTracking })],
    ["everyone", ["Escape"], () => player.select(null)],
    ["sum-up", ["m"], () => player.set({ isSummingUp: !player.isSummingUp, selected: null })],
    ["", ["w"], pan(0, 1)],
    ["", ["a"], pan(-1, 0)],
    ["", ["s"], pan(0, -1)],
    ["", ["d"], pan(1, 0)],
    ["", ["q"], () => stage?.orbit(-0.13, 0, 1)],
    ["", ["e"], () => stage?.orbit(0.13, 0, 1)],
    ["", ["r"], () => stage?.orbit(0, -0.1, 1)],
    ["", ["f"], () => stage?.orbit(0, 0.1, 1)],
    ["", ["z"], () => stage?.orbit(0, 0, 0.85)],
    ["", ["x"], () => stage?.orbit(0, 0, 1 / 0.85)],
    ["", ["h"], () => {
      player.set({ isTracking: false });
      stage?.fit();
    }],
  ];
  actions.forEach(([id, , act]) => id && byId(id).addEventListener("click", act));
  connectKeys(new Map(actions.flatMap(([, keys, act]) => keys.map((key) => [key, act]))));
  byId("speed").addEventListener("change", () => (player.speed = Number(inputById("speed").value)));
  byId("cut").addEventListener("input", () => player.set({}));
  connectScene(player, labels);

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

/** @param {Player} player @param {Parts["labels"]} labels */
function connectScene(player, labels) {
  const scene = byId("scene");
  /** Bots move on between the press and the click. @type {{ x: number, y: number, bot?: string }} */
  let pressed = { x: 0, y: 0 };
  scene.addEventListener("pointerdown", ({ x, y, offsetX, offsetY }) => (pressed = { x, y, bot: labels.botAt(offsetX, offsetY) }));
  scene.addEventListener("click", ({ x, y }) => {
    const wasDrag = Math.hypot(x - pressed.x, y - pressed.y) > 4;
    if (pressed.bot && !wasDrag) player.select(pressed.bot);
  });
  scene.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    scene.style.cursor = labels.hover(offsetX, offsetY) ? "pointer" : "";
  });
}

/** @param {Player} player */
export function showControls({ match, frame, selected, isPlaying, isFollowing, isTracking, isSummingUp, isConnected }) {
  setText("play", isConnected && (isPlaying || isFollowing) ? "Pause" : "Play");
  Object.assign(byId("follow"), { hidden: !match?.isLive || !isConnected, ariaPressed: String(isFollowing) });
  Object.assign(byId("centre"), { hidden: selected === null, ariaPressed: String(isTracking) });
  byId("everyone").ariaPressed = String(selected === null && !isSummingUp);
  byId("sum-up").ariaPressed = String(isSummingUp);
  setText("clock", frame ? `${frame.t.toFixed(2)} s` : "");
  setText("tick", frame ? `tick ${frame.tick}` : "");
  setText("cut-height", `${Number(inputById("cut").value).toFixed(1)} m`);
}

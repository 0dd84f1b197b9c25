// The header: which match this is, how it stands, and saving a moment of it.

import { byId, counted, inputById, make, patch, setText } from "./dom.js";

/** @typedef {import("./player.js").Player} Player */

/** @param {Player} player */
export function connectHeader(player) {
  byId("save").addEventListener("click", () => void save(player));
  byId("notice").addEventListener("click", () => player.set({ notice: "" }));
}

/** @param {Player} player */
async function save(player) {
  const { match, frame, selected } = player;
  if (!match || !frame) return;
  try {
    const href = URL.createObjectURL(await match.scenario(frame, selected));
    Object.assign(make("a"), { href, download: `moment-${frame.tick}.toml` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    player.set({ notice: `This moment cannot be saved: ${error instanceof Error ? error.message : error}.` });
  }
}

/** @param {Label[]} labels @param {Label | undefined} shown */
export function showMatches(labels, shown) {
  const option = (/** @type {Label} */ { id, name }) => Object.assign(make("option", `${id}. ${name || "unnamed"}`), { value: id });
  patch(byId("matches"), labels.map(option));
  byId("matches").hidden = !shown;
  if (document.activeElement !== byId("matches")) inputById("matches").value = String(shown?.id);
}

/** @param {Player} player @param {boolean} hasWebGL */
export function showHeader({ match, frame, isConnected, notice }, hasWebGL) {
  const { cut_short: isCutShort, problem } = match?.label ?? {};
  setText("status", describe(match, isConnected));
  byId("status").classList.toggle("warn", Boolean(!isConnected || isCutShort || problem));
  inputById("save").disabled = !frame || !isConnected;
  setText("notice", [
    !isConnected && "Hindbrain does not answer. The page will carry on if it comes back.",
    notice,
    !hasWebGL && "This browser has no WebGL, so the level is not drawn.",
    problem && `It stops early: ${problem}.`,
    isCutShort && "This was cut short before the match ended.",
    frame?.reconstructed && "This recording kept no percepts: what bots saw and heard is reconstructed.",
    match && match.stride > 1 && `To fit in memory, 1 tick in ${match.stride} is shown.`,
    match?.isFull && "The lanes are full, and stop early.",
  ].filter(Boolean).join(" "));
}

/** @param {import("./match.js").Match | null} match @param {boolean} isConnected */
function describe(match, isConnected) {
  if (!match) return isConnected ? "Waiting for a match to open…" : "Disconnected";
  const { label, lanes, range } = match;
  const [running, ended] = label.source === "live" ? ["Live", "Ended"] : ["Reading…", "Recording"];
  const state = label.ended ? `${ended}${label.cut_short || label.problem ? ", cut short" : ""}` : running;
  const seconds = range ? range[1] - range[0] : 0;
  return `${isConnected ? state : "Disconnected"} · ${counted(lanes.length, "bot")} · ${seconds.toFixed(0)} s`;
}

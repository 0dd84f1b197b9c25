// What each colour means.

const TEAMS = ["#ff7a70", "#62b0ff", "#8fdc6e", "#f2c14e", "#cf9bff", "#ff9ed2"];

/** @type {Record<string, string>} */
const STATES = {
  idle: "#4b5668", hold: "#6b7a90", patrol: "#3b7f8c", roam: "#3d5c85", go_to: "#4c86c6",
  follow: "#5aa9b8", investigate: "#8d74d6", pursue: "#b06f38", engage: "#b8434f",
  search: "#b368a8", retreat: "#7d8a3c", collect: "#2f7d61", custom: "#8c7b6b",
  defend: "#4f9d8f", interact: "#b59a3f", attack: "#c25e54", cover: "#93566b", surround: "#a9744f",
  flank: "#d07a2e", suppress: "#b8433a", support: "#3f8fb5", throw: "#8a9a3a", ability: "#b04fc4",
};

export const WITHHELD = "#ffd166";
export const HAZARD = "#e2622f";
export const STUCK = "#ff8a1f";
export const ABSENT = "#66738a";
export const FOUND = "#4fd6be";
export const PLAIN = "#e3e9f2";

export const LAYERS = {
  level: { label: "Level", tint: "#7786a0", on: true },
  navmesh: { label: "Navmesh", tint: "#3fa7a0", on: true },
  links: { label: "Jumps, other links", tint: "#8fa3e8", on: false },
  doors: { label: "Doors, smoke, blocks", tint: "#c49a6c", on: true },
  moving: { label: "Movers, pieces", tint: "#c9b458", on: true },
  shapes: { label: "The game's shapes", tint: "#ffffff", on: true },
  orders: { label: "Orders, leashes", tint: "#b8e986", on: true },
  names: { label: "Names", tint: PLAIN, on: true },
  cones: { label: "Vision cones", tint: "#a9b8cf", on: true },
  passed: { label: "Sight: passed", tint: "#7bf1a8", on: true },
  blocked: { label: "Sight: blocked", tint: "#c4788a", on: false },
  sounds: { label: "Sounds", tint: "#cf9bff", on: true },
  routes: { label: "Routes", tint: "#5fd8f5", on: true },
  aim: { label: "Aim (bold: firing)", tint: "#ffb347", on: true },
  hits: { label: "Hits, deaths", tint: "#ff4d6d", on: true },
  beliefs: { label: "Beliefs", tint: "#ff9d3c", on: true },
  candidates: { label: "Scored places", tint: "#f5f07a", on: true },
  squads: { label: "Squads, abilities", tint: "#f08bff", on: true },
  unknown: { label: "What it does not know", tint: "#8792a3", on: false },
};

/** @param {number | null} team */
export const teamTint = (team) => (team === null ? ABSENT : TEAMS[team % TEAMS.length]);
/** @param {string} state */
export const stateTint = (state) => (Object.hasOwn(STATES, state) ? STATES[state] : STATES.custom);
/** From violet through red to yellow. @param {number} share from 0 to 1 */
export const heatTint = (share) => `hsl(${Math.round(270 + 130 * share) % 360}, 100%, 58%)`;

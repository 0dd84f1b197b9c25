// What each colour means.

const TEAMS = ["#ff7a70", "#62b0ff", "#8fdc6e", "#f2c14e", "#cf9bff", "#ff9ed2"];

/** @type {Record<string, string>} */
const STATES = {
  idle: "#4b5668", hold: "#6b7a90", patrol: "#3b7f8c", roam: "#3d5c85", go_to: "#4c86c6",
  follow: "#5aa9b8", investigate: "#8d74d6", pursue: "#b06f38", engage: "#b8434f",
  search: "#b368a8", retreat: "#7d8a3c", collect: "#2f7d61", custom: "#8c7b6b",
  defend: "#4f9d8f", interact: "#b59a3f", attack: "#c25e54", cover: "#93566b", surround: "#a9744f",
  flank: "#d07a2e", suppress: "#b8433a", support: "#3f8fb5", throw: "#8a9a3a",
};

export const WITHHELD = "#ffd166";
export const HAZARD = "#e2622f";

export const LAYERS = {
  level: { label: "Level", tint: "#7786a0", on: true },
  navmesh: { label: "Navmesh", tint: "#3fa7a0", on: true },
  links: { label: "Jumps and other links", tint: "#8fa3e8", on: false },
  doors: { label: "Doors, smoke, blocks", tint: "#c49a6c", on: true },
  names: { label: "Names", tint: "#e3e9f2", on: true },
  cones: { label: "Vision cones", tint: "#a9b8cf", on: true },
  passed: { label: "Sight: passed", tint: "#7bf1a8", on: true },
  blocked: { label: "Sight: blocked", tint: "#c4788a", on: true },
  sounds: { label: "Sounds", tint: "#cf9bff", on: true },
  routes: { label: "Routes", tint: "#5fd8f5", on: true },
  aim: { label: "Aim (bold: firing)", tint: "#ffb347", on: true },
  unknown: { label: "What it does not know", tint: "#8792a3", on: false },
};

/** @param {number} team */
export const teamTint = (team) => TEAMS[team % TEAMS.length];
/** @param {string} state */
export const stateTint = (state) => STATES[state] ?? STATES.custom;

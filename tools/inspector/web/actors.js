// What is in the level at one tick: bodies, projectiles, items, doors and smoke.

import { HAZARD, LAYERS, teamTint } from "./palette.js";
import { above } from "./pens.js";

/** @typedef {import("./pens.js").Pens} Pens */

const ITEM = "#d8e6a0";
const GHOST = "#e3e9f2";

/**
 * With a bot selected, only what that bot knows. A dead one knows nothing.
 * @param {Pens} pens @param {Frame} frame @param {string | null} selected @param {Bot | undefined} viewer
 */
export function drawEntities(pens, frame, selected, viewer) {
  const known = new Set(viewer && [viewer.entity, ...viewer.contacts.map((contact) => contact.entity)]);
  const bots = new Set(frame.bots.map((bot) => bot.entity));
  /** @type {Tag[]} */
  const tags = [];
  frame.entities.forEach(({ id, name, sort, team, at, radius, height }, index) => {
    const isKnown = selected === null || known.has(index);
    if (!isKnown && !LAYERS.unknown.on) return;
    const [tint, opacity] = isKnown ? [teamTint(team), 1] : [LAYERS.unknown.tint, 0.45];
    if (sort === "body") {
      pens.solid("body", above(at, height / 2), [2 * radius, height, 2 * radius], tint, opacity);
      pens.ring({ tint, opacity }, at, radius + 0.2);
      tags.push({ text: name, at: above(at, height), tint, id: bots.has(index) ? id : undefined });
    } else if (sort === "item") {
      pens.solid("gem", above(at, 0.4), [0.5, 0.7, 0.5], isKnown ? ITEM : tint, opacity);
    } else {
      const size = Math.max(2 * radius, 0.4);
      pens.solid("ball", above(at, height / 2), [size, size, size], tint, opacity);
    }
  });
  return viewer ? [...tags, ...drawViewer(pens, frame, viewer)] : tags;
}

/** A ring round the bot, and a ghost where it last perceived its target. @param {Pens} pens @param {Frame} frame @param {Bot} bot @returns {Tag[]} */
function drawViewer(pens, frame, { entity, target }) {
  const { at, radius, height } = frame.entities[entity];
  pens.ring({ tint: "#ffffff", width: 2.5 }, at, radius + 0.55);
  if (!target?.last || target.last[1] >= frame.t) return [];
  const [place, when] = target.last;
  pens.solid("body", above(place, height / 2), [2 * radius, height, 2 * radius], GHOST, 0.35);
  pens.ring({ tint: GHOST, dashed: true }, place, radius + 0.3);
  const text = `${target.name}, ${(frame.t - when).toFixed(1)} s ago`;
  return [{ text, at: above(place, height), tint: GHOST }];
}

/** Every bot knows these. @param {Pens} pens @param {Frame} frame @param {Plan} plan */
export function drawOverlay(pens, frame, plan) {
  /** @param {Bounds} bounds @param {string} tint @param {number} opacity */
  const box = ({ min, max }, tint, opacity) => pens.solid(
    "box",
    [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2],
    [max[0] - min[0], max[1] - min[1], max[2] - min[2]],
    tint,
    opacity,
  );
  if (LAYERS.level.on) plan.hazards.forEach((bounds) => box(bounds, HAZARD, 0.2));
  if (!LAYERS.doors.on) return;
  plan.doors.forEach(({ id, bounds }) => box(bounds, LAYERS.doors.tint, frame.open_doors.includes(id) ? 0.12 : 0.85));
  frame.blocked.forEach((bounds) => box(bounds, LAYERS.blocked.tint, 0.3));
  frame.smoke.forEach(([centre, radius]) => pens.solid("ball", centre, [2 * radius, 2 * radius, 2 * radius], "#c3cad6", 0.35));
}

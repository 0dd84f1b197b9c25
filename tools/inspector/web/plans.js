// What the game wants and what bots plan: shapes, orders, beliefs, scored places, squads and abilities.

import { LAYERS, STUCK, heatTint } from "./palette.js";
import { above } from "./pens.js";

/** @typedef {import("./pens.js").Pens} Pens */

/** About as far apart as a belief's places are. */
const BELIEF_RADIUS_M = 1.1;
const MARK_S = 2;

/** @param {Bounds} bounds @returns {Point} */
const topOf = ({ min, max }) => [(min[0] + max[0]) / 2, max[1], (min[2] + max[2]) / 2];

/** @param {Pens} pens @param {Frame} frame @returns {Tag[]} */
export function drawShapes(pens, frame) {
  return (LAYERS.shapes.on ? frame.shapes : []).flatMap(({ label, colour, points, radius, bounds }) => {
    const stroke = { tint: `#${colour.toString(16).padStart(6, "0")}`, width: 2 };
    pens.line(stroke, points);
    if (bounds) pens.frame(stroke, bounds);
    for (const point of radius > 0 ? points : []) {
      pens.ring(stroke, point, radius);
      pens.disc(point, radius, stroke.tint, 0.12);
    }
    if (points.length === 1) pens.line(stroke, [points[0], above(points[0], 2.5)]);
    const at = points[0] ?? (bounds && topOf(bounds));
    return label && at ? [{ text: label, at: above(at, points.length === 1 ? 2.5 : 0), tint: stroke.tint, rank: 2 }] : [];
  });
}

/** The game's moments that have a place, for a while after each. @param {Pens} pens @param {Frame} frame @param {Span[]} spans @returns {Tag[]} */
export function drawMarks(pens, frame, spans) {
  return (LAYERS.shapes.on ? spans : []).flatMap(({ kind, from, what, at }) => {
    if (kind !== "mark" || !at || frame.place < from || frame.place > from + MARK_S) return [];
    pens.solid("gem", above(at, 0.7), [1, 1.4, 1], LAYERS.shapes.tint);
    return [{ text: what, at, tint: LAYERS.shapes.tint, rank: 2 }];
  });
}

/** @param {Pens} pens @param {Frame} frame @param {Bot[]} bots @param {Bot | undefined} viewer @returns {Tag[]} */
export function drawOrders(pens, frame, bots, viewer) {
  if (!LAYERS.orders.on) return [];
  const stroke = { tint: LAYERS.orders.tint, width: viewer ? 2 : 1, opacity: viewer ? 1 : 0.6 };
  // Many bots have the same order, which is drawn once.
  for (const { places, radius, bounds, leash } of new Map(bots.map(({ orders }) => [JSON.stringify(orders), orders])).values()) {
    places.forEach((place) => pens.ring(stroke, place, 0.35));
    if (places.length > 1) pens.line(stroke, [...places, places[0]]);
    if (radius) pens.ring(stroke, places[0], radius);
    if (bounds) pens.frame({ ...stroke, dashed: true }, bounds);
    if (leash) pens.ring({ ...stroke, dashed: true }, ...leash);
  }
  if (!viewer) return [];
  const { places: [place], leash } = viewer.orders;
  /** @type {Tag[]} */
  const tags = [];
  if (place) {
    pens.line({ ...stroke, width: 1, opacity: 0.6, dashed: true }, [frame.entities[viewer.entity].at, place]);
    tags.push({ text: `order: ${viewer.order.replace("_", " ")}`, at: place, tint: stroke.tint, rank: 2 });
  }
  if (leash) tags.push({ text: "leash", at: [leash[0][0], leash[0][1], leash[0][2] + leash[1]], tint: stroke.tint });
  return tags;
}

/** @param {Pens} pens @param {Frame} frame @param {Bot[]} bots @param {Bot | undefined} viewer @returns {Tag[]} */
export function drawPlans(pens, frame, bots, viewer) {
  const tags = bots.flatMap((bot) => drawAbility(pens, frame, bot));
  bots.filter((bot) => bot.is_stuck).forEach((bot) => pens.ring({ tint: STUCK, width: 3 }, frame.entities[bot.entity].at, 1.2));
  if (!viewer) return tags;
  drawSquad(pens, frame, viewer);
  if (LAYERS.beliefs.on) {
    const coldestFirst = viewer.belief.toSorted((a, b) => a[1] - b[1]);
    coldestFirst.forEach(([at, weight]) => pens.disc(at, BELIEF_RADIUS_M, heatTint(weight / 255), 0.25 + weight / 850));
  }
  if (viewer.hindrance?.at) {
    pens.cross({ tint: STUCK, width: 3 }, viewer.hindrance.at, 0.35);
    tags.push({ text: viewer.hindrance.what ?? "", at: viewer.hindrance.at, tint: STUCK, rank: 2 });
  }
  return [...tags, ...drawCandidates(pens, LAYERS.candidates.on ? viewer.weighing?.candidates ?? [] : [])];
}

/** Numbered as in the panel. @param {Pens} pens @param {Candidate[]} candidates @returns {Tag[]} */
function drawCandidates(pens, candidates) {
  return candidates.map(({ at, score }, index) => {
    const tint = score === null ? LAYERS.unknown.tint : LAYERS.candidates.tint;
    const isBest = index === 0 && score !== null;
    pens.ring({ tint, width: isBest ? 3 : 1.5, dashed: score === null }, at, 0.5);
    if (isBest) pens.disc(at, 0.5, tint, 0.7);
    return { text: `${index + 1}`, at, tint, rank: isBest ? 2 : 1.5 };
  });
}

/** @param {Pens} pens @param {Frame} frame @param {Bot} bot */
function drawSquad(pens, frame, { entity, squad }) {
  if (!squad || !LAYERS.squads.on) return;
  const [{ tint }, { at }] = [LAYERS.squads, frame.entities[entity]];
  squad.mates.forEach((mate) => pens.line({ tint, width: mate === squad.point_man ? 2 : 1, opacity: 0.55 }, [at, frame.entities[mate].at]));
  if (squad.claim) pens.ring({ tint, width: 2, dashed: true }, squad.claim, 0.8);
}

/** @param {Pens} pens @param {Frame} frame @param {Bot} bot @returns {Tag[]} */
function drawAbility(pens, frame, { entity, ability }) {
  if (!ability || !LAYERS.squads.on) return [];
  const [{ tint }, own] = [LAYERS.squads, frame.entities[entity].at];
  const [at, radius] = [ability.at ?? own, Math.max(ability.area, 0.9)];
  pens.line({ tint, width: 2 }, [own, at]);
  pens.ring({ tint, width: 2.5, dashed: ability.winding_up }, at, radius);
  pens.disc(at, radius, tint, ability.winding_up ? 0.12 : 0.3);
  return [{ text: ability.winding_up ? `${ability.name}…` : ability.name, at, tint, rank: 2 }];
}

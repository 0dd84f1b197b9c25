// What is in the level at one tick: bodies, projectiles and items.

import { LAYERS, PLAIN, teamTint } from "./palette.js";
import { above } from "./pens.js";

/** @typedef {import("./pens.js").Pens} Pens */

const ITEM = "#d8e6a0";
/** The parts in a squad that are not worth a word beside a name. */
const PLAIN_ROLES = ["member", "follower"];

/**
 * With a bot selected, only what that bot knows. One with no intent knows nothing, so all is grey.
 * @param {Pens} pens @param {Frame} frame @param {string | null} selected @param {Bot | undefined} viewer
 */
export function drawEntities(pens, frame, selected, viewer) {
  const known = new Set(viewer && [viewer.entity, ...viewer.contacts.map((contact) => contact.entity)]);
  const squad = new Set(LAYERS.squads.on && viewer?.squad ? [viewer.entity, ...viewer.squad.mates] : []);
  const bots = new Map(frame.bots.map((bot) => [bot.entity, bot]));
  const absent = new Map(frame.absent.map(({ id, status }) => [id, status]));
  /** @type {Tag[]} */
  const tags = [];
  frame.entities.forEach(({ id, name, sort, team, at, radius, height }, index) => {
    const isKnown = selected === null || selected === id || known.has(index);
    if (!isKnown && viewer && !LAYERS.unknown.on) return;
    const status = absent.get(id);
    const isLying = status === "down" || status === "asleep";
    const [tint, opacity] = isKnown ? [teamTint(team), isLying ? 0.55 : 1] : [LAYERS.unknown.tint, 0.45];
    if (sort === "body") {
      pens.solid("body", above(at, height / 2), [2 * radius, height, 2 * radius], tint, opacity);
      pens.ring({ tint, opacity, dashed: isLying }, at, radius + 0.2);
      if (id === selected) pens.ring({ tint: "#ffffff", width: 2.5 }, at, radius + 0.6);
      const role = squad.has(index) ? bots.get(index)?.squad?.role : undefined;
      const remark = isLying ? status : role && !PLAIN_ROLES.includes(role) && role;
      const rank = id === selected ? 4 : id === viewer?.target?.id ? 3 : isKnown ? 1 : -1;
      const text = remark ? `${name} · ${remark}` : name;
      tags.push({ text, at, height, tint, isName: true, rank, id: bots.has(index) || status ? id : undefined });
    } else if (sort === "item") {
      pens.solid("gem", above(at, 0.4), [0.5, 0.7, 0.5], isKnown ? ITEM : tint, opacity);
    } else {
      const size = Math.max(2 * radius, 0.3);
      pens.solid("ball", above(at, height / 2), [size, size, size], tint, opacity);
    }
  });
  if (selected === null) frame.items.forEach((at) => pens.solid("gem", at, [0.5, 0.7, 0.5], ITEM, 0.8));
  return viewer ? [...tags, ...drawGhost(pens, frame, viewer), ...drawErrand(pens, viewer)] : tags;
}

/** Where it last perceived its target. @param {Pens} pens @param {Frame} frame @param {Bot} bot @returns {Tag[]} */
function drawGhost(pens, frame, { entity, target }) {
  if (!target?.last || target.last[1] >= frame.t) return [];
  const [{ radius, height }, [at, when]] = [frame.entities[entity], target.last];
  pens.solid("body", above(at, height / 2), [2 * radius, height, 2 * radius], PLAIN, 0.35);
  pens.ring({ tint: PLAIN, dashed: true }, at, radius + 0.3);
  return [{ text: `${target.name}, ${(frame.t - when).toFixed(1)} s ago`, at, height, tint: PLAIN, rank: 2 }];
}

/** @param {Pens} pens @param {Bot} bot @returns {Tag[]} */
function drawErrand(pens, { item }) {
  if (!item) return [];
  pens.solid("gem", item[1], [0.7, 1, 0.7], ITEM);
  return [{ text: item[0], at: item[1], height: 0.5, tint: ITEM, rank: 2 }];
}

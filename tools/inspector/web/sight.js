// What bots perceive and intend: cones, sight lines, sounds, routes and aim.

import { LAYERS, WITHHELD, teamTint } from "./palette.js";
import { above, along } from "./pens.js";

/** @typedef {import("./pens.js").Pens} Pens */

/** Cones drawn to their true range would cover the level. */
const CONE_M = { everyone: 2, selected: 10 };
/** @type {Record<string, number>} */
const RIPPLE_M = { shot: 2.2, impact: 0.9, body: 0.8, callout: 1.6 };

/** @param {Pens} pens @param {Frame} frame @param {Bot} bot @param {boolean} isSelected */
export function drawMind(pens, frame, bot, isSelected) {
  const me = frame.entities[bot.entity];
  /** @param {number} index */
  const chest = (index) => above(frame.entities[index].at, frame.entities[index].height * 0.6);
  if (LAYERS.cones.on) {
    const reach = Math.min(bot.sight_range_m, isSelected ? CONE_M.selected : CONE_M.everyone);
    pens.fan(bot.eye, bot.facing, bot.field_of_view_deg, reach, teamTint(me.team), isSelected ? 1 : 0.4);
  }
  if (LAYERS.passed.on) {
    const seen = bot.contacts.filter(({ sense, entity }) => sense === "sight" && frame.entities[entity].sort === "body");
    for (const { entity } of seen) {
      // Every line of every bot would hide a crowd, so that view has only those to targets.
      const isTarget = frame.entities[entity].id === bot.target?.id;
      const opacity = isSelected ? (isTarget ? 0.9 : 0.35) : 0.22;
      if (isSelected || isTarget) pens.line({ tint: LAYERS.passed.tint, width: 1, opacity }, [bot.eye, chest(entity)]);
    }
  }
  // A blocked line would give away someone that the bot does not know of.
  if (LAYERS.blocked.on && (!isSelected || LAYERS.unknown.on)) {
    const stroke = { tint: LAYERS.blocked.tint, width: 1, opacity: 0.6, dashed: true };
    bot.hidden.forEach((entity) => pens.line(stroke, [bot.eye, chest(entity)]));
  }
  if (LAYERS.routes.on) {
    const stroke = { tint: LAYERS.routes.tint, width: isSelected ? 2.5 : 1, opacity: isSelected ? 1 : 0.25 };
    pens.line(stroke, [me.at, ...bot.route]);
    bot.route.slice(-1).forEach((end) => pens.ring(stroke, end, 0.25));
  }
  if (LAYERS.aim.on) {
    const isFiring = bot.firing === "firing";
    const end = isSelected || isFiring ? bot.obstruction ?? bot.aim_point : null;
    const reach = end ? Math.hypot(...along(end, bot.eye, -1)) : 1.5;
    const width = (isFiring ? 2 : 1) * (isSelected ? 1.75 : 0.8);
    pens.line({ tint: LAYERS.aim.tint, width, opacity: isSelected ? 1 : 0.75 }, [bot.eye, along(bot.eye, bot.aim, reach)]);
  }
}

/** Where the bot's shot would be stopped. @param {Pens} pens @param {Bot | undefined} bot @returns {Tag[]} */
export function drawObstruction(pens, bot) {
  if (!bot?.obstruction || !LAYERS.aim.on) return [];
  pens.cross({ tint: WITHHELD, width: 3 }, bot.obstruction, 0.4);
  return [{ text: "shot stopped here", at: bot.obstruction, tint: WITHHELD, rank: 3 }];
}

/**
 * Sounds where they were made, or where the selected bot took them to be.
 * @param {Pens} pens @param {Frame} frame @param {string | null} selected
 */
export function drawSounds(pens, frame, selected) {
  if (!LAYERS.sounds.on) return;
  for (const echo of frame.echoes.filter(({ hearer }) => hearer === selected)) {
    // In tenths of a second, since each opacity costs a material.
    const age = Math.min(Math.max(Math.round((frame.t - echo.t) * 10), 0), 5);
    const stroke = { tint: LAYERS.sounds.tint, width: 1, opacity: (selected === null ? 0.3 : 0.7) * (1 - age / 6), dashed: selected !== null };
    pens.ring(stroke, echo.at, (RIPPLE_M[echo.class] ?? 1) * (0.4 + 0.12 * age));
  }
}

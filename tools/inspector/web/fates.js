// Hits and deaths as they really were: a line from the attacker to the victim.

import { LAYERS } from "./palette.js";
import { above } from "./pens.js";

/** @typedef {import("./pens.js").Pens} Pens */

/** How long a death stays in the view of all bots. */
const LINGER_S = 1.5;
const CHEST_M = 1.1;

/** @param {Pens} pens @param {import("./player.js").Player} player @returns {Tag[]} */
export function drawFates(pens, { frame, selected, bot }) {
  if (!frame || !LAYERS.hits.on) return [];
  const { tint } = LAYERS.hits;
  const deaths = [...frame.absent.map(({ death }) => death), ...frame.bots.map(({ last_death }) => last_death)];
  /** @type {Tag[]} */
  const tags = [];
  for (const death of deaths) {
    if (!death || (selected === null ? frame.t - death.t > LINGER_S : death.bot !== selected)) continue;
    const attacker = death.blow?.attacker;
    pens.cross({ tint, width: 3 }, death.at, 0.6);
    if (attacker?.at) pens.line({ tint, width: selected === null ? 1.5 : 3 }, [above(attacker.at, CHEST_M), death.at]);
    if (selected === null) continue;
    tags.push({ text: `${death.blow ? "killed" : "last here"} at ${death.t.toFixed(2)} s`, at: death.at, height: 1, tint, rank: 5 });
    if (!attacker?.at || attacker.relation === "itself") continue;
    pens.solid("body", above(attacker.at, 0.9), [0.8, 1.8, 0.8], tint, 0.8);
    tags.push({ text: `${attacker.name} killed it from here`, at: attacker.at, height: 1.8, tint, rank: 5 });
  }
  if (!bot) return tags;

  const known = new Set(bot.contacts.map(({ entity }) => frame.entities[entity].id));
  for (const attacker of new Map(bot.blows.map((blow) => [blow.attacker?.id, blow.attacker])).values()) {
    if (!attacker?.at || attacker.relation === "itself") continue;
    pens.line({ tint, width: 2, dashed: true }, [above(attacker.at, CHEST_M), above(frame.entities[bot.entity].at, CHEST_M)]);
    if (known.has(attacker.id)) continue;
    pens.ring({ tint, dashed: true }, attacker.at, 0.7);
    tags.push({ text: `${attacker.name} hit it from here`, at: attacker.at, height: 1.8, tint, rank: 2 });
  }
  return tags;
}

// The side panel: every bot at a glance, or the selected bot's reasons.

import { byId, list, make, spaced } from "./dom.js";
import { WITHHELD, stateTint, teamTint } from "./palette.js";

/** @typedef {import("./player.js").Player} Player */

/** @param {Player} player */
export function showPanel(player) {
  const { selected, frame, bot } = player;
  byId("roster").hidden = selected !== null;
  byId("panel").hidden = byId("viewpoint").hidden = selected === null;
  if (selected === null) return showRoster(player);

  const lane = player.match?.lanes.find(({ id }) => id === selected);
  const name = lane?.name ?? `Bot ${selected}`;
  byId("name").replaceChildren(make("div", name, "name", teamTint(lane?.team ?? 0)));
  byId("viewpoint").textContent = `Only what ${name} knows`;
  byId("mind").replaceChildren(...(frame && bot ? mind(frame, bot) : [make("p", "It is dead, or not in the match.", "quiet")]));
}

/** @param {Player} player */
function showRoster(player) {
  const { frame } = player;
  const lanes = player.match?.lanes ?? [];
  list(byId("roster"), [null, ...lanes], (lane) => {
    if (!lane) return make("p", "Select a bot to see what it knows and why it acts.", "quiet");
    const row = make("button");
    row.addEventListener("click", () => player.set({ selected: lane.id }));
    return row;
  });
  const indices = new Map(frame?.bots.map((bot, index) => [frame.entities[bot.entity].id, index]));
  lanes.forEach((lane, row) => {
    const index = indices.get(lane.id) ?? -1;
    const [state, words] = [frame?.bots[index]?.state ?? "dead", frame?.words[index]];
    const isBetweenShots = frame?.bots[index]?.withheld === "weapon_not_ready";
    byId("roster").children[row + 1].replaceChildren(
      make("span", lane.name, "name", teamTint(lane.team)),
      make("span", spaced(state), "chip", stateTint(state)),
      make("span", words?.withheld && !isBetweenShots ? `Holding fire. ${words.withheld}` : words?.reason || "–", "quiet"),
    );
  });
}

/** @param {string} id @param {string} title @param {string} tint @param {string | null} code @param {string} sentence */
function card(id, title, tint, code, sentence) {
  const element = Object.assign(make("div", "", "card", tint), { id });
  element.append(make("span", title, "chip"), make("code", code ?? ""), make("p", sentence));
  return element;
}

/** @param {Frame} frame @param {Bot} bot */
function mind(frame, bot) {
  const words = frame.words[frame.bots.indexOf(bot)];
  const vitals = [`${bot.health.toFixed(0)} health`, `${bot.armour.toFixed(0)} armour`, bot.weapon];
  return [
    make("p", vitals.filter(Boolean).join(" · "), "quiet"),
    card("state", spaced(bot.state), stateTint(bot.state), bot.reason, words.reason),
    ...(bot.withheld ? [card("withheld", "holding fire", WITHHELD, bot.withheld, words.withheld)] : []),
    ...words.explanation.flatMap(([heading, sentences]) => [make("h3", heading), ...sentences.map((text) => make("p", text))]),
  ];
}

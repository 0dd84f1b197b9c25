// Every bot at a glance.

import { bar, byId, make, onPress, patch, spaced, wrap } from "./dom.js";
import { ABSENT, STUCK, WITHHELD, stateTint, teamTint } from "./palette.js";

/** @typedef {import("./player.js").Player} Player */

/** @param {Player} player */
export function connectRoster(player) {
  onPress("roster", ({ bot }) => player.select(bot ?? null));
}

/** @param {Player} player */
export function showRoster({ frame, match, selected, isSummingUp }) {
  byId("roster").hidden = selected !== null || isSummingUp;
  if (byId("roster").hidden) return;
  const bots = new Map(frame?.bots.map((bot) => [frame.entities[bot.entity].id, bot]));
  const absent = new Map(frame?.absent.map((absentee) => [absentee.id, absentee]));
  patch(byId("roster"), (frame && match ? match.lanes : []).map(({ id, name, team }) => {
    const [bot, absentee] = [bots.get(id), absent.get(id)];
    const state = bot?.state ?? absentee?.status ?? "not in match";
    const killer = absentee?.death?.blow && `by ${absentee.death.blow.attacker?.name ?? "the level"}`;
    return wrap(
      "button",
      { class: "row", "data-bot": id },
      make("span", name, "name", teamTint(team)),
      bot ? bar(Math.min(bot.health / bot.full_health, 1), teamTint(team)) : make("i"),
      make("span", spaced(state), "chip clip", bot ? stateTint(state) : ABSENT),
      bot ? note(bot) : make("span", killer ?? "", "quiet clip"),
    );
  }));
}

/** The one thing that is most worth knowing. @param {Bot} bot */
function note({ is_stuck, ability, firing, withheld, target, aims_at_place, item, reason }) {
  if (is_stuck) return make("span", "stuck", "name", STUCK);
  if (firing === "holding" && withheld !== "target_hidden") return make("span", `holds: ${spaced(withheld ?? "")}`, "held clip", WITHHELD);
  const mark = aims_at_place ? "a place" : target?.name;
  const text = ability?.name
    ?? (mark && (firing === "firing" || firing === "between_shots") ? `fires at ${mark}` : item?.[0] ?? spaced(reason ?? ""));
  return make("span", text, "quiet clip");
}

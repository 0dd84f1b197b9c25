// The selected bot's panel. Its sentences are the server's, and so are those of `hindbrain explain`.

import { byId, make, patch, setText, spaced, wrap } from "./dom.js";
import { ABSENT, LAYERS, WITHHELD, stateTint, teamTint } from "./palette.js";

/** @typedef {import("./player.js").Player} Player */

/** More sentences than this under one heading are folded away. */
const UNFOLDED = 2;
/** @type {Record<Bot["firing"], [string, string]>} */
const TRIGGERS = {
  idle: ["not firing", ABSENT],
  firing: ["firing", LAYERS.aim.tint],
  between_shots: ["between shots", LAYERS.aim.tint],
  charging: ["charging", LAYERS.aim.tint],
  primed: ["wound up", WITHHELD],
  holding: ["holding fire", WITHHELD],
};
/** @type {string | null} */
let shown = null;

/** @param {Player} player */
export function showPanel({ selected, frame, bot, absentee, match }) {
  byId("panel").hidden = byId("viewpoint").hidden = selected === null;
  if (selected !== shown) byId("panel").scrollTop = 0;
  shown = selected;
  if (selected === null) return;

  const lane = match?.lane(selected);
  const name = lane?.name ?? `Bot ${selected}`;
  const vitals = bot ? [`${bot.health.toFixed(0)} health`, bot.armour > 0 && `${bot.armour.toFixed(0)} armour`, bot.weapon] : [];
  patch(byId("name"), [make("div", name, "name", teamTint(lane?.team ?? null))]);
  setText("vitals", vitals.filter(Boolean).join(" · "));
  setText("viewpoint", bot ? `Only what ${name} knows` : `Beyond what ${name} knows`);
  /** @type {Node[]} */
  let parts = [make("p", "It is not in the match at this moment.", "quiet")];
  if (frame && bot) parts = frame.words[frame.bots.indexOf(bot)].explanation.flatMap((part) => section(part, bot));
  if (frame && absentee) parts = frame.absent_words[frame.absent.indexOf(absentee)].map((part) => fate(part, absentee.status));
  patch(byId("mind"), parts);
}

/** @param {string} id @param {string} title @param {string} tint @param {string | null} code @param {string[]} sentences */
function card(id, title, tint, code, sentences) {
  const element = Object.assign(make("div", "", "card", tint), { id });
  element.append(make("span", title, "chip"), make("code", code ?? ""), ...sentences.map((text) => make("p", text)));
  return element;
}

/** @param {Part} part @param {string} status */
function fate([heading, sentences], status) {
  return heading === "Died"
    ? card("death", "how it died", LAYERS.hits.tint, null, sentences)
    : card("state", spaced(status), ABSENT, null, sentences);
}

/** @param {Part} part @param {Bot} bot @returns {Node[]} */
function section([heading, sentences], bot) {
  const title = make("h3", heading);
  switch (heading) {
    case "Died":
      return [card("death", "its last life", LAYERS.hits.tint, null, sentences)];
    case "Chose":
      return [card("state", spaced(bot.state), stateTint(bot.state), bot.reason, sentences)];
    case "Weapon": {
      const isHeld = bot.firing === "holding" || bot.firing === "primed";
      return [card(isHeld ? "withheld" : "weapon", ...TRIGGERS[bot.firing], isHeld ? bot.withheld : null, sentences)];
    }
    case "Plan":
      return [title, stack(bot.actions), ...paragraphs(bot.actions.length ? sentences.slice(0, -1) : sentences, 3)];
    case "Weighed":
      return [title, make("p", sentences[0]), scores(bot.weighing?.candidates ?? [])];
    default:
      return [title, ...paragraphs(sentences, heading === "Hits" ? 1 : UNFOLDED)];
  }
}

/** @param {string[]} sentences @param {number} most */
function paragraphs(sentences, most) {
  const all = sentences.map((text) => make("p", text));
  const rest = all.splice(most);
  return rest.length ? [...all, wrap("details", {}, make("summary", `${rest.length} more`), ...rest)] : all;
}

/** From the bottom up, with the running one lit. @param {string[]} actions */
function stack(actions) {
  const chips = actions.map((name, index) => make("span", name, "chip", index === actions.length - 1 ? stateTint(name) : ABSENT));
  return wrap("div", { class: "stack", id: "stack" }, ...chips.flatMap((chip, index) => (index ? ["›", chip] : [chip])));
}

/** @param {Candidate[]} candidates */
function scores(candidates) {
  const names = [...new Set(candidates.flatMap(({ parts }) => parts.map(([name]) => name)))];
  const rows = candidates.map(({ score, parts, is_here }, index) => {
    const values = new Map(parts);
    const cells = score === null
      ? [wrap("td", { colspan: String(names.length + 1), class: "quiet" }, "no line of fire")]
      : [score, ...names.map((name) => values.get(name))].map((value) => make("td", value?.toFixed(2) ?? "·"));
    const row = make("tr", "", index === 0 && score !== null ? "best" : "", LAYERS.candidates.tint);
    row.append(make("td", `${index + 1}${is_here ? " here" : ""}`), ...cells);
    return row;
  });
  return wrap("table", { id: "scores" }, wrap("tr", {}, ...["", "score", ...names].map((name) => make("th", name))), ...rows);
}

// Finding the moment: choosing an event, a state or a reason, and jumping from one to the next.

import { byId, inputById, patch, setText, spaced, wrap } from "./dom.js";
import { SLACK_S } from "./player.js";

/** @type {Partial<Record<Span["kind"], string>>} */
const WHOLE_KINDS = { death: "Any death", hit: "Any hit", stuck: "Stuck", mark: "Any of the game's marks" };
/** @type {Partial<Record<Span["kind"], string>>} */
const GROUPS = { event: "Event", state: "State", reason: "Reason", withheld: "Held fire", absent: "Without an intent", mark: "Mark" };
/** A game's own words may never repeat. */
const MOST_IN_GROUP = 100;

/** @param {Span} span */
const valueOf = ({ kind, what }) => `${kind}:${what}`;

export class Finder {
  #player;
  /** In order of time. `null` if nothing is being looked for. @type {Span[] | null} */
  found = null;
  /** @type {unknown[]} */ #foundFor = [];

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.#player = player;
    for (const id of ["find", "own"]) byId(id).addEventListener("change", () => player.set({}));
  }

  #update() {
    const { match, selected } = this.#player;
    const [menu, spans] = [inputById("find"), match?.spans ?? []];
    if (match?.spans !== this.#foundFor[0] || !menu.childElementCount) {
      const value = menu.value;
      // An open menu would change under the pointer.
      if (document.activeElement !== menu || menu.childElementCount < 3) patch(menu, choices(spans));
      menu.value = value;
      if (!menu.value) menu.value = "";
    }
    const [wanted, bot] = [menu.value, inputById("own").checked ? selected : null];
    const inputs = [match?.spans, wanted, bot];
    if (inputs.every((input, index) => input === this.#foundFor[index])) return;
    this.#foundFor = inputs;
    const isWanted = (/** @type {Span} */ span) =>
      (span.kind === wanted || valueOf(span) === wanted) && (bot === null || !span.bot || span.bot === bot);
    this.found = wanted ? spans.filter(isWanted).sort((a, b) => a.from - b.from) : null;
  }

  /** Which of those found the page is at, or -1. */
  #index() {
    const { time, selected } = this.#player;
    return this.found?.findLastIndex(({ from, bot }) => Math.abs(from - time) <= SLACK_S && (!bot || bot === selected)) ?? -1;
  }

  /** To the next that is found. With nothing asked for, to the next change in the selected bot's lane, or in any. @param {1 | -1} way */
  jump(way) {
    this.#update();
    const player = this.#player;
    const isBeyond = (/** @type {Span} */ span) => way * (span.from - player.time) > SLACK_S;
    if (!this.found) {
      const own = player.match?.spans.filter((span) => (player.selected ?? span.bot) === span.bot && isBeyond(span)) ?? [];
      if (own.length) player.seek(own.reduce((a, b) => (way * a.from < way * b.from ? a : b)).from);
      return;
    }
    // Several bots may have one at the same time, and each gets its turn.
    const [here, bot] = [this.found[this.#index()], player.selected];
    const rest = way > 0 ? this.found : this.found.toReversed();
    const next = here
      ? rest.slice(rest.indexOf(here) + 1).find((span) => isBeyond(span) || (span.bot && span.bot !== bot))
      : rest.find((span) => way * (span.from - player.time) >= -SLACK_S);
    if (!next) return;
    player.seek(next.from);
    if (next.bot) player.select(next.bot);
  }

  show() {
    this.#update();
    const index = this.#index();
    setText("found", this.found ? (index < 0 ? `${this.found.length} found` : `${index + 1} of ${this.found.length}`) : "");
    byId("narrow").hidden = !this.found || this.#player.selected === null;
  }
}

/** @param {Span[]} spans */
function choices(spans) {
  /** @type {Map<string, Set<string>>} */
  const present = new Map();
  spans.forEach(({ kind, what }) => present.set(kind, (present.get(kind) ?? new Set()).add(what)));
  const isPresent = (/** @type {[string, string]} */ [kind]) => present.has(kind);
  const groups = Object.entries(GROUPS).filter(isPresent).map(([kind, label]) => {
    const names = [...(present.get(kind) ?? [])].sort().slice(0, MOST_IN_GROUP);
    const option = (/** @type {string} */ what) => wrap("option", { value: `${kind}:${what}` }, `${label}: ${kind === "mark" ? what : spaced(what)}`);
    return wrap("optgroup", { label }, ...names.map(option));
  });
  const wholes = Object.entries(WHOLE_KINDS).filter(isPresent).map(([value, text]) => wrap("option", { value }, text));
  return [wrap("option", { value: "" }, "Find…"), ...wholes, ...groups];
}

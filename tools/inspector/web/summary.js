// The match summed up: where bots die and stick, who kills, and how they spend their time.

import { bar, byId, counted, make, onPress, patch, spaced, wrap } from "./dom.js";
import { LAYERS, STUCK, WITHHELD, stateTint, teamTint } from "./palette.js";

/** Moments this near together are of one place. */
const SAME_PLACE_M = 4;
const MOST_ROWS = 5;
/** Beyond this many, the newest are drawn and grouped. */
const MOST_MOMENTS = 2000;

/** @typedef {{ at: Point, spans: Span[], amount: number }} Place */

/** @param {Span} span */
const seconds = ({ from, to }) => to - from;

/** The worst first. @param {Span[]} spans @param {(span: Span) => number} weigh */
function placesOf(spans, weigh) {
  /** @type {Place[]} */
  const places = [];
  for (const span of spans.slice(-MOST_MOMENTS)) {
    const { at } = span;
    if (!at) continue;
    let place = places.find((known) => Math.hypot(...at.map((part, axis) => part - known.at[axis])) < SAME_PLACE_M);
    if (!place) places.push((place = { at, spans: [], amount: 0 }));
    place.spans.push(span);
    place.amount += weigh(span);
  }
  return places.sort((a, b) => b.amount - a.amount);
}

/** The greatest first. @param {Span[]} spans @param {(span: Span) => string} name @param {(span: Span) => number} weigh */
function totals(spans, name, weigh) {
  /** @type {Map<string, number>} */
  const sums = new Map();
  spans.forEach((span) => sums.set(name(span), (sums.get(name(span)) ?? 0) + weigh(span)));
  return [...sums].sort((a, b) => b[1] - a[1]);
}

export class Summary {
  #player;
  /** @type {Span[] | undefined} */ #summed;
  /** @type {{ deaths: Place[], stuck: Place[] }} */ #places = { deaths: [], stuck: [] };

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.#player = player;
    onPress("summary", ({ bot, time }) => {
      if (time) player.seek(Number(time));
      player.select(bot ?? null);
    });
  }

  show() {
    byId("summary").hidden = !this.#player.isSummingUp;
    if (this.#player.isSummingUp) this.#update();
  }

  #update() {
    const { match } = this.#player;
    if (match?.spans === this.#summed) return;
    this.#summed = match?.spans;
    const of = (/** @type {Span["kind"]} */ wanted) => match?.spans.filter(({ kind }) => kind === wanted) ?? [];
    const [deaths, stuck] = [of("death"), of("stuck")];
    this.#places = { deaths: placesOf(deaths, () => 1), stuck: placesOf(stuck, seconds) };
    const figures = [[match?.lanes.length ?? 0, "bots"], [deaths.length, "deaths"], [of("event").length, "events"], [stuck.length, "times stuck"]];
    const kills = totals(deaths.filter(({ by, bot }) => by !== bot && match?.lane(by ?? null)), ({ by }) => by ?? "", () => 1);
    const killers = kills.slice(0, MOST_ROWS).map(([id, count]) => {
      const tint = teamTint(match?.lane(id)?.team ?? null);
      const name = make("span", match?.lane(id)?.name, "name", tint);
      return wrap("button", { class: "row share", "data-bot": id }, name, bar(count / kills[0][1], tint), make("span", String(count)));
    });
    patch(byId("summary"), [
      wrap("div", { class: "figures" }, ...figures.map(([count, name]) => wrap("p", {}, make("b", String(count)), String(name)))),
      list("deaths", "Where bots die", this.#rows(this.#places.deaths, (count) => `${count}×`, LAYERS.hits.tint), "None died."),
      list("stuck", "Where bots stick", this.#rows(this.#places.stuck, (time) => `${time.toFixed(0)} s`, STUCK), "None was stuck."),
      list("kills", "Most kills of bots", killers, "None."),
      list("states", "Time in each state", shares(of("state"), stateTint), "None."),
      list("held", "Why they hold fire", shares(of("withheld"), () => WITHHELD), "They never do."),
    ]);
  }

  /** Each goes to the first such moment there. @param {Place[]} places @param {(amount: number) => string} format @param {string} tint */
  #rows(places, format, tint) {
    return places.slice(0, MOST_ROWS).map(({ spans, amount }) => {
      const [first] = spans;
      const names = [...new Set(spans.map(({ bot }) => this.#player.match?.lane(bot)?.name ?? bot))].join(", ");
      return wrap(
        "button",
        { class: "row place", "data-bot": first.bot, "data-time": String(first.from), title: first.text ?? "" },
        make("span", format(amount), "name", tint),
        make("span", first.place ?? "", "clip"),
        make("span", names, "quiet clip"),
      );
    });
  }

  /** @param {import("./pens.js").Pens} pens @returns {Tag[]} */
  draw(pens) {
    this.#update();
    const { deaths, stuck } = this.#places;
    for (const { at, spans, amount } of deaths) {
      pens.disc(at, 1 + (2.5 * amount) / deaths[0].amount, LAYERS.hits.tint, 0.3);
      for (const span of spans) pens.cross({ tint: teamTint(this.#player.match?.lane(span.bot)?.team ?? null), width: 2 }, span.at ?? at, 0.4);
    }
    stuck.forEach(({ at }) => pens.ring({ tint: STUCK, width: 3 }, at, 1.2));
    return [
      ...stuck.slice(0, MOST_ROWS).map(({ at, amount }) => ({ text: `stuck ${amount.toFixed(0)} s`, at, tint: STUCK })),
      ...deaths.slice(0, MOST_ROWS).map(({ at, amount }) => ({ text: counted(amount, "death"), at, tint: "#ffffff" })),
    ];
  }
}

/** @param {string} name @param {string} title @param {Element[]} rows @param {string} nothing */
function list(name, title, rows, nothing) {
  return wrap("section", { id: `summary-${name}` }, make("h3", title), ...(rows.length ? rows : [make("p", nothing, "quiet")]));
}

/** @param {Span[]} spans @param {(what: string) => string} tintOf */
function shares(spans, tintOf) {
  const sums = totals(spans, ({ what }) => what, seconds);
  const whole = sums.reduce((sum, [, time]) => sum + time, 0) || 1;
  return sums.slice(0, MOST_ROWS).map(([what, time]) => wrap(
    "div",
    { class: "row share" },
    make("span", spaced(what), "clip"),
    bar(time / whole, tintOf(what)),
    make("span", `${((100 * time) / whole).toFixed(0)}%`),
  ));
}

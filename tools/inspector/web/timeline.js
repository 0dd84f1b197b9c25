// The timeline: what stretch of the match it shows, scrubbing, and the names beside the lanes.

import { byId, make, onPress, patch, spaced } from "./dom.js";
import { ROW_PX, drawLanes, drawRuler, showKey } from "./lanes.js";
import { teamTint } from "./palette.js";

/** A moment this near to the pointer is under it. */
const REACH_PX = 4;

export class Timeline {
  #player;
  #finder;
  #track = byId("track");
  /** The stretch of time on show. */
  #view = { start: 0, length: 1 };
  #zoomedTo = Infinity;
  /** @type {unknown[]} */ #drawnFor = [];

  /** @param {import("./player.js").Player} player @param {import("./find.js").Finder} finder */
  constructor(player, finder) {
    this.#player = player;
    this.#finder = finder;
    onPress("names", ({ bot = null }) => player.select(player.selected === bot ? null : bot));
    const track = this.#track;
    track.addEventListener("pointerdown", (event) => {
      const { lane, time } = this.#under(event);
      track.setPointerCapture(event.pointerId);
      player.seek(time);
      if (lane && event.target === byId("lanes")) player.select(lane.id);
    });
    track.addEventListener("pointermove", (event) => {
      const { lane, time } = this.#under(event);
      if (track.hasPointerCapture(event.pointerId)) return player.seek(time);
      const [owner, reach] = [event.target === byId("ruler") ? "" : lane?.id, (REACH_PX * this.#view.length) / track.clientWidth];
      const spans = player.match?.spans.filter(({ bot, from, to }) =>
        bot === owner && (from === to ? Math.abs(from - time) < reach : from <= time && time < to));
      track.title = [...new Set(spans?.map(({ kind, what, text }) => text || `${kind}: ${spaced(what)}`))].join("\n");
    });
    new ResizeObserver(() => player.set({})).observe(track);
  }

  /** @param {number} factor above 1 to zoom in */
  zoom(factor) {
    const [start, end] = this.#player.match?.range ?? [0, 0];
    const length = Math.max(this.#view.length / factor, 1);
    this.#zoomedTo = length < end - start ? length : Infinity;
    this.#view.start = this.#player.time - length / 2;
    this.#player.set({});
  }

  /** @param {PointerEvent} event */
  #under({ clientX, clientY }) {
    const { left, top, width } = byId("lanes").getBoundingClientRect();
    const share = Math.min(Math.max((clientX - left) / width, 0), 1);
    const lane = this.#player.match?.lanes[Math.floor((clientY - top) / ROW_PX)];
    return { lane, time: this.#view.start + share * this.#view.length };
  }

  show() {
    const { match, time, selected } = this.#player;
    const [first, last] = match?.range ?? [0, 0];
    const length = Math.min(this.#zoomedTo, Math.max(last - first, 0.1));
    const isInView = time >= this.#view.start && time <= this.#view.start + length;
    const start = Math.max(Math.min(isInView ? this.#view.start : time - length / 2, last - length), first);
    this.#view = { start, length };
    byId("playhead").style.left = `${100 * Math.min(Math.max((time - start) / length, 0), 1)}%`;

    const [width, { found }] = [this.#track.clientWidth, this.#finder];
    const inputs = [match?.spans, selected, start, length, width, found];
    if (inputs.every((input, index) => input === this.#drawnFor[index])) return;
    const isNewlySelected = selected !== this.#drawnFor[1];
    this.#drawnFor = inputs;
    const [view, lanes, spans] = [{ start, length, width }, match?.lanes ?? [], match?.spans ?? []];
    patch(byId("names"), lanes.map(({ id, name, team }) => {
      const button = Object.assign(make("button", name, "name", teamTint(team)), { ariaPressed: String(id === selected) });
      button.dataset.bot = id;
      return button;
    }));
    showKey(spans);
    drawRuler(view, spans, found);
    drawLanes(view, lanes, spans, selected, found);
    if (isNewlySelected) byId("names").querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }
}

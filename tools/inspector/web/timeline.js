// The timeline: a lane for each bot, a ruler, and scrubbing.

import { byId, canvasById, list, make, spaced } from "./dom.js";
import { WITHHELD, stateTint, teamTint } from "./palette.js";

/** As in style.css. */
const ROW_PX = 20;
const MAX_CANVAS_PX = 32_000;
const TICK_STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200];
const MARKS = [["▬", "shot withheld", WITHHELD], ["▾", "hit", "#ffffff"], ["✕", "death", "#ffffff"]];

/** Clears a canvas and sizes it for the screen. @param {string} id @param {number} height */
function blank(id, height) {
  const canvas = canvasById(id);
  const scale = Math.min(devicePixelRatio, MAX_CANVAS_PX / height);
  canvas.style.height = `${height}px`;
  Object.assign(canvas, { width: canvas.clientWidth * scale, height: height * scale });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(scale, scale);
  pen.font = "11px system-ui, sans-serif";
  return pen;
}

export class Timeline {
  #player;
  #track = byId("track");
  /** The stretch of time on show. */
  #view = { start: 0, length: 1 };
  #zoomedTo = Infinity;
  /** @type {unknown[]} */ #drawnFor = [];

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.#player = player;
    const track = this.#track;
    track.addEventListener("pointerdown", (event) => {
      const { lane, time } = this.#under(event);
      track.setPointerCapture(event.pointerId);
      player.seek(time);
      if (lane && event.target === byId("lanes")) player.set({ selected: lane.id });
    });
    track.addEventListener("pointermove", (event) => {
      const { lane, time } = this.#under(event);
      if (track.hasPointerCapture(event.pointerId)) return player.seek(time);
      const spans = player.match?.spans.filter(({ bot, from, to }) => bot === lane?.id && from <= time && time < to);
      track.title = spans?.map(({ kind, what }) => `${kind}: ${spaced(what)}`).join("\n") ?? "";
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

    const width = this.#track.clientWidth;
    const inputs = [match?.spans, selected, start, length, width];
    if (!match || inputs.every((input, index) => input === this.#drawnFor[index])) return;
    this.#drawnFor = inputs;
    /** @param {number} t */
    const x = (t) => ((t - start) / length) * width;
    this.#showNames(match.lanes);
    showKey(match.spans);
    drawRuler(start, length, x);
    drawLanes(match, selected, x, width);
  }

  /** @param {Lane[]} lanes */
  #showNames(lanes) {
    const player = this.#player;
    list(byId("names"), lanes, ({ id, name, team }) => {
      const button = make("button", name, "name", teamTint(team));
      button.addEventListener("click", () => player.set({ selected: player.selected === id ? null : id }));
      return button;
    });
    lanes.forEach(({ id }, row) => (byId("names").children[row].ariaPressed = String(id === player.selected)));
  }
}

/** @param {Span[]} spans */
function showKey(spans) {
  const states = [...new Set(spans.filter(({ kind }) => kind === "state").map(({ what }) => what))].sort();
  list(byId("key"), [...states.map((state) => ["■", spaced(state), stateTint(state)]), ...MARKS], ([sign, text, tint]) => {
    const entry = make("span", text, "", tint);
    entry.prepend(make("b", sign));
    return entry;
  });
}

/** @param {number} start @param {number} length @param {(t: number) => number} x */
function drawRuler(start, length, x) {
  const pen = blank("ruler", ROW_PX);
  const step = TICK_STEPS_S.find((seconds) => x(start + seconds) >= 70) ?? length / 4;
  pen.fillStyle = "#93a1b5";
  for (let i = 0; i <= length / step; i++) {
    const time = (Math.ceil(start / step) + i) * step;
    pen.fillRect(Math.round(x(time)), 6, 1, 12);
    pen.fillText(`${Number(time.toFixed(1))} s`, x(time) + 5, 14);
  }
}

/** @param {import("./match.js").Match} match @param {string | null} selected @param {(t: number) => number} x @param {number} width */
function drawLanes({ lanes, spans }, selected, x, width) {
  const pen = blank("lanes", Math.max(lanes.length, 1) * ROW_PX);
  const rows = new Map(lanes.map(({ id }, row) => [id, row]));
  pen.fillStyle = "#0d1118";
  lanes.forEach((_, row) => pen.fillRect(0, row * ROW_PX + 1, width, ROW_PX - 2));
  Object.assign(pen, { strokeStyle: "#ffffff", lineWidth: 1.5 });
  for (const layer of ["state", "withheld", "hit", "death"]) {
    for (const { bot, kind, from, to, what } of spans) {
      const row = rows.get(bot);
      if (kind !== layer || row === undefined || x(to) < 0 || x(from) > width) continue;
      const [left, top] = [Math.max(x(from), 0), row * ROW_PX + 1];
      const length = Math.max(x(to) - left, 1);
      pen.globalAlpha = selected === null || selected === bot ? 1 : 0.4;
      if (kind === "state") {
        pen.fillStyle = stateTint(what);
        pen.fillRect(left, top, length, ROW_PX - 2);
        pen.fillStyle = "#ffffffd8";
        if (length > 14 + 6.5 * what.length) pen.fillText(spaced(what), left + 5, top + 12);
      } else if (kind === "withheld") {
        pen.fillStyle = WITHHELD;
        pen.fillRect(left, top + ROW_PX - 5, length, 3);
      } else if (kind === "hit") {
        pen.fillStyle = "#ffffff";
        pen.fill(new Path2D(`M${left - 3} ${top}h6l-3 5z`));
      } else {
        pen.stroke(new Path2D(`M${left + 3} ${top + 5}l8 8m0 -8l-8 8`));
      }
    }
  }
}

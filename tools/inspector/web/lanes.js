// Painting the timeline: its ruler with the game's marks, the bots' lanes, and the key to them.

import { byId, canvasById, make, patch, spaced } from "./dom.js";
import { ABSENT, FOUND, LAYERS, STUCK, WITHHELD, stateTint } from "./palette.js";

/** As in style.css. */
export const [ROW_PX, RULER_PX] = [15, 30];
const MAX_CANVAS_PX = 32_000;
const TICK_STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200];
const MARKS = [["▬", "held fire", WITHHELD], ["▬", "stuck", STUCK], ["▾", "hit", "#ffffff"], ["✕", "death", LAYERS.hits.tint]];
/** From the back to the front. */
const PAINTED = ["absent", "state", "withheld", "stuck", "hit", "death"];

/** The stretch of time on show, and its width in pixels. @typedef {{ start: number, length: number, width: number }} View */

/** @param {View} view */
const scaleOf = ({ start, length, width }) => (/** @type {number} */ time) => ((time - start) / length) * width;

/** Clears a canvas and sizes it for the screen. @param {string} id @param {number} height */
function blank(id, height) {
  const canvas = canvasById(id);
  const scale = Math.min(devicePixelRatio, MAX_CANVAS_PX / height);
  canvas.style.height = `${height}px`;
  Object.assign(canvas, { width: canvas.clientWidth * scale, height: height * scale });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(scale, scale);
  pen.font = "10px system-ui, sans-serif";
  return pen;
}

/** @param {Span[]} spans */
export function showKey(spans) {
  const states = [...new Set(spans.filter(({ kind }) => kind === "state").map(({ what }) => what))].sort().slice(0, 24);
  patch(byId("key"), [...states.map((state) => ["■", spaced(state), stateTint(state)]), ...MARKS].map(([sign, text, tint]) => {
    const entry = make("span", text, "", tint);
    entry.prepend(make("b", sign));
    return entry;
  }));
}

/** @param {View} view @param {Span[]} spans @param {Span[] | null} found */
export function drawRuler(view, spans, found) {
  const [pen, x, { start, length, width }] = [blank("ruler", RULER_PX), scaleOf(view), view];
  const step = TICK_STEPS_S.find((seconds) => x(start + seconds) >= 70) ?? length / 4;
  pen.fillStyle = "#93a1b5";
  for (let i = 0; i <= length / step; i++) {
    const time = (Math.ceil(start / step) + i) * step;
    pen.fillRect(Math.round(x(time)), 17, 1, 12);
    pen.fillText(`${Number(time.toFixed(1))} s`, x(time) + 4, 25);
  }
  const marks = spans.filter(({ kind }) => kind === "mark");
  pen.fillStyle = "#e3e9f2";
  marks.forEach(({ from, what }, index) => {
    const [left, right] = [x(from), Math.min(x(marks[index + 1]?.from ?? Infinity), width)];
    pen.fill(new Path2D(`M${left} 4l4 4l-4 4l-4 -4z`));
    if (pen.measureText(what).width < right - left - 12) pen.fillText(what, left + 7, 12);
  });
  // These show what has been found in lanes that are scrolled out of view too.
  pen.fillStyle = FOUND;
  found?.forEach(({ from, to }) => pen.fillRect(x(from) - 1, RULER_PX - 4, Math.max(x(to) - x(from), 2), 3));
}

/** @param {View} view @param {Lane[]} lanes @param {Span[]} spans @param {string | null} selected @param {Span[] | null} found */
export function drawLanes(view, lanes, spans, selected, found) {
  const [pen, x] = [blank("lanes", Math.max(lanes.length, 1) * ROW_PX), scaleOf(view)];
  const rows = new Map(lanes.map(({ id }, row) => [id, row]));
  pen.fillStyle = "#0d1118";
  lanes.forEach((_, row) => pen.fillRect(0, row * ROW_PX + 1, view.width, ROW_PX - 1));
  /** @param {Span} span @param {Span["kind"] | "found"} look */
  const draw = ({ bot, from, to, what }, look) => {
    const row = rows.get(bot);
    if (row === undefined || x(to) < 0 || x(from) > view.width) return;
    const left = Math.max(x(from), 0);
    paint(pen, look, what, left, row * ROW_PX + 1, Math.max(x(to) - left, 1));
  };
  for (const look of PAINTED) {
    for (const span of spans.filter(({ kind }) => kind === look)) {
      pen.globalAlpha = found ? 0.3 : selected === null || selected === span.bot ? 1 : 0.45;
      draw(span, span.kind);
    }
  }
  pen.globalAlpha = 1;
  found?.forEach((span) => draw(span, "found"));
}

/** @param {CanvasRenderingContext2D} pen @param {string} look @param {string} what @param {number} left @param {number} top @param {number} length */
function paint(pen, look, what, left, top, length) {
  const height = ROW_PX - 1;
  if (look === "state" || look === "absent") {
    pen.fillStyle = look === "state" ? stateTint(what) : what === "asleep" ? "#232c3d" : "#0d1118";
    pen.fillRect(left, top, length, height);
    pen.fillStyle = look === "state" ? "#ffffffd8" : ABSENT;
    const indent = look === "state" ? 4 : 13;
    if (length > indent + 6 * what.length + 4) pen.fillText(spaced(what), left + indent, top + 10);
  } else if (look === "withheld" || look === "stuck") {
    pen.fillStyle = look === "stuck" ? STUCK : WITHHELD;
    pen.fillRect(left, look === "stuck" ? top : top + height - 2, length, look === "stuck" ? 3 : 2);
  } else if (look === "hit") {
    pen.fillStyle = "#ffffffb0";
    pen.fill(new Path2D(`M${left - 2} ${top}h4l-2 3z`));
  } else if (look === "death") {
    Object.assign(pen, { strokeStyle: LAYERS.hits.tint, lineWidth: 1.5 });
    pen.stroke(new Path2D(`M${left + 2} ${top + 3.5}l7 7m0 -7l-7 7`));
  } else {
    pen.fillStyle = FOUND;
    pen.fillRect(left - 1, top, Math.max(length, 3), height);
  }
}

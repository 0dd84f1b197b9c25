// Names beside the bodies in the level, and finding the bot under the pointer.
//
// A name touches its body or is left out, so a crowd has fewer names and never a wrong one.

import { byId, make, patch } from "./dom.js";
import { LAYERS } from "./palette.js";
import * as THREE from "./vendor/three.js";

const REACH_PX = 14;
/** As in style.css. */
const [HEIGHT_PX, PADDING_PX, FONT] = [14, 6, "10px system-ui, sans-serif"];
const MAX_WIDTH_PX = 200;
/** From a body's middle to its side, at the least. */
const CLEARANCE_PX = 4;
/** Where a name may go, as its direction from the body. Above is best. */
const SIDES = [[0, -1], [1, 0], [-1, 0], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];

/** @typedef {{ left: number, top: number, width: number, height: number }} Box */
/** @typedef {Tag & { x: number, y: number, body: Box, box?: Box }} Placed */

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;

export class Labels {
  /** The pointer is over another bot than when they were placed. */
  isStale = false;
  /** @type {Placed[]} */ #placed = [];
  /** @type {string | undefined} */ #hovered;
  /** The side that each bot's name had, so that it does not hop about. @type {Map<string | undefined, number[]>} */
  #sides = new Map();
  #ruler = /** @type {CanvasRenderingContext2D} */ (make("canvas").getContext("2d"));

  /** @param {Tag[]} tags @param {THREE.PerspectiveCamera} camera */
  place(tags, camera) {
    const layer = byId("labels");
    const { clientWidth: width, clientHeight: height } = layer;
    /** @param {Point} at @param {number} rise */
    const project = (at, rise) => {
      const { x, y, z } = new THREE.Vector3(at[0], at[1] + rise, at[2]).project(camera);
      return { x: ((x + 1) / 2) * width, y: ((1 - y) / 2) * height, isInView: [x, y, z].every((part) => Math.abs(part) <= 1) };
    };
    this.#placed = tags.flatMap((tag) => {
      const [feet, head] = [project(tag.at, 0), project(tag.at, tag.height ?? 0)];
      const [x, y, tall] = [(feet.x + head.x) / 2, (feet.y + head.y) / 2, Math.abs(feet.y - head.y)];
      const [across, up] = [Math.max(CLEARANCE_PX, tall / 4), Math.max(CLEARANCE_PX, tall / 2 + 2)];
      const body = { left: x - across, top: y - up, width: 2 * across, height: 2 * up };
      return feet.isInView || head.isInView ? [{ ...tag, x, y, body }] : [];
    });
    this.#arrange(width, height);
    patch(layer, this.#placed.flatMap(({ text, tint, box, isName }) => {
      if (!box) return [];
      const label = make(isName ? "span" : "b", text, "name", tint);
      Object.assign(label.style, { left: `${box.left}px`, top: `${box.top}px`, width: `${box.width}px` });
      return [label];
    }));
    this.isStale = false;
  }

  /** @param {number} stageWidth @param {number} stageHeight */
  #arrange(stageWidth, stageHeight) {
    const bodies = this.#placed.filter(({ isName }) => isName).map(({ body }) => body);
    const rank = (/** @type {Placed} */ tag) => tag.rank ?? (tag.isName ? 1 : 0);
    const wanted = this.#placed.filter(({ isName }) => LAYERS.names.on || !isName).sort((a, b) => rank(b) - rank(a));
    /** @type {Box[]} */
    const taken = [];
    const before = this.#sides;
    this.#sides = new Map();
    /** @param {Placed} tag */
    const options = ({ text, x, y, body, id, isName }) => {
      this.#ruler.font = `${isName ? 600 : 400} ${FONT}`;
      const width = Math.min(Math.ceil(this.#ruler.measureText(text).width) + PADDING_PX, MAX_WIDTH_PX);
      return [(id && before.get(id)) || SIDES[0], ...SIDES].map((side) => {
        const left = Math.round(x - width / 2 + (side[0] * (body.width + width + 2)) / 2);
        const top = Math.round(y - HEIGHT_PX / 2 + (side[1] * (body.height + HEIGHT_PX + 2)) / 2);
        return { side, left, top, width, height: HEIGHT_PX };
      }).filter(({ left, top }) => left >= 0 && top >= 0 && left + width <= stageWidth && top + HEIGHT_PX <= stageHeight);
    };
    for (const tag of wanted) {
      const free = options(tag).filter((box) => !taken.some((other) => overlap(box, other)));
      const box = free.find((it) => !bodies.some((body) => overlap(it, body))) ?? (rank(tag) > 1 ? free[0] : undefined);
      if (!box) continue;
      tag.box = box;
      taken.push(box);
      this.#sides.set(tag.id, box.side);
    }
    // One that had no room is named while the pointer is on it, over whatever is there.
    const hovered = this.#placed.find(({ id, box }) => id && id === this.#hovered && !box);
    if (hovered) {
      const box = options(hovered)[0];
      this.#placed.forEach((tag) => box && tag.box && overlap(box, tag.box) && delete tag.box);
      hovered.box = box;
    }
  }

  /** The id of the bot whose name is at this point, or else of the nearest, if one is near. @param {number} x @param {number} y */
  botAt(x, y) {
    const named = this.#placed.find(({ box, isName }) => isName && box && overlap(box, { left: x, top: y, width: 0, height: 0 }));
    if (named) return named.id;
    const bodies = this.#placed.filter(({ isName }) => isName).map((tag) => ({ ...tag, distance: Math.hypot(tag.x - x, tag.y - y) }));
    return bodies.filter(({ distance, body }) => distance < Math.max(REACH_PX, body.height / 2)).sort((a, b) => a.distance - b.distance)[0]?.id;
  }

  /** Says whether a bot is under the pointer. @param {number} x @param {number} y */
  hover(x, y) {
    const bot = this.botAt(x, y);
    this.isStale ||= bot !== this.#hovered;
    this.#hovered = bot;
    return Boolean(bot);
  }
}

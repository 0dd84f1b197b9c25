// Names that float over the level, and finding the bot under a click.

import { byId, make } from "./dom.js";
import { LAYERS } from "./palette.js";
import * as THREE from "./vendor/three.js";

const REACH_PX = 32;
/** About the size of a name. */
const [WIDTH_PX, HEIGHT_PX] = [54, 17];
const MAX_STACKED = 4;

export class Labels {
  /** @type {(Tag & { x: number, y: number })[]} */ #placed = [];

  /** @param {Tag[]} tags @param {THREE.PerspectiveCamera} camera */
  place(tags, camera) {
    const layer = byId("labels");
    const { clientWidth: width, clientHeight: height } = layer;
    this.#placed = tags.flatMap((tag) => {
      const { x, y, z } = new THREE.Vector3(...tag.at).project(camera);
      const isInView = [x, y, z].every((part) => Math.abs(part) <= 1);
      return isInView ? [{ ...tag, x: ((x + 1) / 2) * width, y: ((1 - y) / 2) * height }] : [];
    });
    /** @type {{ x: number, y: number }[]} */
    const taken = [];
    layer.replaceChildren(...(LAYERS.names.on ? this.#placed : []).map(({ text, tint, x, y }) => {
      const isTaken = () => taken.some((other) => Math.abs(other.x - x) < WIDTH_PX && Math.abs(other.y - y) < HEIGHT_PX);
      for (let tries = 0; tries < MAX_STACKED && isTaken(); tries++) y -= HEIGHT_PX;
      taken.push({ x, y });
      const label = make("span", text, "name", tint);
      Object.assign(label.style, { left: `${Math.round(x)}px`, top: `${Math.round(y)}px` });
      return label;
    }));
  }

  /** The id of the nearest bot, if one is near. @param {number} x @param {number} y */
  botAt(x, y) {
    const distances = this.#placed.map((tag) => ({ id: tag.id, distance: Math.hypot(tag.x - x, tag.y - y) }));
    return distances.filter(({ id, distance }) => id && distance < REACH_PX).sort((a, b) => a.distance - b.distance)[0]?.id;
  }
}

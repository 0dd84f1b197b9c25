// The level as it stands at one tick: its pieces, movers, doors, smoke and water.

import { inputById } from "./dom.js";
import { Level } from "./level.js";
import { placeOf } from "./match.js";
import { HAZARD, LAYERS } from "./palette.js";
import * as THREE from "./vendor/three.js";

/** @typedef {import("./pens.js").Pens} Pens */

/** How far above the highest floor the level is cut away at first. */
const HEADROOM_M = 2.2;
/** Pieces that are not in the tick on show are dropped once there are this many in all. */
const MOST_PIECES = 1500;
const [SMOKE, WATER] = ["#c3cad6", "#3d8fe0"];

export class Scenery {
  group = new THREE.Group();
  #player;
  #stage;
  /** @type {Level | undefined} */ #level;
  /** The match and the revision that those are of. */
  #loaded = { key: "", revision: 0 };
  /** By digest. `null` while one is on its way. @type {Map<string, Level | null>} */
  #pieces = new Map();
  #isFramed = false;

  /** @param {import("./player.js").Player} player @param {import("./stage.js").Stage | undefined} stage */
  constructor(player, stage) {
    this.#player = player;
    this.#stage = stage;
  }

  /** Another match's level must not show, even for a moment. */
  #forgetOtherMatch() {
    const key = this.#player.match?.label.key ?? "";
    if (key === this.#loaded.key) return;
    [this.#level, ...this.#pieces.values()].forEach((part) => part?.dispose());
    [this.#level, this.#pieces, this.#loaded] = [undefined, new Map(), { key, revision: 0 }];
  }

  async load() {
    this.#forgetOtherMatch();
    const { match } = this.#player;
    const revision = match?.label.level_revision;
    if (!match || !revision || revision === this.#loaded.revision) return;
    const level = new Level(...(await match.level()));
    this.#level?.dispose();
    [this.#level, this.#loaded.revision, this.#isFramed] = [level, revision, false];
    this.group.add(level.group);
    if (!level.isEmpty) this.#frame(level.walkable, level.bounds);
    this.#player.set({});
  }

  /** @param {THREE.Box3} walkable @param {THREE.Box3} whole */
  #frame(walkable, whole) {
    this.#isFramed = true;
    this.#stage?.fit(walkable);
    const [min, max] = [Math.floor(whole.min.y), Math.ceil(whole.max.y + HEADROOM_M)];
    Object.assign(inputById("cut"), { min, max, value: walkable.max.y + HEADROOM_M });
    this.#player.set({});
  }

  /** @param {string} digest @param {Frame} frame */
  async #loadPiece(digest, frame) {
    const pieces = this.#pieces.set(digest, null);
    const parts = await this.#player.match?.level({ piece: digest, ...placeOf(frame) }).catch(() => undefined);
    if (!parts || pieces !== this.#pieces) return void pieces.delete(digest);
    const piece = new Level(...parts, LAYERS.moving.tint);
    pieces.set(digest, piece);
    this.group.add(piece.group);
    this.#player.set({});
  }

  /** @param {Pens} pens @param {number} cutHeight */
  draw(pens, cutHeight) {
    this.#forgetOtherMatch();
    const [{ frame }, level] = [this.#player, this.#level];
    level?.show(cutHeight, frame?.movers ?? []);
    const present = new Map(frame?.pieces.map(({ digest, leaving }) => [digest, leaving]));
    for (const [digest, piece] of this.#pieces) {
      piece?.show(cutHeight, frame?.movers ?? []);
      if (piece) piece.group.visible = LAYERS.moving.on && present.has(digest);
      if (!piece || present.has(digest) || this.#pieces.size <= MOST_PIECES) continue;
      piece.dispose();
      this.#pieces.delete(digest);
    }
    if (!frame || !level) return;

    const pieces = [...present].flatMap(([digest, isLeaving]) => {
      const piece = this.#pieces.get(digest);
      if (piece === undefined) void this.#loadPiece(digest, frame);
      if (piece && isLeaving && LAYERS.moving.on) pens.frame({ tint: HAZARD, dashed: true }, piece.extent);
      return piece ?? [];
    });
    // A streamed level is only its pieces.
    if (!this.#isFramed && pieces.length && pieces.length === present.size) {
      const all = pieces.reduce((bounds, piece) => bounds.union(piece.bounds), new THREE.Box3());
      this.#frame(all, all);
    }
    drawFittings(pens, frame, [level, ...pieces].map(({ plan }) => plan));
  }
}

/** Every bot knows these. @param {Pens} pens @param {Frame} frame @param {Plan[]} plans */
function drawFittings(pens, frame, plans) {
  /** @param {Bounds} bounds @param {string} tint @param {number} opacity */
  const box = ({ min, max }, tint, opacity) => pens.solid(
    "box",
    [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2],
    [max[0] - min[0], max[1] - min[1], max[2] - min[2]],
    tint,
    opacity,
  );
  for (const { hazards, water } of LAYERS.level.on ? plans : []) {
    hazards.forEach((bounds) => box(bounds, HAZARD, 0.2));
    water.forEach((bounds) => box(bounds, WATER, 0.25));
  }
  if (!LAYERS.doors.on) return;
  plans.flatMap(({ doors }) => doors).forEach(({ id, bounds }) => box(bounds, LAYERS.doors.tint, frame.open_doors.includes(id) ? 0.12 : 0.85));
  frame.blocked.forEach((bounds) => box(bounds, LAYERS.blocked.tint, 0.3));
  frame.fog.forEach((bounds) => box(bounds, SMOKE, 0.15));
  frame.smoke.forEach(([centre, radius]) => pens.solid("ball", centre, [2 * radius, 2 * radius, 2 * radius], SMOKE, 0.35));
}

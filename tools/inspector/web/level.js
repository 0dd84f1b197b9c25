// The triangles of the level or of one piece, with its navmesh, links and movers.

import { HAZARD, LAYERS } from "./palette.js";
import * as THREE from "./vendor/three.js";

/** @typedef {"level" | "navmesh" | "links" | "moving"} Layer */

/** Finding the edges of more triangles than this would stall the page. */
const MAX_OUTLINED = 100_000;
const LIFT_M = 0.05;
const ARC_PIECES = 8;

/** @param {ArrayLike<number>} numbers */
function geometryOf(numbers) {
  const positions = new THREE.BufferAttribute(Float32Array.from(numbers), 3);
  return new THREE.BufferGeometry().setAttribute("position", positions);
}

/** Pairs of points along a hop. @param {[Point, Point]} link */
function arc([from, to]) {
  const rise = Math.min(0.2 * Math.hypot(to[0] - from[0], to[2] - from[2]), 3);
  /** @param {number} t */
  const at = (t) => from.map((start, axis) => start + (to[axis] - start) * t + (axis === 1 ? 4 * rise * t * (1 - t) : 0));
  return Array.from({ length: ARC_PIECES }, (_, i) => [...at(i / ARC_PIECES), ...at((i + 1) / ARC_PIECES)]).flat();
}

export class Level {
  group = new THREE.Group();
  #layers = { level: new THREE.Group(), navmesh: new THREE.Group(), links: new THREE.Group(), moving: new THREE.Group() };
  /** @type {Map<number, THREE.Group>} */ #movers = new Map();
  #cut = new THREE.Plane(new THREE.Vector3(0, -1, 0), 0);
  /** @type {{ dispose(): void }[]} */ #owned = [];

  /** @param {Plan} plan @param {Float32Array} triangles @param {string} [tint] for a piece */
  constructor(plan, triangles, tint) {
    this.plan = plan;
    this.isEmpty = !triangles.length && !plan.polygons.length;
    this.group.add(...Object.values(this.#layers));
    this.bounds = new THREE.Box3().setFromArray(triangles.length ? triangles : [0, 0, 0]);
    /** Where the action is, which a skybox is not. */
    this.walkable = plan.polygons.length ? new THREE.Box3().setFromArray(plan.polygons.flat(2)) : this.bounds;
    this.#addSurfaces(triangles, tint);
    plan.movers.forEach(([id, corners]) => this.#addMover(id, corners));
    this.#addNavmesh();
    this.#addLines("links", geometryOf(plan.links.flatMap(arc)), LAYERS.links.tint, 0.7);
  }

  /** @returns {Bounds} */
  get extent() {
    return { min: this.bounds.min.toArray(), max: this.bounds.max.toArray() };
  }

  /** @param {number} id @param {Point[][]} corners */
  #addMover(id, corners) {
    const geometry = geometryOf(corners.flat(2));
    const material = new THREE.MeshLambertMaterial({ color: LAYERS.moving.tint, flatShading: true, side: THREE.DoubleSide });
    const mover = new THREE.Group().add(
      this.#add("moving", new THREE.Mesh(geometry, material)),
      this.#addLines("moving", new THREE.EdgesGeometry(geometry, 25), "#fff3b8", 0.8),
    );
    this.#layers.moving.add(mover);
    this.#movers.set(id, mover);
  }

  /** @param {Float32Array} triangles @param {string} [tint] */
  #addSurfaces(triangles, tint) {
    const layer = tint ? "moving" : "level";
    const looks = [tint ? { color: new THREE.Color(tint).multiplyScalar(0.45) } : { vertexColors: true }, { color: "#8fc7e8", transparent: true, opacity: 0.2, depthWrite: false }, { color: HAZARD }];
    let start = 0;
    this.plan.triangles.forEach((count, index) => {
      const geometry = geometryOf(triangles.subarray(start, (start += count * 9)));
      // Only front faces are drawn, so a room is open from whichever side the camera is on.
      const offset = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
      const material = new THREE.MeshLambertMaterial({ ...looks[index], ...offset, flatShading: true });
      if (index === 0 && !tint) this.#shadeByHeight(geometry);
      this.#add(layer, new THREE.Mesh(geometry, material));
      if (count <= MAX_OUTLINED) this.#addLines(layer, new THREE.EdgesGeometry(geometry, 25), tint ?? "#9fb0cc", 0.4);
    });
  }

  /** Higher is lighter, so that storeys can be told apart from above. @param {THREE.BufferGeometry} geometry */
  #shadeByHeight(geometry) {
    const [low, high, colour] = [new THREE.Color("#333e53"), new THREE.Color("#66779a"), new THREE.Color()];
    const { min, max } = this.walkable;
    const positions = geometry.getAttribute("position");
    const colours = new Float32Array(positions.count * 3);
    for (let i = 0; i < positions.count; i++) {
      const share = (positions.getY(i) - min.y) / Math.max(max.y - min.y, 4);
      colour.lerpColors(low, high, Math.min(Math.max(share, 0), 1)).toArray(colours, i * 3);
    }
    geometry.setAttribute("color", new THREE.BufferAttribute(colours, 3));
  }

  #addNavmesh() {
    const polygons = this.plan.polygons.map((corners) => corners.map(([x, y, z]) => [x, y + LIFT_M, z]));
    const fans = polygons.flatMap((c) => c.slice(2).flatMap((corner, i) => [...c[0], ...c[i + 1], ...corner]));
    const edges = polygons.flatMap((c) => c.flatMap((corner, i) => [...corner, ...c[(i + 1) % c.length]]));
    const look = { color: LAYERS.navmesh.tint, transparent: true, opacity: 0.04, depthWrite: false, side: THREE.DoubleSide };
    this.#add("navmesh", new THREE.Mesh(geometryOf(fans), new THREE.MeshBasicMaterial(look)));
    this.#addLines("navmesh", geometryOf(edges), LAYERS.navmesh.tint, 0.14);
  }

  /** @param {Layer} layer @param {THREE.BufferGeometry} geometry @param {string} color @param {number} opacity */
  #addLines(layer, geometry, color, opacity) {
    const material = new THREE.LineBasicMaterial({ color, opacity, transparent: true, depthWrite: false });
    return this.#add(layer, new THREE.LineSegments(geometry, material));
  }

  /**
   * @param {Layer} layer
   * @param {import("three").Object3D & { geometry: THREE.BufferGeometry, material: import("three").Material }} object
   */
  #add(layer, object) {
    object.material.clippingPlanes = [this.#cut];
    this.#owned.push(object.geometry, object.material);
    this.#layers[layer].add(object);
    return object;
  }

  /** @param {number} cutHeight @param {Frame["movers"]} poses */
  show(cutHeight, poses) {
    this.#cut.constant = cutHeight;
    for (const name of /** @type {const} */ (["level", "navmesh", "links", "moving"])) this.#layers[name].visible = LAYERS[name].on;
    const placed = new Map(poses);
    for (const [id, mover] of this.#movers) {
      const pose = placed.get(id);
      mover.visible = Boolean(pose);
      if (!pose) continue;
      mover.position.set(...pose.position);
      mover.quaternion.set(...pose.rotation);
    }
  }

  dispose() {
    this.group.removeFromParent();
    this.#owned.forEach((thing) => thing.dispose());
  }
}

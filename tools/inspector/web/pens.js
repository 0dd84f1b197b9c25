// Drawing a tick's lines and solids afresh each time, from objects that are used again.

import * as THREE from "./vendor/three.js";

/** Each is 1 m across and 1 m tall, about its centre. */
const SHAPES = {
  body: new THREE.CapsuleGeometry(0.5, 1.2, 6, 14).scale(1, 1 / 2.2, 1),
  ball: new THREE.SphereGeometry(0.5, 20, 12),
  gem: new THREE.OctahedronGeometry(0.5),
  box: new THREE.BoxGeometry(),
  disc: new THREE.SphereGeometry(0.5, 32, 2, 0, 2 * Math.PI, 0, Math.PI / 2),
};
const RING_PIECES = 32;

/** @typedef {{ tint: string, width?: number, opacity?: number, dashed?: boolean }} Stroke */

/** @param {Point} from @param {Point} direction @param {number} distance @returns {Point} */
export const along = (from, direction, distance) =>
  [from[0] + direction[0] * distance, from[1] + direction[1] * distance, from[2] + direction[2] * distance];
/** @param {Point} point @param {number} height */
export const above = (point, height) => along(point, [0, 1, 0], height);

export class Pens {
  group = new THREE.Group();
  /** @type {Map<string, { lines: THREE.LineSegments2, points: number[] }>} */ #strokes = new Map();
  /** @type {THREE.Mesh<THREE.BufferGeometry, THREE.MeshLambertMaterial>[]} */ #solids = [];
  /** @type {Map<number, THREE.BufferGeometry>} */ #fans = new Map();
  #used = 0;

  /** Lines show through walls. @param {Stroke} stroke @param {Point[]} points */
  line(stroke, points) {
    const key = JSON.stringify(stroke);
    let pen = this.#strokes.get(key);
    if (!pen) {
      const { tint: color, width: linewidth = 1.5, opacity = 1, dashed = false } = stroke;
      const look = { color, linewidth, opacity, dashed, dashSize: 0.35, gapSize: 0.3, transparent: true, depthTest: false };
      pen = { lines: new THREE.LineSegments2(undefined, new THREE.LineMaterial(look)), points: [] };
      pen.lines.renderOrder = 2;
      this.#strokes.set(key, pen);
      this.group.add(pen.lines);
    }
    for (let i = 1; i < points.length; i++) pen.points.push(...points[i - 1], ...points[i]);
  }

  /** @param {Stroke} stroke @param {Point} centre @param {number} radius */
  ring(stroke, centre, radius) {
    const angles = Array.from({ length: RING_PIECES + 1 }, (_, i) => (2 * Math.PI * i) / RING_PIECES);
    this.line(stroke, angles.map((angle) => along(centre, [Math.cos(angle), 0, Math.sin(angle)], radius)));
  }

  /** @param {Stroke} stroke @param {Point} centre @param {number} reach */
  cross(stroke, centre, reach) {
    for (const z of [1, -1]) this.line(stroke, [along(centre, [1, 0, z], -reach), along(centre, [1, 0, z], reach)]);
  }

  /** A box's edges. @param {Stroke} stroke @param {Bounds} bounds */
  frame(stroke, { min, max }) {
    const corners = [[min[0], min[2]], [max[0], min[2]], [max[0], max[2]], [min[0], max[2]], [min[0], min[2]]];
    for (const y of [min[1], max[1]]) this.line(stroke, corners.map(([x, z]) => [x, y, z]));
    corners.slice(1).forEach(([x, z]) => this.line(stroke, [[x, min[1], z], [x, max[1], z]]));
  }

  /** A level patch of colour. @param {Point} centre @param {number} radius @param {string} tint @param {number} opacity */
  disc(centre, radius, tint, opacity) {
    const { material } = this.solid("disc", centre, [2 * radius, 0.01, 2 * radius], tint, opacity);
    material.color.set("#000000");
    material.emissive.set(tint);
  }

  /** @param {keyof typeof SHAPES | THREE.BufferGeometry} shape @param {Point} centre @param {Point} size @param {string} tint */
  solid(shape, centre, size, tint, opacity = 1) {
    if (this.#used === this.#solids.length) {
      const mesh = new THREE.Mesh(SHAPES.box, new THREE.MeshLambertMaterial({ transparent: true, depthWrite: false }));
      this.#solids.push(mesh);
      this.group.add(mesh);
    }
    const mesh = this.#solids[this.#used++];
    mesh.geometry = typeof shape === "string" ? SHAPES[shape] : shape;
    mesh.position.set(...centre);
    mesh.scale.set(...size);
    mesh.rotation.y = 0;
    // Doors and smoke belong to the level. All else shows through it.
    const isScenery = shape === "box" || (shape === "ball" && opacity < 1);
    mesh.renderOrder = isScenery ? 0 : 1 + 2 * Number(shape === "body");
    mesh.material.color.set(tint).multiplyScalar(0.6);
    mesh.material.emissive.set(tint).multiplyScalar(0.45);
    Object.assign(mesh.material, { opacity, depthTest: isScenery });
    return mesh;
  }

  /** A level slice of a cone. @param {Point} tip @param {Point} direction @param {number} degrees @param {number} radius @param {string} tint @param {number} strength */
  fan(tip, direction, degrees, radius, tint, strength) {
    const [yaw, width] = [Math.atan2(direction[0], direction[2]), Math.round(degrees)];
    /** @param {number} middle @returns {Point[]} */
    const rim = (middle) => Array.from({ length: RING_PIECES + 1 }, (_, i) => {
      const angle = middle + ((i / RING_PIECES - 0.5) * width * Math.PI) / 180;
      return [Math.sin(angle), 0, Math.cos(angle)];
    });
    let geometry = this.#fans.get(width);
    if (!geometry) {
      const corners = rim(0).slice(1).flatMap((corner, i) => [0, 0, 0, ...rim(0)[i], ...corner]);
      geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(new Float32Array(corners), 3));
      geometry.computeVertexNormals();
      this.#fans.set(width, geometry);
    }
    this.solid(geometry, tip, [radius, 1, radius], tint, 0.14).rotation.y = yaw;
    this.line({ tint, width: 1, opacity: 0.4 * strength }, [tip, ...rim(yaw).map((way) => along(tip, way, radius)), tip]);
  }

  /** Shows what was drawn since the last call, and nothing else. */
  finish() {
    this.#solids.forEach((mesh, index) => (mesh.visible = index < this.#used));
    this.#used = 0;
    for (const { lines, points } of this.#strokes.values()) {
      lines.visible = points.length > 0;
      if (!lines.visible) continue;
      lines.geometry.dispose();
      lines.geometry = new THREE.LineSegmentsGeometry().setPositions(points.splice(0));
      lines.computeLineDistances();
    }
  }
}

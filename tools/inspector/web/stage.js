// The renderer, the lights and the camera.

import * as THREE from "./vendor/three.js";

/** The view is centred in what the legend leaves of it. */
const LEGEND_PX = 180;

export class Stage {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(38, 1, 0.2, 5000);
  /** The view has changed since it was drawn. */
  isStale = true;
  #renderer;
  #orbit;
  #bounds = new THREE.Box3();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.#renderer.localClippingEnabled = true;
    this.#orbit = new THREE.OrbitControls(this.camera, canvas);
    Object.assign(this.#orbit, { zoomToCursor: true, screenSpacePanning: false, maxPolarAngle: 1.55 });
    this.#orbit.addEventListener("change", () => (this.isStale = true));

    const sun = new THREE.DirectionalLight("#ffffff", 1.5);
    sun.position.set(-0.5, 1, 0.3);
    this.scene.add(sun, new THREE.HemisphereLight("#dfe8ff", "#303848", 1.4));

    new ResizeObserver(() => {
      this.#renderer.setPixelRatio(devicePixelRatio);
      this.#renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
      const [width, height] = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
      this.camera.setViewOffset(width, height, -LEGEND_PX / 2, 0, width, height);
      this.isStale = true;
    }).observe(canvas);
  }

  /** Shows the whole of `bounds` from above: by default, the last that it showed. */
  fit(bounds = this.#bounds) {
    this.#bounds = bounds;
    const size = bounds.getSize(new THREE.Vector3());
    const distance = Math.max(size.length(), 12) * 1.12;
    const way = size.x >= size.z ? new THREE.Vector3(0, 1, 0.62) : new THREE.Vector3(0.62, 1, 0);
    bounds.getCenter(this.#orbit.target).addScaledVector(way.clone().setY(0), distance * 0.06);
    this.camera.position.copy(this.#orbit.target).addScaledVector(way.normalize(), distance);
    Object.assign(this.camera, { near: distance / 300, far: distance * 20 }).updateProjectionMatrix();
    this.#orbit.update();
  }

  /** @param {Point} point */
  centreOn(point) {
    const shift = new THREE.Vector3(...point).sub(this.#orbit.target);
    this.camera.position.add(shift);
    this.#orbit.target.add(shift);
    this.#orbit.update();
  }

  /** One step over the ground. @param {number} right @param {number} ahead */
  pan(right, ahead) {
    const [step, yaw] = [0.05 * this.#orbit.getDistance(), this.#orbit.getAzimuthalAngle()];
    const shift = new THREE.Vector3(right, 0, -ahead).applyAxisAngle(this.camera.up, yaw);
    this.centreOn(shift.multiplyScalar(step).add(this.#orbit.target).toArray());
  }

  /** @param {number} turn in radians @param {number} tilt from overhead, in radians @param {number} zoom times the distance */
  orbit(turn, tilt, zoom) {
    const orbit = this.#orbit;
    const polar = Math.min(Math.max(orbit.getPolarAngle() + tilt, 0.01), orbit.maxPolarAngle);
    const distance = Math.min(Math.max(orbit.getDistance() * zoom, 2), this.camera.far / 2);
    this.camera.position.setFromSphericalCoords(distance, polar, orbit.getAzimuthalAngle() + turn).add(orbit.target);
    orbit.update();
  }

  draw() {
    this.#renderer.render(this.scene, this.camera);
    this.isStale = false;
  }
}

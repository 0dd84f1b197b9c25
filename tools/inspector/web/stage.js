// The renderer, the lights and the camera.

import * as THREE from "./vendor/three.js";

export class Stage {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(38, 1, 0.2, 5000);
  /** The view has changed since it was drawn. */
  isStale = true;
  #renderer;
  #orbit;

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
      this.camera.aspect = canvas.clientWidth / Math.max(canvas.clientHeight, 1);
      this.camera.updateProjectionMatrix();
      this.isStale = true;
    }).observe(canvas);
  }

  /** Shows the whole of `bounds` from above. @param {THREE.Box3} bounds */
  fit(bounds) {
    const size = bounds.getSize(new THREE.Vector3());
    const distance = Math.max(size.length(), 12) * 1.2;
    const way = size.x >= size.z ? new THREE.Vector3(0.1, 1, 0.55) : new THREE.Vector3(0.55, 1, -0.1);
    bounds.getCenter(this.#orbit.target).addScaledVector(way.clone().setY(0), distance * 0.07);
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

  draw() {
    this.#renderer.render(this.scene, this.camera);
    this.isStale = false;
  }
}

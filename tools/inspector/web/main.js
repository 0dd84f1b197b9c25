// The page's two loops: one asks the server what is new, and the other draws.

import { drawEntities, drawOverlay } from "./actors.js";
import { connectControls, showControls, showMatches } from "./controls.js";
import { byId, canvasById, inputById } from "./dom.js";
import { Labels } from "./labels.js";
import { Level } from "./level.js";
import { Match, ask } from "./match.js";
import { showPanel } from "./panel.js";
import { Pens } from "./pens.js";
import { Player } from "./player.js";
import { drawMind, drawSounds } from "./sight.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

const POLL_MS = 200;
/** How far above the highest floor the level is cut away at first. */
const HEADROOM_M = 2.2;

const [player, pens, labels] = [new Player(), new Pens(), new Labels()];
const timeline = new Timeline(player);
const stage = openStage();
/** @type {Level | undefined} */
let level;
/** @type {Tag[]} */
let tags = [];
/** A place in a match that the URL names, until the page has gone there. @type {URLSearchParams | null} */
let link = new URLSearchParams(location.hash.slice(1));
let [levelShown, trouble, drawnAt] = ["", "", 0];

/** The timeline and the reasons still work without WebGL. */
function openStage() {
  try {
    return new Stage(canvasById("scene"));
  } catch {
    return undefined;
  }
}

/** @param {Match} match */
async function loadLevel(match) {
  const key = `${match.label.id} ${match.label.level_revision}`;
  if (key === levelShown) return;
  const next = match.label.level_revision ? new Level(...(await match.level())) : undefined;
  level?.dispose();
  [level, levelShown] = [next, key];
  if (!level) return;
  stage?.scene.add(level.group);
  stage?.fit(level.walkable);
  const [min, max] = [Math.floor(level.bounds.min.y), Math.ceil(level.bounds.max.y + HEADROOM_M)];
  Object.assign(inputById("cut"), { min, max, value: level.walkable.max.y + HEADROOM_M });
  player.set({});
}

async function catchUp() {
  /** @type {Label[]} */
  const all = await (await ask("matches")).json();
  const wanted = link ? Number(link.get("match")) : player.match?.label.id;
  const label = all.find(({ id }) => id === wanted) ?? all.at(-1);
  showMatches(all, label);
  if (!label) return;
  const match = player.match?.label.id === label.id ? player.match : new Match(label);
  if (link || match !== player.match) {
    player.set({ match, frame: null });
    // A time and a bot mean nothing in another match.
    player.restore(link && (!wanted || wanted === label.id) ? link : new URLSearchParams());
    link = null;
  }
  if (await match.catchUp(label)) player.set({});
  await loadLevel(match);
}

async function poll() {
  const before = trouble;
  try {
    await catchUp();
    trouble = stage ? "" : "This browser has no WebGL, so the level is not drawn.";
    const hash = player.toHash();
    if (player.match && !link && !player.isPlaying && hash !== location.hash) history.replaceState(null, "", hash);
  } catch (error) {
    console.warn(error);
    trouble = "Hindbrain does not answer.";
  }
  if (trouble !== before) player.set({});
  setTimeout(poll, trouble ? 5 * POLL_MS : POLL_MS);
}

function drawTick() {
  const { frame, selected, bot } = player;
  tags = frame ? drawEntities(pens, frame, selected, bot) : [];
  if (frame) {
    const minds = frame.bots.filter((other) => selected === null || other === bot);
    minds.forEach((mind) => drawMind(pens, frame, mind, mind === bot));
    drawSounds(pens, frame, selected);
    if (level) drawOverlay(pens, frame, level.plan);
    if (bot && player.isTracking) stage?.centreOn(frame.entities[bot.entity].at);
  }
  pens.finish();
  level?.show(Number(inputById("cut").value));
}

/** @param {number} now */
function draw(now) {
  requestAnimationFrame(draw);
  void player.advance(Math.min(now - drawnAt, 500) / 1000);
  drawnAt = now;
  const hasChanged = player.isStale;
  player.isStale = false;
  if (hasChanged) {
    drawTick();
    showPanel(player);
    showControls(player, trouble);
    timeline.show();
  }
  if (stage && (hasChanged || stage.isStale)) {
    stage.draw();
    labels.place(tags, stage.camera);
  }
}

stage?.scene.add(pens.group);
connectControls(player, timeline, labels);
addEventListener("hashchange", ({ newURL }) => (link = new URLSearchParams(new URL(newURL).hash.slice(1))));
byId("matches").addEventListener("change", () => (link = new URLSearchParams({ match: inputById("matches").value })));
void poll();
requestAnimationFrame(draw);

// The page's two loops: one asks the server what is new, and the other draws.

import { drawEntities } from "./actors.js";
import { connectControls, showControls } from "./controls.js";
import { byId, canvasById, inputById } from "./dom.js";
import { drawFates } from "./fates.js";
import { Finder } from "./find.js";
import { connectHeader, showHeader, showMatches } from "./header.js";
import { Labels } from "./labels.js";
import { Link } from "./link.js";
import { Match, ask } from "./match.js";
import { showPanel } from "./panel.js";
import { Pens } from "./pens.js";
import { drawMarks, drawOrders, drawPlans, drawShapes } from "./plans.js";
import { Player } from "./player.js";
import { connectRoster, showRoster } from "./roster.js";
import { Scenery } from "./scenery.js";
import { drawMind, drawObstruction, drawSounds } from "./sight.js";
import { Stage } from "./stage.js";
import { Summary } from "./summary.js";
import { Timeline } from "./timeline.js";

const POLL_MS = 200;

const [player, pens, labels] = [new Player(), new Pens(), new Labels()];
const [link, finder, summary] = [new Link(player), new Finder(player), new Summary(player)];
const timeline = new Timeline(player, finder);
const stage = openStage();
const scenery = new Scenery(player, stage);
/** @type {Tag[]} */
let tags = [];
let drawnAt = 0;

/** The timeline and the reasons still work without WebGL. */
function openStage() {
  try {
    return new Stage(canvasById("scene"));
  } catch {
    return undefined;
  }
}

async function catchUp() {
  /** @type {Label[]} */
  const all = await (await ask("matches")).json();
  link.choose(all, (label) => {
    showMatches(all, label);
    if (label?.key !== player.match?.label.key) player.set({ match: label ? new Match(label) : null, frame: null });
  });
  const label = all.find(({ key }) => key === player.match?.label.key);
  const hasNews = label && (await player.match?.catchUp(label));
  if (hasNews) player.set({});
  link.settle();
  await scenery.load();
}

async function poll() {
  const isConnected = await catchUp().then(() => true, (error) => (console.warn(error), false));
  if (isConnected !== player.isConnected) player.set({ isConnected, isPlaying: false });
  setTimeout(poll, isConnected ? POLL_MS : 5 * POLL_MS);
}

function drawTick() {
  const { frame, selected, bot, isSummingUp } = player;
  scenery.draw(pens, Number(inputById("cut").value));
  tags = [];
  if (frame && isSummingUp) {
    tags = [...summary.draw(pens), ...drawShapes(pens, frame)];
  } else if (frame) {
    const minds = frame.bots.filter((other) => selected === null || other === bot);
    minds.forEach((mind) => drawMind(pens, frame, mind, mind === bot));
    drawSounds(pens, frame, selected);
    tags = [
      ...drawEntities(pens, frame, selected, bot),
      ...drawFates(pens, player),
      ...drawObstruction(pens, bot),
      ...drawShapes(pens, frame),
      ...drawMarks(pens, frame, player.match?.spans ?? []),
      ...drawOrders(pens, frame, minds, bot),
      ...drawPlans(pens, frame, minds, bot),
    ];
    const place = frame.entities.find(({ id }) => id === selected)?.at ?? player.absentee?.death?.at;
    if (place && player.isTracking) stage?.centreOn(place);
  }
  pens.finish();
}

/** @param {number} now */
function draw(now) {
  requestAnimationFrame(draw);
  void player.advance(Math.min(now - drawnAt, 500) / 1000);
  drawnAt = now;
  link.write(now);
  const hasChanged = player.isStale;
  player.isStale = false;
  if (hasChanged) {
    drawTick();
    showHeader(player, Boolean(stage));
    showRoster(player);
    showPanel(player);
    summary.show();
    showControls(player);
    finder.show();
    timeline.show();
  }
  if (stage && (hasChanged || stage.isStale || labels.isStale)) {
    if (hasChanged || stage.isStale) stage.draw();
    labels.place(tags, stage.camera);
  }
}

stage?.scene.add(pens.group, scenery.group);
connectControls({ player, timeline, finder, labels, stage });
connectHeader(player);
connectRoster(player);
byId("matches").addEventListener("change", () => link.open(new URLSearchParams({ match: inputById("matches").value })));
void poll();
requestAnimationFrame(draw);

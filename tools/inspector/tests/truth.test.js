// What happened, as it happened: deaths, hits, obstructions, moving geometry, links, and saving a moment.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { drawnBy, folder, goTo, run, view, waitForClock, waitForText, withPage } from "./fixture.js";

const [VICTIM, WALKER, GUNNER] = ["1", "3", "4"];
const yard = await view("yard", "scenario", "tests/yard.toml");

test("a hit and a death name the attacker, as beyond what the bot knew, and draw the line", () => withPage(yard.url, async (page) => {
  await goTo(page, 0.5, VICTIM);
  assert.equal((await drawnBy(page, "Hits, deaths")).count, 0);
  await goTo(page, 1.05, VICTIM);
  await waitForText(page, "#mind p", /^Beyond what it knew: hit for 20 by sniper with pistol.*It had not perceived sniper/);
  assert.ok((await drawnBy(page, "Hits, deaths")).count > 50);

  await goTo(page, 4, VICTIM);
  const sentence = await page.textContent("#death p");
  assert.match(sentence, /^Killed by sniper with pistol at 2\.55 s, at \(5\.0, 0\.0, 4\.0\), hit from \(5\.0, 0\.0, -6\.0\).*beyond what the bot knew/);
  assert.ok(run("explain", yard.file, "--bot", "victim").split("\n").includes(sentence));
  await waitForText(page, "#labels b", "sniper killed it from here");
  assert.ok((await drawnBy(page, "Hits, deaths")).count > 200);
}));

test("a blocked shot is marked where it would stop, and its target is not in full view", () => withPage(yard.url, async (page) => {
  await goTo(page, 2, GUNNER);
  assert.match(await page.textContent("#withheld"), /The level is between.*would be stopped [45]\.\d m away, at \(-1[56]\.\d, 1\.\d, 3\.0\)/);
  assert.doesNotMatch(await page.textContent("#mind"), /in full view|Firing/);
  await waitForText(page, "#labels b", "shot stopped here");
}));

test("a bot at a jammed door wants to go, does not, and is stopped by the door", () => withPage(yard.url, async (page) => {
  await goTo(page, 2, WALKER);
  assert.match(await page.textContent("#mind"), /It wants to go at 6\.0 m\/s.*and is not moving\.It is stopped by door 1, which is shut/);
  for (const text of ["door 1, which is shut", "order: go to", "leash"]) await waitForText(page, "#labels b", text);
  assert.ok((await drawnBy(page, "Orders, leashes")).count > 100);
}));

test("a mover is drawn where it is, and a piece while it is there", () => withPage(yard.url, async (page) => {
  const at = async (time) => (await goTo(page, time), drawnBy(page, "Movers, pieces"));
  const [start, end] = [await at(0), await at(4)];
  assert.ok(start.count > 200 && end.x - start.x > 100, JSON.stringify([start, end]));
  const loaded = page.waitForResponse(/triangles.*piece=/);
  await goTo(page, 6);
  await (await loaded).finished();
  assert.ok((await at(6.5)).count > 3 * start.count);
  assert.ok((await at(8)).count < 1.5 * start.count);
}));

test("the URL follows playback, and a link may name a bot", () => withPage(`${yard.url}/#t=1&bot=gunner`, async (page) => {
  await waitForText(page, "#name", "gunner");
  await page.selectOption("#speed", "0.25");
  await page.click("#play");
  await page.click(`#names [data-bot="${WALKER}"]`);
  await page.waitForURL(/t=(1\.[2-9]|[2-8]\.).*bot=3/);
  assert.deepEqual([await page.textContent("#play"), await page.textContent("#notice")], ["Pause", ""]);
}));

test("a link to a match, a moment or a bot that is not there says so", async () => {
  for (const [hash, notice] of [
    ["match=7&t=3", /link is to match 7, which is not here\. This is match 1/],
    ["t=99", /link is to 99 s, but there is only 0\.00 to 9\.00 s/],
    ["t=soon", /"soon", is not a number/],
    ["t=1&bot=nobody", /bot called "nobody", and this match has none/],
  ]) await withPage(`${yard.url}/#${hash}`, (page) => waitForText(page, "#notice", notice));
});

test("the summary has where bots die and stick, and goes there", () => withPage(yard.url, async (page) => {
  await page.click("#sum-up");
  await waitForText(page, "#summary-deaths button", /1×\(5\.0, 0\.0, 4\.0\)victim/);
  await waitForText(page, "#summary-stuck button", /\(16\.0, 0\.0, -0\.\d\)walker/);
  for (const text of ["1 death", "stuck"]) await waitForText(page, "#labels b", text);
  await page.click("#summary-deaths button");
  await waitForClock(page, 2.55);
  await waitForText(page, "#death", "Killed by sniper");
}));

test("a saved moment is a scenario that starts as the match stood, whatever the names", () => withPage(yard.url, async (page) => {
  await goTo(page, 2, GUNNER);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  const file = join(folder, download.suggestedFilename());
  await download.saveAs(file);
  const text = readFileSync(file, "utf8");
  for (const part of ["[[door]]", "[[mover]]", "tuning.sight_range_m = 12.0", "tuning.tuning.rumour_s = 3.0", "leash = 3"]) {
    assert.ok(text.includes(part), `${part} is not in:\n${text}`);
  }
  const trace = run("scenario", file, "--trace").trim().split("\n").map((line) => JSON.parse(line));
  const [first, { entities }] = [trace.filter(({ t, actor }) => t === 0 && actor), await yard.frame(2)];
  assert.deepEqual(first.map(({ actor }) => actor), entities.map(({ name }) => name));
  first.forEach(({ at }, index) => assert.ok(at.every((part, axis) => Math.abs(part - entities[index].at[axis]) < 0.02)));
  assert.equal(first[0].health, 10);
  assert.ok(trace.some(({ actor, withheld }) => actor === "gunner" && withheld === "line_blocked"));
}));

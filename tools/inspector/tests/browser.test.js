// The inspector as a designer uses it, in headless Chromium.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { ANY_PORT, clock, folder, litShare, run, serve, view, waitForClock, withPage } from "./fixture.js";

const GUARD = "<script>window.ran=1</script>";
const viewer = await view("ambush", "scenario", "tests/ambush.toml");
const recording = viewer.file;

test("scrubbing and selecting a bot gives its reason, in the words of explain", () => withPage(viewer.url, async (page) => {
  await page.locator("#status", { hasText: "Recording" }).waitFor();
  const { x, y, width } = await page.locator("#ruler").boundingBox();
  await page.mouse.move(x + 5, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 0.8 * width, y + 10, { steps: 3 });
  await page.mouse.up();
  await waitForClock(page, 3.1, 3.3);
  await page.click("#roster button");
  assert.equal(await page.textContent("#withheld code"), "holding_fire");

  const explained = run("explain", recording, "--bot", GUARD, "--at", String(await clock(page))).replace(/\s+/g, " ");
  const sentences = await page.locator("#mind > p:not(.quiet), #withheld p").allTextContents();
  assert.ok(sentences.length >= 5);
  sentences.forEach((sentence) => assert.ok(explained.includes(sentence), `${sentence} is not in: ${explained}`));
}));

test("a selected bot's view leaves out what it does not know", () => withPage(`${viewer.url}/#t=3`, async (page) => {
  await page.locator("#labels span", { hasText: "intruder" }).waitFor();
  const names = () => page.locator("#labels span").allTextContents();
  assert.deepEqual(await names(), [GUARD, "intruder", "lurker"]);
  const label = await page.evaluate(() => document.querySelector("#labels span").getBoundingClientRect().toJSON());
  await page.mouse.click(label.x + label.width / 2, label.bottom + 8);
  await page.locator("#viewpoint").waitFor();
  assert.deepEqual(await names(), [GUARD, "intruder"]);
}));

test("a bot named as a script stays text", () => withPage(`${viewer.url}/#t=3`, async (page) => {
  assert.equal(await page.textContent("#roster .name"), GUARD);
  await page.click("#names button");
  await page.locator("#viewpoint").waitFor();
  for (const place of ["#name", "#names button", "#labels span"]) assert.equal(await page.textContent(place), GUARD);
  assert.deepEqual(await page.evaluate(() => [window.ran, document.scripts.length]), [undefined, 1]);
}));

test("keys step and play, and the URL keeps the time and the bot", () => withPage(`${viewer.url}/#t=1`, async (page) => {
  await waitForClock(page, 1, 1);
  await page.click("#names button");
  await page.keyboard.press("ArrowRight");
  await waitForClock(page, 1.01, 1.1);
  await page.waitForURL(/t=1\.0[1-9].*bot=1/);
  await page.reload();
  await waitForClock(page, 1.01, 1.1);
  assert.equal(await page.textContent("#name"), GUARD);
  await page.keyboard.press(" ");
  await waitForClock(page, 1.5, 4);
}));

test("the canvas draws the level, and stops when its layers are off", () => withPage(viewer.url, async (page) => {
  await page.locator("#cut[max]").waitFor();
  assert.ok((await litShare(page)) > 0.15);
  await page.getByLabel("Level", { exact: true }).uncheck();
  await page.getByLabel("Navmesh").uncheck();
  assert.ok((await litShare(page)) < 0.05);
}));

test("a live match is followed, can be paused, and stays on show when it ends", async (t) => {
  const demo = await serve("demo", "--watch", ANY_PORT, "--bots", "2", "--seconds", "12", "--json");
  t.after(demo.stop);
  await withPage(demo.url, async (page) => {
    assert.match(await page.textContent("#status"), /^Live · 2 bots/);
    await waitForClock(page, (await clock(page)) + 0.5, 12);
    await page.keyboard.press(" ");
    await page.locator("#status", { hasText: "Ended" }).waitFor();
    assert.ok((await clock(page)) < 11.9);
    await page.keyboard.press("l");
    await waitForClock(page, 11.9, 12);
  });
  assert.equal(JSON.parse(demo.stdout).digest, JSON.parse(run("demo", "--bots", "2", "--seconds", "12", "--json")).digest);
});

test("a request under another site's name is refused", async () => {
  const ask = (host) => new Promise((resolve) => get(`${viewer.url}/matches`, { headers: { host } }, (answer) => resolve(answer.resume())));
  assert.equal((await ask("other.example")).statusCode, 403);
  assert.match((await ask("localhost")).headers["content-security-policy"], /^default-src 'none'/);
});

test("a file cut short opens up to its last whole tick, unless it has no level", async (t) => {
  const [bytes, cut] = [readFileSync(recording), join(folder, "cut.hbrec")];
  writeFileSync(cut, bytes.subarray(0, 40));
  await assert.rejects(serve("view", cut, "--listen", ANY_PORT), /exit 2: .*ends before its level/);
  writeFileSync(cut, bytes.subarray(0, -30));
  const server = await serve("view", cut, "--listen", ANY_PORT);
  t.after(server.stop);
  await withPage(`${server.url}/#t=99`, async (page) => {
    await waitForClock(page, 3.8, 4);
    await page.locator("#status", { hasText: "Recording, cut short" }).waitFor();
    assert.match(await page.textContent("#notice"), /cut short before the match ended/);
  });
});

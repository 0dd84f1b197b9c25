// Names, focus and keys, in a crowd of 30.

import assert from "node:assert/strict";
import { test } from "node:test";

import { clock, compare, drawn, goTo, picture, view, waitForClock, waitForText, withPage } from "./fixture.js";

const crowd = await view("crowd", "demo", "--mode", "capture", "--bots", "30", "--seconds", "8");
const names = (page) => page.locator("#labels span").evaluateAll((all) =>
  all.map((label) => ({ text: label.textContent, ...label.getBoundingClientRect().toJSON() })));

test("names do not overlap, and each selects its own bot, whose body is beside it", () => withPage(crowd.url, async (page) => {
  await goTo(page, 0.5);
  assert.equal((await crowd.frame(0.5)).bots.length, 30);
  const labels = await names(page);
  assert.ok(labels.length >= 15, `only ${labels.length} have names`);
  for (const [index, a] of labels.entries()) {
    const b = labels.slice(0, index).find((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    assert.equal(b, undefined, a.text);
  }
  for (let index = 0; index < labels.length; index++) {
    // A name stays on the side that it last had, which another view may have changed.
    const { text, x, y, width, height } = await names(page).then((all) => all[index % all.length]);
    await page.mouse.click(x + width / 2, y + height / 2);
    await page.locator("#panel").waitFor();
    assert.equal(await page.textContent("#name"), text);
    await page.keyboard.press("Escape");
    await page.locator("#roster").waitFor();
  }

  // Tracking puts a bot's feet in the middle of the view, and its name must be there too.
  const [scene, legend] = [await page.locator("#scene").boundingBox(), await page.locator("#legend").boundingBox()];
  await page.keyboard.press("c");
  for (const { text } of labels.slice(0, 5)) {
    await page.locator("#names button", { hasText: new RegExp(`^${text}$`) }).click();
    await drawn(page);
    const { left, right, top, bottom } = (await names(page)).find((label) => label.text.split(" ")[0] === text);
    const [x, y] = [(legend.width + scene.width) / 2, scene.y + scene.height / 2];
    assert.ok(Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0)) < 16, text);
  }
}));

test("the last bot in the list opens at the top of its panel, with its lane in view", () => withPage(crowd.url, async (page) => {
  await page.setViewportSize({ width: 1280, height: 480 });
  await page.click("#roster button >> nth=0");
  await page.locator("#panel").waitFor();
  assert.ok(await page.locator("#panel").evaluate((panel) => ((panel.scrollTop = 100), panel.scrollTop)));
  await page.keyboard.press("Escape");
  await page.click("#roster button >> nth=29");
  await page.locator("#panel").waitFor();
  const [title, lane, timeline] = await Promise.all(["#name", "#names [aria-pressed=true]", "#timeline"].map((it) => page.locator(it).boundingBox()));
  assert.ok(title.y > 38 && title.y < 60);
  assert.ok(lane.y >= timeline.y + 29 && lane.y + lane.height <= timeline.y + timeline.height + 1);
}));

test("the speed menu and the layers leave the keys to the player", () => withPage(crowd.url, async (page) => {
  for (const use of [
    async () => (await page.focus("#speed"), page.selectOption("#speed", "0.5")),
    () => page.getByLabel("Navmesh").click(),
    () => page.click("#legend summary"),
  ]) {
    await goTo(page, 1);
    await use();
    await page.keyboard.press("ArrowRight");
    await waitForClock(page, 1.05);
    await page.keyboard.press(" ");
    await waitForClock(page, 1.2, 8);
    await page.keyboard.press(" ");
    await page.waitForURL(({ hash }) => !hash.endsWith("t=1.000"));
  }
  const kept = [page.inputValue("#speed"), page.getByLabel("Navmesh").isChecked(), page.getAttribute("#legend", "open")];
  assert.deepEqual(await Promise.all(kept), ["0.5", false, null]);
}));

test("Space presses the button that has the focus", () => withPage(`${crowd.url}/#t=1`, async (page) => {
  await page.focus("#play");
  await page.keyboard.press("Tab");
  await page.keyboard.press(" ");
  await waitForClock(page, 1.05);
  await page.focus("#sum-up");
  await page.keyboard.press(" ");
  await waitForText(page, "#summary", "Where bots die");
  assert.deepEqual([await clock(page), await page.textContent("#play")], [1.05, "Play"]);
}));

test("keys pan, turn, tilt and zoom the camera, and bring it home", () => withPage(crowd.url, async (page) => {
  const home = await picture(page);
  const moved = async (key) => (await page.keyboard.press(key), (await compare(page, home, await picture(page))).share);
  for (const [there, back] of ["ws", "ad", "qe", "rf", "zx"]) {
    assert.ok((await moved(there)) > 0.03, there);
    assert.ok((await moved(back)) < 0.002, back);
  }
  await page.keyboard.press("z");
  assert.ok((await moved("h")) < 0.002);
}));

// A server that plays on, is interrupted, or is replaced under an open tab.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ANY_PORT, compare, goTo, picture, run, serve, view, waitForClock, waitForText, withPage } from "./fixture.js";

/** The browser logs each request that fails while the server is away. */
const AWAY = /Failed to load resource/;
const lanes = (page) => page.locator("#names button").allTextContents();

test("after a restart on the same port, an open tab has the new match, level and lanes", async () => {
  const [old, next] = [await view("old", "scenario", "tests/ambush.toml"), await view("next", "demo", "--bots", "4", "--seconds", "3")];
  let fresh;
  await withPage(next.url, async (page) => (fresh = await picture(page)));
  await withPage(old.url, async (page) => {
    await goTo(page, 2, "1");
    assert.equal(await old.stop("SIGINT"), 0);
    await waitForText(page, "#status", /^Disconnected/);
    await serve("view", next.file, "--listen", new URL(old.url).host);
    await waitForText(page, "#status", "Recording · 4 bots");
    await waitForText(page, "#notice", "The match that was on show has gone");
    await waitForClock(page, 0);
    await page.waitForFunction(() => Number(document.getElementById("cut").max) > 10);
    assert.deepEqual(await lanes(page), ["red-1", "red-2", "blue-1", "blue-2"]);
    assert.ok(await page.locator("#panel").isHidden());
    assert.ok((await compare(page, fresh, await picture(page))).share < 0.002);
  }, AWAY);
});

test("serve --watch shows each match that a client of the SDK plays, until Ctrl-C", async () => {
  const server = await serve("serve", "--listen", ANY_PORT, "--admin", ANY_PORT, "--watch", ANY_PORT);
  while (!server.stdout.includes("admin on")) await new Promise((resolve) => setTimeout(resolve, 50));
  // The scenario runner is a game on the Rust SDK.
  const play = (name) => run("scenario", `tests/${name}.toml`, "--target", /127\.0\.0\.1:\d+/.exec(server.stdout)[0]);
  play("ambush");
  await withPage(server.url, async (page) => {
    await waitForText(page, "#status", "Ended · 1 bot · 4 s");
    const first = await picture(page);
    play("yard");
    play("ambush");
    await page.locator("#matches option >> nth=2").waitFor({ state: "attached" });
    assert.deepEqual(await page.locator("#matches option").allTextContents(), ["1. ambush", "2. yard", "3. ambush"]);
    assert.equal(await page.inputValue("#matches"), "1");

    await page.selectOption("#matches", "2");
    await waitForText(page, "#status", "Ended · 3 bots · 9 s");
    await waitForClock(page, 9);
    assert.deepEqual((await lanes(page)).slice(0, 2), ["gunner", "victim"]);
    assert.ok((await compare(page, first, await picture(page))).share > 0.1);

    assert.equal(await server.stop("SIGINT"), 0);
    await waitForText(page, "#status", /^Disconnected/);
  }, AWAY);
});

test("text stays selected while a live match is paused, and Ctrl-C ends Live", async () => {
  const demo = await serve("demo", "--watch", ANY_PORT, "--bots", "4", "--seconds", "600", "--json");
  await withPage(demo.url, async (page) => {
    await page.keyboard.press(" ");
    await page.click("#roster button");
    await page.waitForURL(/t=.*bot=/);
    await page.locator("#state p").first().selectText();
    const selected = () => page.evaluate(() => String(getSelection()));
    const [text, status] = [await selected(), await page.textContent("#status")];
    assert.match(text, /^Since/);
    await page.waitForFunction((old) => document.getElementById("status").textContent !== old, status);
    assert.deepEqual([await selected(), (await page.textContent("#status")).slice(0, 4)], [text, "Live"]);

    await demo.stop("SIGINT");
    await waitForText(page, "#status", /^Disconnected/);
    assert.match(await page.textContent("#notice"), /does not answer/);
    assert.ok(await page.locator("#follow").isHidden());
  }, AWAY);
});

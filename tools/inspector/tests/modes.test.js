// The demo's modes with 30 bots: objectives, plans, absences, and finding the moment.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { clock, drawnBy, folder, goTo, run, view, waitForClock, waitForText, withPage } from "./fixture.js";

const demo = (mode) => view(mode, "demo", "--mode", mode, "--bots", "30", "--seconds", "30");
const [capture, horde, deathmatch] = [await demo("capture"), await demo("horde"), await demo("deathmatch")];

/** The first whole half second at which some bot is as wanted. */
async function when(match, isWanted) {
  for (let time = 0; time < 30; time += 0.5) {
    const frame = await match.frame(time);
    const bot = frame.bots.find((bot) => isWanted(bot, frame));
    if (bot) return { time, bot, frame, id: frame.entities[bot.entity].id };
  }
  assert.fail(`no bot is ever as ${isWanted} asks`);
}

test("capture shows its points, who takes them, and each order's area and leash", () => withPage(capture.url, async (page) => {
  for (const name of ["A", "B", "C"]) await waitForText(page, "#labels b", new RegExp(`^point ${name}$`));
  assert.ok((await drawnBy(page, "The game's shapes")).count > 1000);
  const mark = capture.spans.find(({ kind }) => kind === "mark");
  const [, team, point] = /^(red|blue) captures (.)$/.exec(mark.what);
  await page.selectOption("#find", `mark:${mark.what}`);
  await page.click("#later");
  await waitForClock(page, mark.from);
  await waitForText(page, "#labels b", `point ${point} (${team})`);
  await waitForText(page, "#labels b", mark.what);

  const { time, id } = await when(capture, (bot) => bot.order === "defend");
  await goTo(page, time, id);
  assert.match(await page.textContent("#mind"), /Its order is defend 4 m round \(.*Its leash is 3\.2 m/);
  await page.getByLabel("The game's shapes").uncheck();
  assert.ok((await drawnBy(page, "Orders, leashes")).count > 200);
}));

test("a horde has a lane for all 30, and only the dead read as dead", () => withPage(horde.url, async (page) => {
  await waitForText(page, "#status", "Recording · 30 bots");
  assert.equal(await page.locator("#names button").count(), 30);
  const chips = async (text) => (await page.locator("#roster .chip").allTextContents()).filter((chip) => chip === text).length;
  assert.deepEqual([await chips("not spawned"), await chips("dead")], [25, 0]);
  const sleeper = horde.spans.find(({ what, from, to }) => what === "asleep" && to - from > 0.5);
  await goTo(page, sleeper.from);
  assert.deepEqual([await chips("asleep") > 0, await chips("dead")], [true, 0]);
  await page.click(`#roster [data-bot="${sleeper.bot}"]`);
  await waitForText(page, "#state", "asleep, until something wakes it");
}));

test("an ability is named and drawn, with its event", () => withPage(horde.url, async (page) => {
  const { from, bot } = horde.spans.find(({ what }) => what === "ability_begun");
  await goTo(page, from, bot);
  assert.match(await page.textContent("#state"), /It is (winding up|using) \w+/);
  assert.match(await page.textContent("#mind"), /At [\d.]+ s: ability begun \(\w+/);
  assert.ok((await drawnBy(page, "Squads, abilities")).count > 30);
}));

test("a belief is a heat map, which shrinks as rooms are cleared", async () => {
  const search = await view("hider", "scenario", "tests/hider.toml");
  const { time, id, bot } = await when(search, ({ belief }) => belief.length > 20);
  await withPage(search.url, async (page) => {
    await goTo(page, time, id);
    assert.match(await page.textContent("#mind"), new RegExp(`in one of ${bot.belief.length} places`));
    const { count } = await drawnBy(page, "Beliefs");
    await goTo(page, time + 2, id);
    const later = await drawnBy(page, "Beliefs");
    assert.ok(later.count > 1000 && later.count < 0.9 * count, `${count} and then ${later.count}`);
  });
});

test("scored places are drawn, and have the parts of their scores", () => withPage(deathmatch.url, async (page) => {
  const { time, id, bot } = await when(deathmatch, ({ weighing }) => weighing?.candidates.filter(({ score }) => score !== null).length > 3);
  await goTo(page, time, id);
  assert.equal(await page.locator("#scores tr").count(), bot.weighing.candidates.length + 1);
  const [, score, ...parts] = (await page.locator("#scores .best td").allTextContents()).map((text) => Number(text) || 0);
  assert.ok(parts.length > 1 && Math.abs(parts.reduce((a, b) => a + b) - score) < 0.011, `${score} of ${parts}`);
  assert.ok((await drawnBy(page, "Scored places")).count > 50);
}));

test("the panel has the action stack and the bot's part in its squad", () => withPage(deathmatch.url, async (page) => {
  const { time, id, bot } = await when(deathmatch, ({ actions, squad }) => actions.length > 2 && squad?.role === "point man");
  await goTo(page, time, id);
  assert.deepEqual(await page.locator("#stack .chip").allTextContents(), bot.actions);
  assert.match(await page.textContent("#mind"), /Squad role: point man, with (red|blue)-\d/);
  await waitForText(page, "#labels span", "· point man");
  assert.ok((await drawnBy(page, "Squads, abilities")).count > 10);
}));

test("between shots is not holding fire, and a new target has a new time", () => withPage(deathmatch.url, async (page) => {
  const resting = await when(deathmatch, ({ withheld }) => withheld === "weapon_not_ready");
  await goTo(page, resting.time, resting.id);
  assert.match(await page.textContent("#weapon"), /Between shots/);
  assert.doesNotMatch(await page.textContent("#mind"), /holding fire|Firing/i);

  const { bot, id } = await when(deathmatch, ({ former_target, target }) => former_target && target);
  await goTo(page, bot.since - 0.05, id);
  assert.ok((await page.textContent("#state")).includes(`(${bot.former_target})`));
  await goTo(page, bot.since, id);
  assert.ok((await page.textContent("#state")).includes(`Since ${bot.since.toFixed(2)} s: ${bot.state} (${bot.target.name}), having switched`));
}));

test("enemies come before shells, and what matters most is above the fold", () => withPage(deathmatch.url, async (page) => {
  const { time, id } = await when(deathmatch, ({ contacts, blows }, { entities }) => {
    const count = (sort) => contacts.filter(({ entity, sense }) => sense === "sight" && entities[entity].sort === sort).length;
    return count("projectile") > 1 && count("body") > 2 && blows.length > 0;
  });
  await goTo(page, time, id);
  const sentences = await page.locator("#mind p").allTextContents();
  const shells = sentences.filter((text) => /projectile|_shell/.test(text));
  assert.equal(shells.length, 1);
  assert.ok(sentences.findLastIndex((text) => text.includes("(enemy)")) < sentences.indexOf(shells[0]));
  for (const selector of ["#state", "#weapon, #withheld", "#mind p:has-text('Beyond what')", "#mind p:has-text('(enemy)')", "#stack"]) {
    const { y, height } = await page.locator(selector).first().boundingBox();
    assert.ok(y + height <= 720, selector);
  }
}));

test("finding jumps by event, state and reason, in every lane or in one", () => withPage(deathmatch.url, async (page) => {
  for (const value of ["death", "event:enemy_down", "state:retreat", "reason:lost_sight", "withheld:ally_in_line"]) {
    const found = deathmatch.spans.filter(({ kind, what }) => kind === value || `${kind}:${what}` === value);
    await goTo(page, 0);
    await page.selectOption("#find", value);
    await waitForText(page, "#found", `${found.length} found`);
    for (const [key, index] of [["]", 0], ["]", 1], ["[", 0]]) {
      await page.keyboard.press(key);
      await waitForText(page, "#found", `${index + 1} of ${found.length}`);
      await waitForClock(page, found[index].from);
      assert.equal(await page.getAttribute("#names [aria-pressed=true]", "data-bot"), found[index].bot);
    }
  }
  await page.selectOption("#find", "death");
  const bot = await page.getAttribute("#names [aria-pressed=true]", "data-bot");
  const now = await clock(page);
  const own = deathmatch.spans.filter((span) => span.kind === "death" && span.bot === bot);
  await page.check("#own");
  await page.keyboard.press("]");
  await waitForClock(page, own.find(({ from }) => from >= now).from);
  await waitForText(page, "#found", new RegExp(`of ${own.length}$`));
}));

test("a moment of each mode can be saved and played", async () => {
  for (const match of [capture, horde, deathmatch]) {
    await withPage(`${match.url}/#t=12`, async (page) => {
      await waitForClock(page, 12);
      const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
      await download.saveAs(join(folder, "moment.toml"));
    });
    const trace = run("scenario", join(folder, "moment.toml"), "--trace").trim().split("\n").map((line) => JSON.parse(line));
    const { bots, absent } = await match.frame(12);
    assert.equal(trace.filter(({ t, actor }) => t === 0 && actor).length, bots.length + absent.filter(({ status }) => status === "asleep").length);
    assert.ok(trace.some(({ event }) => event === "hit"));
  }
});

// Starting Hindbrain and a browser for the tests.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const ANY_PORT = "127.0.0.1:0";
export const folder = mkdtempSync(join(tmpdir(), "inspector-"));
const servers = [];
let browser;

after(async () => {
  servers.forEach((server) => server.stop("SIGKILL"));
  await (await browser)?.close();
  rmSync(folder, { recursive: true });
});

export const run = (...args) => execFileSync(process.env.HINDBRAIN, [...args, "--no-cache"], { encoding: "utf8", maxBuffer: 2 ** 28 });
export const clock = async (page) => parseFloat(await page.textContent("#clock"));
export const waitForClock = (page, from, to = from) => page.waitForFunction(([from, to]) => {
  const time = parseFloat(document.getElementById("clock").textContent);
  return time >= from - 0.006 && time <= to + 0.006;
}, [from, to]);
export const waitForText = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
/** Until the page has drawn whatever has just changed. */
export const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Runs a command that serves the inspector, and waits until it says where. */
export function serve(...args) {
  const child = spawn(process.env.HINDBRAIN, [...args, "--no-cache"]);
  const exited = new Promise((resolve) => child.on("close", (code, signal) => resolve(code ?? signal)));
  /** `stop` gives its exit code, or the signal that ended it. */
  const server = { stdout: "", stderr: "", stop: (signal) => (child.kill(typeof signal === "string" ? signal : "SIGTERM"), exited) };
  servers.push(server);
  child.stdout.on("data", (text) => (server.stdout += text));
  return new Promise((resolve, reject) => {
    child.stderr.on("data", (text) => {
      server.stderr += text;
      server.url = /inspector on (\S+)\n/.exec(server.stderr)?.[1];
      if (server.url) resolve(server);
    });
    child.on("close", (code) => reject(new Error(`exit ${code}: ${server.stderr}`)));
  });
}

/** Records a match, and views it once all of it has been read. */
export async function view(name, ...command) {
  const file = join(folder, `${name}.hbrec`);
  run(...command, "--record", file);
  const server = await serve("view", file, "--listen", ANY_PORT);
  const get = async (path) => (await fetch(`${server.url}/matches${path}`)).json();
  while (!(await get(""))[0].ended) await new Promise((resolve) => setTimeout(resolve, 100));
  const { open, closed, lanes } = await get("/1/timeline");
  const spans = [...closed, ...open].sort((a, b) => a.from - b.from);
  return Object.assign(server, { file, lanes, spans, frame: (time) => get(`/1/frame?at=${time + 1e-4}`) });
}

/**
 * Gives `act` a page that has shown its first tick. Whatever it does, the page must ask nothing of
 * another origin, and meet no error but those that `excused` matches.
 */
export async function withPage(url, act, excused = /^$/) {
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
  browser ??= chromium.launch({ executablePath: process.env.CHROMIUM, args });
  const page = await (await browser).newPage({ viewport: { width: 1280, height: 720 } });
  const [requests, errors] = [[], []];
  page.setDefaultTimeout(30_000);
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  try {
    await page.goto(url);
    await waitForText(page, "#tick", "tick");
    await page.locator("#cut[max]").waitFor();
    await act(page);
    assert.deepEqual(errors.filter((error) => !excused.test(error)), []);
    assert.deepEqual([...new Set(requests.map((request) => new URL(request).origin))], [new URL(url).origin]);
  } finally {
    await page.close();
  }
}

/** Follows a link within the page, to a moment and perhaps a bot. */
export async function goTo(page, time, bot) {
  await page.evaluate((hash) => (location.hash = hash), String(new URLSearchParams({ t: time, ...(bot && { bot }) })));
  // The page names its match once it has followed the link. The clock may have been right before.
  await page.waitForFunction(() => location.hash.includes("match="));
  await waitForClock(page, time);
  await page.locator(bot ? `#names [aria-pressed=true][data-bot="${bot}"]` : "#roster").waitFor();
  await drawn(page);
}

/** The 3D view, with all else hidden, as a PNG in base 64. */
export async function picture(page) {
  const overlays = page.locator("#stage > :not(canvas)");
  const setOpacity = (value) => overlays.evaluateAll((all, to) => all.forEach(({ style }) => (style.opacity = to)), value);
  await setOpacity("0");
  await drawn(page);
  const png = await page.locator("#scene").screenshot();
  await setOpacity("");
  return png.toString("base64");
}

/** How many pixels differ between two pictures, and their middle. With one, those that are lit. */
export function compare(page, ...pictures) {
  return page.evaluate(async (pictures) => {
    const [one, other] = await Promise.all(pictures.map(async (text) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen.drawImage(image, 0, 0);
      return pen.getImageData(0, 0, image.width, image.height);
    }));
    const differs = (at) => [0, 1, 2].some((part) => Math.abs(one.data[at + part] - other.data[at + part]) > 12);
    let [count, x, y] = [0, 0, 0];
    for (let pixel = 0; pixel < one.width * one.height; pixel++) {
      if (other ? !differs(4 * pixel) : one.data[4 * pixel + 1] <= 55) continue;
      [count, x, y] = [count + 1, x + (pixel % one.width), y + Math.floor(pixel / one.width)];
    }
    return { count, share: count / (one.width * one.height), x: x / count, y: y / count };
  }, pictures);
}

/** The share of the 3D view that is brighter than its background. */
export const litShare = async (page) => (await compare(page, await picture(page))).share;

/** What one layer adds to the 3D view. */
export async function drawnBy(page, layer) {
  const [box, shown] = [page.getByLabel(layer, { exact: true }), await picture(page)];
  await box.uncheck();
  const hidden = await picture(page);
  await box.check();
  return compare(page, shown, hidden);
}

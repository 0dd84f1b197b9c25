// Starting Hindbrain and a browser for the tests.

import { spawn } from "node:child_process";
import { chromium } from "playwright-core";

/** Runs a command that serves the inspector, and waits until it says where. */
export function serve(...args) {
  const child = spawn(process.env.HINDBRAIN, [...args, "--no-cache"]);
  const server = { stdout: "", stderr: "", stop: () => child.kill() };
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

export function launch() {
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

/** A page that has shown its first tick, with every request it makes and every error it meets. */
export async function visit(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 700 } });
  const [requests, errors] = [[], []];
  page.setDefaultTimeout(20_000);
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  await page.locator("#tick", { hasText: "tick" }).waitFor();
  return { page, requests, errors };
}

/** The share of the 3D view that is brighter than its background, with all else hidden. */
export async function litShare(page) {
  const overlays = page.locator("#stage > :not(canvas)");
  const setOpacity = (value) => overlays.evaluateAll((all, to) => all.forEach(({ style }) => (style.opacity = to)), value);
  await setOpacity("0");
  const png = await page.locator("#scene").screenshot();
  await setOpacity("");
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return data.filter((green, index) => index % 4 === 1 && green > 55).length / (data.length / 4);
  }, [...png]);
}

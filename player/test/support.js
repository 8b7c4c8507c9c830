// Writes pages with the lifekit that `LIFEKIT` names, and opens them in the chromium on the PATH.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PROGRAM = resolve(process.env.LIFEKIT ?? join(import.meta.dirname, "../../target/debug/lifekit"));
const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export const PHONE = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
export const LAPTOP = { viewport: { width: 1280, height: 720 } };

export function lifekit(args, input) {
  return execFileSync(PROGRAM, args.map(String), { input, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}

export async function startBrowser() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  const browser = await chromium.launch({ executablePath, args: QUIET });
  const folder = mkdtempSync(join(tmpdir(), "lifekit-"));
  // A new context takes a second, so each device keeps one.
  const contexts = new Map();
  let pages = 0;
  return {
    /** Converts to a page and opens it in place of the last. `problems` gains its errors, and any request for another file. */
    async open(args, { hash = "", input, device = LAPTOP } = {}) {
      const file = join(folder, `${++pages}.html`);
      lifekit(["convert", ...args, "-o", file], input);
      const permissions = ["clipboard-read", "clipboard-write"];
      const context = contexts.get(device) ?? (await browser.newContext({ ...device, permissions }));
      contexts.set(device, context);
      await Promise.all(context.pages().map((page) => page.close()));
      const page = await context.newPage();
      page.problems = [];
      page.on("pageerror", (error) => page.problems.push(error.message));
      page.on("console", (message) => page.problems.push(message.text()));
      page.on("request", (request) => request.isNavigationRequest() || page.problems.push(request.url()));
      await page.goto(pathToFileURL(file) + hash);
      return page;
    },
    async stop() {
      await browser.close();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Waits until the element with this id shows a number. */
export function shows(page, id, number) {
  const isShown = ([id, digits]) => document.getElementById(id).textContent.replace(/\D/g, "") === digits;
  return page.waitForFunction(isShown, [id, String(number)]);
}

export async function copied(page) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.click("#copy");
  let text = "";
  while (!text) text = await page.evaluate(() => navigator.clipboard.readText());
  return text;
}

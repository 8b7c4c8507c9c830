// The page as a reader uses it.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { PHONE, copied, lifekit, shows, startBrowser } from "./support.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.stop());

const nextFrame = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
const generation = async (page) => Number((await page.textContent("#generation")).replace(/\D/g, ""));

/** The middle and the width of the dark pixels on the board, in CSS pixels of the window. */
async function ink(page) {
  await nextFrame(page);
  return page.$eval("#board", (board) => {
    const { data, width } = board.getContext("2d").getImageData(0, 0, board.width, board.height);
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let at = 0; at < data.length / 4; at++) {
      if (data[4 * at] > 60 || !data[4 * at + 3]) continue;
      [left, right] = [Math.min(left, at % width), Math.max(right, at % width)];
      [top, bottom] = [Math.min(top, Math.floor(at / width)), Math.floor(at / width)];
    }
    const [box, scale] = [board.getBoundingClientRect(), 2 * devicePixelRatio];
    return { x: box.x + (left + right) / scale, y: box.y + (top + bottom) / scale, width: (2 * (right - left + 1)) / scale };
  });
}

function assertNear(found, wanted) {
  assert.ok(Math.abs(found - wanted) <= 3, `${found} is not near ${wanted}`);
}

test("it tells what the pattern is", async () => {
  const page = await browser.open(["glider"]);
  assert.equal(await page.title(), "Glider");
  assert.match(await page.innerText("header"), /^Glider\s+by Richard K. Guy\s+spaceship, period 4, c\/4 diagonal$/);
  assert.match(await page.innerText("#comments"), /^Five cells/);
  assert.equal(await page.isVisible("#list"), false);
});

test("it plays, pauses, steps and goes back, by buttons and by keys", async () => {
  const page = await browser.open(["r-pentomino"]);
  for (const press of [(id) => page.click(`#${id}`), (_, key) => page.keyboard.press(key)]) {
    await press("step", "n");
    await shows(page, "population", 6);
    await press("play", " ");
    await page.waitForFunction(() => Number(document.getElementById("generation").textContent) > 4);
    await press("play", " ");
    await nextFrame(page);
    const paused = await generation(page);
    await press("step", "n");
    await shows(page, "generation", paused + 1);
    assert.equal(await page.textContent("#play"), "Play");
    await press("start", "r");
    await shows(page, "generation", 0);
    await shows(page, "population", 5);
  }
  assert.deepEqual(page.problems, []);
});

test("the slider and the brackets set the speed", async () => {
  const page = await browser.open(["blinker"]);
  await page.fill("#speed", "0");
  await shows(page, "rate", 1);
  await page.keyboard.press("]");
  await shows(page, "rate", 2);
  await page.fill("#speed", "10");
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("generation").textContent.includes(","));
});

test("the mouse and the keys pan and zoom", async () => {
  const page = await browser.open(["block"]);
  const first = await ink(page);
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(350, 280);
  await page.mouse.up();
  await page.keyboard.press("ArrowUp");
  const panned = await ink(page);
  assertNear(panned.x, first.x + 50);
  assertNear(panned.y, first.y - 20 + 60);
  await page.mouse.move(panned.x, panned.y);
  await page.mouse.wheel(0, -150);
  await nextFrame(page);
  const zoomed = await ink(page);
  assertNear(zoomed.x, panned.x);
  assertNear(zoomed.width, first.width * Math.SQRT2);
  await page.keyboard.press("f");
  await page.keyboard.press("-");
  assertNear((await ink(page)).width, first.width / 2);
  await page.click("#closer");
  assert.deepEqual(await ink(page), first);
});

test("the camera follows a spaceship", async () => {
  const page = await browser.open(["lwss"]);
  const first = await ink(page);
  await page.evaluate(() => (location.hash = "#g=400"));
  await shows(page, "generation", 400);
  assert.deepEqual(await ink(page), first);
});

test("drawing adds and erases cells, and can be undone", async () => {
  const page = await browser.open(["o!"]);
  const { x, y, width } = await ink(page);
  await page.click("#draw");
  await page.mouse.move(x + width, y);
  await page.mouse.down();
  await page.mouse.move(x + 3 * width, y);
  await page.mouse.up();
  await page.mouse.click(x, y);
  await shows(page, "population", 3);
  assert.equal(await page.isVisible("#verdict"), false);
  await page.click("#step");
  assert.equal(lifekit(["convert", "-", "--one-line"], await copied(page)), "o$o$o!\n");
  await page.click("#start");
  assert.equal(lifekit(["convert", "-", "--one-line"], await copied(page)), "3o!\n");
  await page.click("#revert");
  await shows(page, "population", 1);
  assert.equal(await page.isVisible("#verdict"), true);
});

test("a menu chooses the state to draw", async () => {
  const page = await browser.open(["3A!", "-r", "WireWorld"]);
  await page.keyboard.press("d");
  await page.selectOption("#brush", { label: "wire" });
  await page.click("#board");
  assert.match(await copied(page), /^ACA!$/m);
});

test("it fits a phone, where one finger pans or draws and two pinch", async () => {
  const page = await browser.open(["block"], { device: PHONE });
  const touchscreen = await page.context().newCDPSession(page);
  async function gesture(from, to) {
    const points = (places) => places.map(([x, y], id) => ({ x, y, id }));
    await touchscreen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: points(from) });
    await touchscreen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: points(to) });
    await touchscreen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  for (const box of await page.$$eval("button", (all) => all.map((it) => it.getBoundingClientRect().toJSON()))) {
    assert.ok(!box.width || (box.right <= 360 && box.bottom <= 640 && box.height >= 36), JSON.stringify(box));
  }
  const first = await ink(page);
  await gesture([[100, 200]], [[140, 200]]);
  const { x, y } = await ink(page);
  assertNear(x, first.x + 40);
  await page.tap("#draw");
  await gesture([[x, y - 50], [x, y + 50]], [[x, y - 100], [x, y + 100]]);
  assertNear((await ink(page)).width, 2 * first.width);
  await shows(page, "population", 4);
  await page.touchscreen.tap(30, y);
  await shows(page, "population", 5);
});

test("it follows the reader's theme", async () => {
  const page = await browser.open(["block"]);
  const corner = async () => {
    await nextFrame(page);
    return page.$eval("#board", (board) => board.getContext("2d").getImageData(9, 9, 1, 1).data[0]);
  };
  assert.ok((await corner()) > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  await nextFrame(page);
  assert.ok((await corner()) < 60);
});

test("a collection has a list that can be searched", async () => {
  const page = await browser.open(["glider", "pulsar", "x = 2, y = 1, rule = /2/3\n2A!"], { hash: "#p=2&g=1" });
  await shows(page, "population", 56);
  assert.equal(await page.title(), "Glider and 2 more");
  await page.click("#thumbnails a:nth-child(3)");
  await shows(page, "population", 2);
  assert.equal(await page.textContent("#rule"), "/2/3");
  await page.fill("#filter", "oscillator");
  assert.deepEqual(await page.locator("#thumbnails a:visible").allInnerTexts(), ["Pulsar"]);
  await page.waitForFunction(() => document.querySelector("#thumbnails a:nth-child(2) canvas").width > 50);
  assert.deepEqual(page.problems, []);
});

test("a pattern's text stays text", async () => {
  const text = `</title></script><!--<script>console.log(1)</script><img src="x" onerror="console.log(2)">&amp; \u2028'`;
  const input = JSON.stringify({ name: text, author: text, comments: [text, "x = 1, y = 1"], cells: [[0, 0]] });
  const page = await browser.open(["-", "glider"], { input });
  assert.equal(await page.textContent("#name"), text);
  assert.equal(await page.textContent("#author"), `by ${text}`);
  assert.equal(await page.textContent("#comments"), `${text}\nx = 1, y = 1`);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(JSON.parse(lifekit(["inspect", "-", "--json"], await copied(page))).author, text);
  assert.deepEqual(page.problems, []);
});

test("without a clipboard it offers the text to copy", async () => {
  const page = await browser.open(["glider"]);
  await page.evaluate(() => void (navigator.clipboard.writeText = () => Promise.reject(new Error("denied"))));
  await page.click("#copy");
  await page.waitForSelector("dialog[open]");
  assert.match(await page.inputValue("#rle"), /^bo\$2bo\$3o!$/m);
});

// Joins the page's address, buttons and keys to the player.

import { element, pageData } from "./data.js";
import { markInList, showList } from "./list.js";
import { Player, SPEEDS } from "./player.js";
import { listenToPointers } from "./pointer.js";
import { rleOf } from "./rle.js";
import { darkTheme } from "./view.js";

/** How far an arrow key pans, in CSS pixels. */
const PAN = 60;

const page = pageData();
const board = element("board", HTMLCanvasElement);
const speedSlider = element("speed", HTMLInputElement);
const brushMenu = element("brush", HTMLSelectElement);
let isDrawing = false;

/**
 * @param {string} id
 * @param {string} text
 */
function say(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

/** @param {number} index */
function openPattern(index) {
  const pattern = page.patterns[index];
  const rule = page.rules[pattern.rule];
  say("name", pattern.name);
  say("author", pattern.author ? `by ${pattern.author}` : "");
  say("comments", pattern.comments.join("\n"));
  say("rule", rule.name);
  say("verdict", pattern.verdict);
  brushMenu.replaceChildren(...rule.brushes.map(({ state, name }) => new Option(name, String(state))));
  markInList(index);
  return new Player(board, pattern, rule, showState);
}

function showState() {
  const { world, isPlaying, isEdited, speed } = player;
  say("generation", world.generation.toLocaleString("en"));
  say("population", world.population.toLocaleString("en"));
  say("play", isPlaying || player.goal !== null ? "Pause" : "Play");
  say("rate", `${SPEEDS[speed].toLocaleString("en")}/s`);
  say("trouble", world.isFull() ? "It has grown too large for this page. lifekit can run it further." : "");
  speedSlider.value = String(speed);
  element("verdict", HTMLElement).hidden = isEdited;
  element("revert", HTMLElement).hidden = !isEdited;
  element("draw", HTMLElement).ariaPressed = String(isDrawing);
  brushMenu.hidden = !isDrawing || brushMenu.length < 2;
  board.classList.toggle("drawing", isDrawing);
}

/** `#p=3` opens the third pattern, and `#g=100` pauses at that generation. */
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [index, generation] = [Number(fields.get("p")) - 1, fields.get("g") ?? ""];
  return {
    index: index in page.patterns ? index : 0,
    generation: /^\d+$/.test(generation) ? BigInt(generation) : null,
  };
}

function followAddress() {
  const { index, generation } = readAddress();
  if (player.pattern !== page.patterns[index]) {
    player.close();
    player = openPattern(index);
  }
  if (generation !== null) player.goTo(generation);
  player.resize();
}

async function copyRle() {
  const text = rleOf(player.world, player.pattern);
  try {
    await navigator.clipboard.writeText(text);
    say("copy", "Copied");
    setTimeout(() => say("copy", "Copy RLE"), 1500);
  } catch {
    // A page within another may not use the clipboard, so the reader gets the text to copy.
    element("rle", HTMLTextAreaElement).value = text;
    element("copying", HTMLDialogElement).showModal();
    element("rle", HTMLTextAreaElement).select();
  }
}

function toggleDrawing() {
  isDrawing = !isDrawing;
  player.redraw();
}

/** @type {{ button?: string, keys: string[], act: () => void }[]} */
const ACTIONS = [
  { button: "play", keys: [" "], act: () => player.setPlaying(!player.isPlaying && player.goal === null) },
  { button: "step", keys: ["n"], act: () => player.stepOnce() },
  { button: "start", keys: ["r"], act: () => player.restart() },
  { button: "revert", keys: ["u"], act: () => player.restart(player.pattern) },
  { button: "draw", keys: ["d"], act: toggleDrawing },
  { button: "copy", keys: ["c"], act: copyRle },
  { button: "closer", keys: ["+", "="], act: () => player.look((view) => view.zoom(2)) },
  { button: "further", keys: ["-"], act: () => player.look((view) => view.zoom(0.5)) },
  { button: "fit", keys: ["f"], act: () => player.look((view) => view.fit(player.world.bounds() ?? player.pattern.view)) },
  { keys: ["]"], act: () => player.setSpeed(player.speed + 1) },
  { keys: ["["], act: () => player.setSpeed(player.speed - 1) },
  { keys: ["arrowleft"], act: () => player.look((view) => view.pan(PAN, 0)) },
  { keys: ["arrowright"], act: () => player.look((view) => view.pan(-PAN, 0)) },
  { keys: ["arrowup"], act: () => player.look((view) => view.pan(0, PAN)) },
  { keys: ["arrowdown"], act: () => player.look((view) => view.pan(0, -PAN)) },
];

/**
 * Whether the element that has the focus needs a key for itself.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target === speedSlider) return key.startsWith("Arrow");
  return target.closest("dialog, input, select") !== null || (key === " " && target.matches("button"));
}

document.addEventListener("keydown", (event) => {
  const action = ACTIONS.find(({ keys }) => keys.includes(event.key.toLowerCase()));
  // Some keyboards need AltGr for a bracket, and that counts as Ctrl and Alt.
  const isShortcut = event.metaKey || (event.ctrlKey !== event.altKey && !"[]".includes(event.key));
  if (!action || isShortcut || isTaken(event)) return;
  event.preventDefault();
  action.act();
});

for (const { button, act } of ACTIONS) {
  if (!button) continue;
  element(button, HTMLButtonElement).addEventListener("click", (event) => {
    // After a click with a pointer, the space bar should play, and not press that button again.
    if (event.detail) board.focus({ preventScroll: true, focusVisible: false });
    act();
  });
}

if (page.patterns.length > 1) showList(page);
let player = openPattern(readAddress().index);
speedSlider.max = String(SPEEDS.length - 1);
speedSlider.addEventListener("input", () => player.setSpeed(speedSlider.valueAsNumber));
listenToPointers(board, () => player, () => (isDrawing ? Number(brushMenu.value) : null));
new ResizeObserver(() => player.resize()).observe(board);
darkTheme.addEventListener("change", () => player.redraw());
addEventListener("hashchange", followAddress);
followAddress();

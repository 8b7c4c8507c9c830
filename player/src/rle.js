// Cells from runs, and back. The runs that are read are always lifekit's own, or this file's.

/** @import { PatternData, RuleData } from "./data.js" */
import { World } from "./world.js";

const LINE_LENGTH = 70;
/** The states from 1 up are `A` to `X`, and then `pA` and so on. */
const LETTERS = 24;

/**
 * All that it takes to make a world.
 * @typedef {Pick<PatternData, "generation" | "corner" | "runs">} Snapshot
 */

/**
 * @param {RuleData} rule
 * @param {Snapshot} snapshot
 */
export function worldOf(rule, { generation, corner, runs }) {
  const world = new World(rule, BigInt(generation));
  let [x, y] = corner;
  for (const [, digits, symbol] of runs.matchAll(/(\d*)([p-y]?[A-X]|[bo.$])/g)) {
    const count = Number(digits || 1);
    if (symbol === "$") {
      [x, y] = [corner[0], y + count];
      continue;
    }
    if (symbol !== "b" && symbol !== ".") world.fill(x, y, count, stateOf(symbol));
    x += count;
  }
  return world;
}

/** @param {string} symbol */
function stateOf(symbol) {
  if (symbol === "o") return 1;
  const laps = symbol.length > 1 ? symbol.charCodeAt(0) - "o".charCodeAt(0) : 0;
  return laps * LETTERS + symbol.charCodeAt(symbol.length - 1) - "@".charCodeAt(0);
}

/**
 * @param {number} state
 * @param {RuleData} rule
 */
function symbolOf(state, rule) {
  if (rule.classes.length <= 2) return state ? "o" : "b";
  if (!state) return ".";
  const laps = Math.floor((state - 1) / LETTERS);
  const letter = String.fromCharCode("A".charCodeAt(0) + ((state - 1) % LETTERS));
  return laps ? String.fromCharCode("o".charCodeAt(0) + laps) + letter : letter;
}

/**
 * @param {World} world
 * @returns {Snapshot & { size: [number, number] }}
 */
export function snapshotOf(world) {
  /** @type {[number, number, number][]} */
  const cells = [];
  world.forEachCell((x, y, state) => cells.push([x, y, state]));
  cells.sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  const { left, top, right, bottom } = world.bounds() ?? { left: 0, top: 0, right: -1, bottom: -1 };
  /** @type {{ count: number, symbol: string }[]} */
  const runs = [];
  /** @type {(count: number, symbol: string) => void} */
  const add = (count, symbol) => {
    const last = runs.at(-1);
    if (last?.symbol === symbol) last.count += count;
    else if (count) runs.push({ count, symbol });
  };
  let [nextX, row] = [left, top];
  for (const [x, y, state] of cells) {
    add(y - row, "$");
    add(x - (y > row ? left : nextX), symbolOf(0, world.rule));
    add(1, symbolOf(state, world.rule));
    [nextX, row] = [x + 1, y];
  }
  return {
    generation: String(world.generation),
    corner: [left, top],
    size: [right - left + 1, bottom - top + 1],
    runs: runs.map(({ count, symbol }) => (count > 1 ? count + symbol : symbol)).join(""),
  };
}

/**
 * A whole RLE file.
 * @param {World} world
 * @param {Pick<PatternData, "name" | "author" | "comments">} notes
 */
export function rleOf(world, { name, author, comments }) {
  const { generation, corner, size, runs } = snapshotOf(world);
  const isPlaced = world.rule.grid || generation !== "0" || corner.some(Boolean);
  const notes = [`#N ${name}`, ...(author ? [`#O ${author}`] : []), ...comments.map((it) => `#C ${it}`)];
  // A line may end only after a whole run.
  const lines = new RegExp(`.{0,${LINE_LENGTH - 1}}[A-Xbo.$!]`, "g");
  return [
    ...(isPlaced ? [`#CXRLE Pos=${corner.join(",")} Gen=${generation}`] : []),
    ...notes.map((note) => note.replace(/[\r\n]/g, " ").trimEnd()),
    `x = ${size[0]}, y = ${size[1]}, rule = ${world.rule.name}`,
    ...(`${runs}!`.match(lines) ?? []),
    world.rule.file ?? "",
  ].join("\n");
}

// The cells and their evolution. They are kept in square tiles, and only the part of a tile that is
// next to a change is worked out again.

/** @import { Box, RuleData } from "./data.js" */
import { Grid, REACH, around, cellBox, overlap, widened } from "./grid.js";
import { Diagram } from "./rule.js";

const SHIFT = 5;
export const SIDE = 1 << SHIFT;
/** Twice as many as a page may start with. They take some 150 MB. */
const MOST_TILES = 2 ** 16;

/**
 * @typedef {object} Tile
 * @property {Box} box
 * @property {Uint8Array} cells
 * @property {Uint8Array} next
 * @property {number} population
 * @property {Box | null} awake The cells that may change in the next generation.
 */

const PITCH = SIDE + 2;
/** The classes of the cells being stepped, with a ring of their neighbours. */
const near = new Uint8Array(PITCH * PITCH);
const lastNodes = new Int32Array(SIDE);

/** @param {number} byte */
function oneIfAny(byte) {
  return (byte + 0xff) >> 8;
}

/** @param {number} bits */
function lastBit(bits) {
  return 31 - Math.clz32(bits);
}

/**
 * @param {number} x
 * @param {number} y
 */
function keyAt(x, y) {
  return (x >> SHIFT) * 2 ** 27 + (y >> SHIFT);
}

/**
 * @param {number} x
 * @param {number} y
 */
function indexAt(x, y) {
  return ((y & (SIDE - 1)) << SHIFT) | (x & (SIDE - 1));
}

export class World {
  /**
   * @param {RuleData} rule
   * @param {bigint} generation
   */
  constructor(rule, generation) {
    this.rule = rule;
    this.generation = generation;
    this.population = 0;
    this.grid = new Grid(rule.grid);
    this.diagram = Diagram.of(rule);
    /** @type {Map<number, Tile>} */
    this.tiles = new Map();
    /** @type {Tile[]} */
    this.awake = [];
    this.isAtReach = false;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  get(x, y) {
    return this.tiles.get(keyAt(x, y))?.cells[indexAt(x, y)] ?? 0;
  }

  /**
   * Sets some cells in a row, as far as they are on the grid.
   * @param {number} x
   * @param {number} y
   * @param {number} length
   * @param {number} state
   */
  fill(x, y, length, state) {
    const plane = { left: -REACH, top: -REACH, right: REACH, bottom: REACH };
    const run = overlap(overlap({ ...cellBox(x, y), right: x + length - 1 }, this.grid.box), plane);
    if (run.left > run.right || run.top > run.bottom) return;
    for (let at = run.left; at <= run.right; at++) {
      const tile = this.#tileAt(at, y);
      this.#count(tile, Number(state > 0) - Number(tile.cells[indexAt(at, y)] > 0));
      tile.cells[indexAt(at, y)] = state;
    }
    this.#wakeAround(run);
  }

  /**
   * Goes through the cells that are not dead, tile by tile.
   * @param {(x: number, y: number, state: number) => void} visit
   */
  forEachCell(visit) {
    for (const { box, cells } of this.tiles.values()) {
      for (let index = 0; index < cells.length; index++) {
        if (cells[index]) visit(box.left + (index % SIDE), box.top + (index >> SHIFT), cells[index]);
      }
    }
  }

  /** @returns {Box | null} */
  bounds() {
    /** @type {Box | null} */
    let bounds = null;
    this.forEachCell((x, y) => (bounds = around(bounds, cellBox(x, y))));
    return bounds;
  }

  /** Whether the pattern has grown too large or gone too far for another step. */
  isFull() {
    return this.tiles.size > MOST_TILES || this.isAtReach;
  }

  step() {
    const stepped = this.awake;
    const root = this.rule.roots[Number(this.generation % 2n)];
    const changes = stepped.map((tile) => this.#workOut(tile, root));
    this.awake = [];
    for (const tile of stepped) {
      [tile.cells, tile.next, tile.awake] = [tile.next, tile.cells, null];
    }
    for (const change of changes) {
      if (change) this.#wakeAround(change);
    }
    for (const { box, population, awake } of stepped) {
      if (!population && !awake) this.tiles.delete(keyAt(box.left, box.top));
    }
    this.generation++;
  }

  /**
   * Puts a tile's next generation into its `next`.
   * @param {Tile} tile
   * @param {number} root
   * @returns {Box | null} The cells whose neighbours may change in the generation after that.
   */
  #workOut(tile, root) {
    const area = tile.awake ?? tile.box;
    this.#gather(widened(area));
    const { diagram } = this;
    const { nodes } = diagram;
    const { cells, next } = tile;
    // Where even and odd generations differ, a cell that has stayed alive may still change.
    const restless = this.rule.roots[0] === this.rule.roots[1] ? 0 : 0xff;
    const count = area.right - area.left + 1;
    /** A bit for each column and each row that has a change. */
    let [columns, rows, gain] = [0, 0, 0];
    next.set(cells);
    for (let row = 0; row <= area.bottom - area.top; row++) {
      diagram.walkRow(root, near, row * PITCH, PITCH, count, lastNodes);
      const start = indexAt(area.left, area.top + row);
      let changes = 0;
      // A branch here would be taken at random, and cost more than all the rest.
      for (let column = 0; column < count; column++) {
        const old = cells[start + column];
        const state = nodes[lastNodes[column] + old];
        next[start + column] = state;
        changes |= oneIfAny((state ^ old) | (state & restless)) << column;
        gain += oneIfAny(state) - oneIfAny(old);
      }
      columns |= changes;
      if (changes) rows |= 1 << row;
    }
    this.#count(tile, gain);
    if (!rows) return null;
    return {
      left: area.left + lastBit(columns & -columns),
      top: area.top + lastBit(rows & -rows),
      right: area.left + lastBit(columns),
      bottom: area.top + lastBit(rows),
    };
  }

  /**
   * Fills `near` with what is seen in a box.
   * @param {Box} box
   */
  #gather(box) {
    const { classes } = this.diagram;
    const origin = box.top * PITCH + box.left;
    near.fill(0);
    for (let top = box.top & -SIDE; top <= box.bottom; top += SIDE) {
      for (let left = box.left & -SIDE; left <= box.right; left += SIDE) {
        const tile = this.tiles.get(keyAt(left, top));
        if (!tile) continue;
        const part = overlap(box, tile.box);
        const { cells } = tile;
        for (let y = part.top; y <= part.bottom; y++) {
          const from = indexAt(part.left, y);
          const to = (y - box.top) * PITCH + (part.left - box.left);
          for (let step = part.right - part.left; step >= 0; step--) near[to + step] = classes[cells[from + step]];
        }
      }
    }
    this.grid.forEachGhost(box, (x, y, cellX, cellY) => {
      near[y * PITCH + x - origin] = classes[this.get(cellX, cellY)];
    });
  }

  /**
   * Wakes the cells that see any in a box. Seeing is mutual, also across an edge.
   * @param {Box} box
   */
  #wakeAround(box) {
    const seen = widened(box);
    this.#wake(overlap(seen, this.grid.box));
    this.grid.forEachGhost(seen, (_x, _y, cellX, cellY) => this.#wake(cellBox(cellX, cellY)));
  }

  /** @param {Box} box */
  #wake(box) {
    this.isAtReach ||= Math.max(-box.left, -box.top, box.right, box.bottom) > REACH;
    for (let y = box.top & -SIDE; y <= box.bottom; y += SIDE) {
      for (let x = box.left & -SIDE; x <= box.right; x += SIDE) {
        const tile = this.#tileAt(x, y);
        if (!tile.awake) this.awake.push(tile);
        tile.awake = around(tile.awake, overlap(box, tile.box));
      }
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Tile}
   */
  #tileAt(x, y) {
    let tile = this.tiles.get(keyAt(x, y));
    if (!tile) {
      const [left, top] = [x & -SIDE, y & -SIDE];
      const box = { left, top, right: left + SIDE - 1, bottom: top + SIDE - 1 };
      const [cells, next] = [new Uint8Array(SIDE * SIDE), new Uint8Array(SIDE * SIDE)];
      tile = { box, cells, next, population: 0, awake: null };
      this.tiles.set(keyAt(x, y), tile);
    }
    return tile;
  }

  /**
   * @param {Tile} tile
   * @param {number} gain
   */
  #count(tile, gain) {
    tile.population += gain;
    this.population += gain;
  }
}

// The plane or a bounded grid: which cells there are, and what is seen beyond an edge.

/** @import { Box, GridData } from "./data.js" */

/** Coordinates must fit 32 bits, with room for a tile on each side. */
export const REACH = 2 ** 31 - 128;

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box} Its left is beyond its right, or its top below its bottom, if they do not overlap.
 */
export function overlap(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/**
 * @param {Box | null} a
 * @param {Box} b
 * @returns {Box}
 */
export function around(a, b) {
  if (!a) return b;
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

/**
 * @param {Box} box
 * @returns {Box}
 */
export function widened({ left, top, right, bottom }) {
  return { left: left - 1, top: top - 1, right: right + 1, bottom: bottom + 1 };
}

/**
 * @param {number} x
 * @param {number} y
 * @returns {Box}
 */
export function cellBox(x, y) {
  return { left: x, top: y, right: x, bottom: y };
}

export class Grid {
  /** @param {GridData | null} data */
  constructor(data) {
    this.width = data?.width ?? 0;
    this.height = data?.height ?? 0;
    this.seams = data?.seams ?? [];
    const left = this.width ? -Math.floor(this.width / 2) : -Infinity;
    const top = this.height ? -Math.floor(this.height / 2) : -Infinity;
    /** @type {Box} */
    this.box = {
      left,
      top,
      right: this.width ? left + this.width - 1 : Infinity,
      bottom: this.height ? top + this.height - 1 : Infinity,
    };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  contains(x, y) {
    return x >= this.box.left && x <= this.box.right && y >= this.box.top && y <= this.box.bottom;
  }

  /**
   * Goes through the places on the rim of a box that lie just outside the grid, and show a cell of it.
   * @param {Box} box
   * @param {(x: number, y: number, cellX: number, cellY: number) => void} visit
   */
  forEachGhost(box, visit) {
    if (this.contains(box.left, box.top) && this.contains(box.right, box.bottom)) return;
    const { left, top, right, bottom } = this.box;
    for (let y = box.top; y <= box.bottom; y++) {
      const down = y < top ? 0 : y > bottom ? 2 : 1;
      const stride = down === 1 ? box.right - box.left : 1;
      for (let x = box.left; x <= box.right; x += stride) {
        const seam = this.seams[3 * down + (x < left ? 0 : x > right ? 2 : 1)];
        if (!seam) continue;
        const along = down === 1 ? y : x;
        const cellX = wrap(seam.from[0] + along * seam.step[0], left, this.width);
        visit(x, y, cellX, wrap(seam.from[1] + along * seam.step[1], top, this.height));
      }
    }
  }
}

/**
 * @param {number} value
 * @param {number} first
 * @param {number} length
 */
function wrap(value, first, length) {
  return length ? first + ((((value - first) % length) + length) % length) : value;
}

// What lifekit writes into a page. `src/page/data.rs` is the other side of these types.

/**
 * A box of cells, with both its ends.
 * @typedef {{ left: number, top: number, right: number, bottom: number }} Box
 */

/**
 * One side or corner beyond a bounded grid. The place that is `n` along it shows the cell at
 * `from + n * step`, wrapped around the grid.
 * @typedef {{ from: [number, number], step: [number, number] }} Seam
 */

/**
 * @typedef {object} GridData
 * @property {number} width 0 for a side that has no end.
 * @property {number} height
 * @property {(Seam | null)[]} seams The 3 × 3 regions around the grid, in row order. Null is dead.
 */

/**
 * A rule as a decision diagram. Start at the root for the generation's parity. For each neighbour in
 * row order, add its class and look the sum up in `nodes`. Doing so once more with the cell's own
 * state gives its next state.
 * @typedef {object} RuleData
 * @property {string} name
 * @property {string | null} file The text of its rule file, for the RLE.
 * @property {number[]} nodes
 * @property {[number, number]} roots For even and odd generations.
 * @property {number[]} classes For each state.
 * @property {{ state: number, name: string }[]} brushes The states that can be drawn.
 * @property {{ light: number[], dark: number[] }} colours For each state, as 0xRRGGBB.
 * @property {boolean} isHexagonal
 * @property {GridData | null} grid
 */

/**
 * @typedef {object} PatternData
 * @property {string} name
 * @property {string | null} author
 * @property {string[]} comments
 * @property {string} verdict
 * @property {number} rule An index into the page's rules.
 * @property {string} generation In digits, since it may be too large for a number.
 * @property {[number, number]} corner Where the runs start.
 * @property {string} runs The cells, as in RLE.
 * @property {Box} view What to show at first.
 * @property {[number, number]} velocity How far the view moves in a generation.
 */

/** @typedef {{ rules: RuleData[], patterns: PatternData[] }} PageData */

/**
 * The element with this id, which must be of this type.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @returns {PageData} */
export function pageData() {
  return JSON.parse(element("data", HTMLScriptElement).text);
}

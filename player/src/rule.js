// Walking a rule's diagram for a row of cells.

/** @import { RuleData } from "./data.js" */

/** With up to this many bits for a class, a table holds the end of every walk. */
const MOST_BITS = 2;

/** @type {WeakMap<RuleData, Diagram>} */
const diagrams = new WeakMap();

export class Diagram {
  /** @param {RuleData} rule */
  static of(rule) {
    const diagram = diagrams.get(rule) ?? new Diagram(rule);
    diagrams.set(rule, diagram);
    return diagram;
  }

  /** @param {RuleData} rule */
  constructor(rule) {
    this.nodes = Int32Array.from(rule.nodes);
    this.classes = Uint8Array.from(rule.classes);
    this.lastClass = Math.max(...rule.classes);
    this.bits = 32 - Math.clz32(this.lastClass);
    /** @type {Map<number, Int32Array>} By their roots. */
    this.tables = new Map();
  }

  /**
   * Finds the last node for each cell of a row. That node has an entry for each state of the cell.
   * @param {number} root
   * @param {Uint8Array} near The classes of the cells, with those of their neighbours.
   * @param {number} start The index of the first cell's top left neighbour.
   * @param {number} pitch How far apart two rows are.
   * @param {number} count
   * @param {Int32Array} found
   */
  walkRow(root, near, start, pitch, count, found) {
    const { bits } = this;
    if (bits > MOST_BITS) {
      for (let cell = 0; cell < count; cell++) found[cell] = this.#walk(root, near, start + cell, pitch);
      return;
    }
    // A square is three columns, and the next square has two of the same.
    const table = this.tables.get(root) ?? this.#makeTable(root);
    const mask = table.length - 1;
    for (let cell = -2, at = start, square = 0; cell < count; cell++, at++) {
      const column = (((near[at] << bits) | near[at + pitch]) << bits) | near[at + 2 * pitch];
      square = ((square << (3 * bits)) | column) & mask;
      if (cell >= 0) found[cell] = table[square];
    }
  }

  /**
   * @param {number} root
   * @param {Uint8Array} near
   * @param {number} at
   * @param {number} pitch
   */
  #walk(root, near, at, pitch) {
    const { nodes } = this;
    let node = nodes[root + near[at]];
    node = nodes[node + near[at + 1]];
    node = nodes[node + near[at + 2]];
    node = nodes[node + near[at + pitch]];
    node = nodes[node + near[at + pitch + 2]];
    node = nodes[node + near[at + 2 * pitch]];
    node = nodes[node + near[at + 2 * pitch + 1]];
    return nodes[node + near[at + 2 * pitch + 2]];
  }

  /** @param {number} root */
  #makeTable(root) {
    const { bits, lastClass } = this;
    const near = new Uint8Array(9);
    const table = new Int32Array(1 << (9 * bits)).map((_, square) => {
      for (let place = 0; place < 9; place++) {
        const field = (square >> (bits * (8 - place))) & ((1 << bits) - 1);
        near[3 * (place % 3) + Math.floor(place / 3)] = Math.min(field, lastClass);
      }
      return this.#walk(root, near, 0, 3);
    });
    this.tables.set(root, table);
    return table;
  }
}

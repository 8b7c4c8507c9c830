// The mouse, fingers and pens on the canvas: one pans or draws, and two pinch.

/** @import { Player } from "./player.js" */

/** @typedef {{ x: number, y: number }} Point */

/** Zoomed far out, a short stroke would be more cells than a page can hold. */
const LONGEST_LINE = 4096;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => Player} player
 * @param {() => number | null} brush The state to draw, or null while a drag pans.
 */
export function listenToPointers(canvas, player, brush) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {{ state: number, last: Point, undo: Map<string, [Point, number]> } | null} */
  let stroke = null;

  /** @param {MouseEvent} event */
  const pointOf = (event) => ({ x: event.offsetX, y: event.offsetY });

  /** @param {Point} point */
  function cellAt(point) {
    const { x, y } = player().view.placeAt(point.x, point.y);
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  /** @param {Point} to */
  function drawLine(to) {
    if (!stroke) return;
    const { world } = player();
    const { last: from, state, undo } = stroke;
    const length = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
    for (let step = 0; step <= length && length <= LONGEST_LINE && !world.isFull(); step++) {
      const x = Math.round(from.x + ((to.x - from.x) * step) / length);
      const y = Math.round(from.y + ((to.y - from.y) * step) / length);
      if (!undo.has(`${x},${y}`)) undo.set(`${x},${y}`, [{ x, y }, world.get(x, y)]);
      world.fill(x, y, 1, state);
    }
    stroke.last = to;
    player().redraw();
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    const [state, { world }] = [brush(), player()];
    // The first finger of a pinch was not meant to draw.
    for (const [{ x, y }, old] of stroke?.undo.values() ?? []) world.fill(x, y, 1, old);
    stroke = null;
    if (state === null || pointers.size > 1 || event.button !== 0) return;
    const cell = cellAt(pointOf(event));
    player().setPlaying(false);
    stroke = { state: world.get(cell.x, cell.y) === state ? 0 : state, last: cell, undo: new Map() };
    drawLine(cell);
  });

  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pointOf(event)];
    if (!from) return;
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    if (stroke) return drawLine(cellAt(to));
    player().look((view) => {
      view.pan((to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size);
      if (!other) return;
      const [before, after] = [from, to].map(({ x, y }) => Math.hypot(x - other.x, y - other.y) || 1);
      view.zoom(after / before, (to.x + other.x) / 2, (to.y + other.y) / 2);
    });
  });

  /** @param {PointerEvent} event */
  function release(event) {
    pointers.delete(event.pointerId);
    if (stroke) player().keepEdit();
    stroke = null;
  }
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);

  // Otherwise a quick stroke counts as a fling, and the next tap only ends that.
  canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => brush() !== null && event.preventDefault());

  /** @param {WheelEvent} event */
  function zoomByWheel(event) {
    // Within another page, such as a notebook, the wheel scrolls that until the player is clicked.
    if (window !== window.top && !document.hasFocus()) return;
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 40 * event.deltaY;
    // A pinch on a touchpad comes as a slow wheel with Ctrl.
    const factor = 2 ** (-Math.max(-150, Math.min(pixels * (event.ctrlKey ? 4 : 1), 150)) / 300);
    player().look((view) => view.zoom(factor, event.offsetX, event.offsetY));
  }
  canvas.addEventListener("wheel", zoomByWheel, { passive: false });
}

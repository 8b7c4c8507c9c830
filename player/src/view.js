// A camera on a canvas, and drawing the cells through it.

/** @import { Box } from "./data.js" */
/** @import { World } from "./world.js" */
import { overlap } from "./grid.js";
import { SIDE } from "./world.js";

/** In CSS pixels a cell. */
const LARGEST_FITTED = 28;
const LARGEST = 96;
const SMALLEST = 2 ** -20;
const SMALLEST_WITH_LINES = 7;

export const darkTheme = matchMedia("(prefers-color-scheme: dark)");

/** The cells in view at one pixel each, which is then enlarged. All views share it. */
const sketch = document.createElement("canvas");

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw");
  return context;
}

/**
 * Colours as the pixels of an `ImageData`, in this machine's order of bytes.
 * @param {number[]} colours
 */
function pixelsOf(colours) {
  const bytes = colours.flatMap((colour) => [colour >> 16, colour >> 8, colour, 255]);
  return new Uint32Array(Uint8Array.from(bytes).buffer);
}

export class View {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    /** The place in the middle of the canvas, in cells. */
    this.x = 0;
    this.y = 0;
    /** The side of a cell in CSS pixels. */
    this.scale = 1;
    /** How far left of the one above it a row lies. Half a cell puts six neighbours around each. */
    this.slant = 0;
  }

  /** @param {Box} box */
  fit({ left, top, right, bottom }) {
    const height = bottom - top + 1;
    const width = right - left + 1 + this.slant * height;
    const { clientWidth, clientHeight } = this.canvas;
    const scale = Math.min(clientWidth / (1.06 * width + 2), clientHeight / (1.06 * height + 2));
    // Whole pixels make all cells alike.
    const pixels = scale * devicePixelRatio;
    const even = pixels < 2 ? scale : Math.floor(pixels) / devicePixelRatio;
    this.scale = Math.max(Math.min(even, LARGEST_FITTED), SMALLEST);
    this.x = (left + right + 1) / 2;
    this.y = (top + bottom + 1) / 2;
  }

  /**
   * The place at a point of the canvas, in cells and parts of a cell.
   * @param {number} across In CSS pixels, like `down`.
   * @param {number} down
   */
  placeAt(across, down) {
    const dx = (across - this.canvas.clientWidth / 2) / this.scale;
    const dy = (down - this.canvas.clientHeight / 2) / this.scale;
    return { x: this.x + dx + this.slant * dy, y: this.y + dy };
  }

  /**
   * Moves the cells by so many CSS pixels.
   * @param {number} across
   * @param {number} down
   */
  pan(across, down) {
    this.x -= (across + this.slant * down) / this.scale;
    this.y -= down / this.scale;
  }

  /**
   * Zooms about a point of the canvas, by default its middle.
   * @param {number} factor
   * @param {number} across
   * @param {number} down
   */
  zoom(factor, across = this.canvas.clientWidth / 2, down = this.canvas.clientHeight / 2) {
    const before = this.placeAt(across, down);
    this.scale = Math.max(Math.min(this.scale * factor, LARGEST), SMALLEST);
    const after = this.placeAt(across, down);
    this.x += before.x - after.x;
    this.y += before.y - after.y;
  }

  /** @param {World} world */
  draw(world) {
    const { canvas, slant } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (!width || !height) return;
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    const [first, last] = [this.placeAt(0, 0), this.placeAt(canvas.clientWidth, canvas.clientHeight)];
    // Zoomed out, one pixel of the sketch stands for a square of cells.
    const square = 2 ** Math.max(0, Math.ceil(-Math.log2(this.scale)));
    const left = Math.floor(first.x / square) * square;
    const top = Math.floor(first.y / square) * square;
    const seen = { left, top, right: Math.floor(last.x), bottom: Math.floor(last.y) };
    const colours = world.rule.colours[darkTheme.matches ? "dark" : "light"];
    paintSketch(world, seen, square, pixelsOf(colours));

    // From here on the unit is a cell, counted from the top left of what is seen.
    const context = contextOf(canvas);
    const size = this.scale * devicePixelRatio;
    const down = (top - first.y) * size;
    const across = (left - first.x) * size - slant * down;
    context.reset();
    context.setTransform(size, 0, -slant * size, size, Math.round(across), Math.round(down));
    const grid = overlap(seen, world.grid.box);
    const [x, y] = [grid.left - left, grid.top - top];
    const [columns, rows] = [grid.right - grid.left + 1, grid.bottom - grid.top + 1];
    if (columns <= 0 || rows <= 0) return;
    context.rect(x, y, columns, rows);
    context.clip();
    context.imageSmoothingEnabled = size * square < 2;
    context.drawImage(sketch, 0, 0, sketch.width * square, sketch.height * square);
    if (this.scale < SMALLEST_WITH_LINES) return;
    context.fillStyle = getComputedStyle(canvas).color;
    for (let column = x; column < x + columns; column++) context.fillRect(column, y, 1 / size, rows);
    for (let row = y; row < y + rows; row++) context.fillRect(x, row, columns, 1 / size);
  }
}

/**
 * @param {World} world
 * @param {Box} seen
 * @param {number} square How many cells across a pixel is.
 * @param {Uint32Array} colours
 */
function paintSketch(world, seen, square, colours) {
  const width = Math.floor((seen.right - seen.left) / square) + 1;
  const height = Math.floor((seen.bottom - seen.top) / square) + 1;
  const zoom = Math.log2(square);
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer).fill(colours[0]);
  for (const { box, cells, population } of world.tiles.values()) {
    const part = overlap(box, seen);
    if (!population || part.left > part.right) continue;
    for (let y = part.top; y <= part.bottom; y++) {
      const row = ((y - seen.top) >>> zoom) * width;
      const start = (y - box.top) * SIDE + (part.left - box.left);
      const left = part.left - seen.left;
      for (let step = part.right - part.left; step >= 0; step--) {
        const state = cells[start + step];
        // Zoomed out, a dead cell must not hide a live one.
        if (!zoom || state) pixels[row + ((left + step) >>> zoom)] = colours[state];
      }
    }
  }
  if (sketch.width !== width || sketch.height !== height) [sketch.width, sketch.height] = [width, height];
  contextOf(sketch).putImageData(image, 0, 0);
}

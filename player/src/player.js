// One pattern as it is played: its world, its clock and its camera. It knows no buttons.

/** @import { PatternData, RuleData } from "./data.js" */
/** @import { Snapshot } from "./rle.js" */
import { snapshotOf, worldOf } from "./rle.js";
import { View } from "./view.js";

/** In generations a second. */
export const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 120, 300, 1000, 5000];
/** For how many milliseconds of a frame it steps. Any more, and the controls would lag. */
const WORK_A_FRAME = 10;

export class Player {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {PatternData} pattern
   * @param {RuleData} rule
   * @param {() => void} onChange Is called whenever a frame has been drawn.
   */
  constructor(canvas, pattern, rule, onChange) {
    this.pattern = pattern;
    this.onChange = onChange;
    this.world = worldOf(rule, pattern);
    this.view = new View(canvas);
    this.view.slant = rule.isHexagonal ? 0.5 : 0;
    /** Whether the view is still the first one, and so should follow the size of the canvas. */
    this.isViewUntouched = true;
    this.view.fit(pattern.view);
    /** @type {Snapshot} What "back to the start" goes back to: the pattern, or its last edit. */
    this.start = pattern;
    this.isPlaying = false;
    /** An index into `SPEEDS`. A small pattern starts slowly enough to be followed. */
    this.speed = SPEEDS.indexOf(this.view.scale >= 20 ? 8 : this.view.scale >= 4 ? 30 : 60);
    /** @type {bigint | null} The generation that it is hurrying to. */
    this.goal = null;
    /** The generations that are due, and the time up to which they have been counted. */
    this.due = 0;
    this.clock = 0;
    /** How far the camera has moved along with a spaceship, in generations. */
    this.travelled = 0;
    this.frame = 0;
    this.timer = 0;
  }

  get isEdited() {
    return this.start !== this.pattern;
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    [this.isPlaying, this.goal, this.due, this.clock] = [isPlaying, null, 1, performance.now()];
    this.redraw();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = Math.max(0, Math.min(speed, SPEEDS.length - 1));
    this.redraw();
  }

  stepOnce() {
    this.setPlaying(false);
    this.#advance(1);
  }

  /** @param {Snapshot} start */
  restart(start = this.start) {
    this.#travel(-this.travelled);
    [this.start, this.world] = [start, worldOf(this.world.rule, start)];
    this.setPlaying(false);
  }

  /**
   * Pauses at a generation, or at the start if that is later.
   * @param {bigint} generation
   */
  goTo(generation) {
    if (generation < this.world.generation) this.restart(this.pattern);
    this.setPlaying(false);
    this.goal = generation;
    this.#hurry();
  }

  /** Makes the cells as they are now the start. */
  keepEdit() {
    [this.start, this.travelled] = [snapshotOf(this.world), 0];
    this.redraw();
  }

  /** @param {(view: View) => void} change */
  look(change) {
    this.isViewUntouched = false;
    change(this.view);
    this.redraw();
  }

  /** Fits the first view to a canvas of a new size. */
  resize() {
    if (this.isViewUntouched) {
      const { x, y } = this.view;
      this.view.fit(this.pattern.view);
      [this.view.x, this.view.y] = [x, y];
    }
    this.#draw();
  }

  redraw() {
    this.frame ||= requestAnimationFrame((time) => this.#tick(time));
  }

  close() {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.timer);
  }

  /** @param {number} time */
  #tick(time) {
    this.frame = 0;
    if (this.isPlaying) {
      // What was missed in a hidden tab or a slow frame is not made up for.
      this.due += (Math.min(Math.max(time - this.clock, 0), 100) * SPEEDS[this.speed]) / 1000;
      this.clock = time;
      // Rounding keeps the same count in each frame, though their times differ a little.
      const count = Math.round(this.due);
      this.due -= count;
      this.#advance(count);
      this.redraw();
    }
    this.#draw();
  }

  #draw() {
    this.view.draw(this.world);
    this.onChange();
  }

  /** Goes on toward the goal in slices. A timer runs even where no frames are drawn. */
  #hurry() {
    clearTimeout(this.timer);
    if (this.goal === null) return;
    this.#advance(Number(this.goal - this.world.generation));
    if (this.goal === null || this.world.generation >= this.goal) {
      this.goal = null;
      this.#draw();
    } else {
      this.timer = setTimeout(() => this.#hurry());
      this.redraw();
    }
  }

  /**
   * Steps as often as a frame has time for, and at least once.
   * @param {number} most
   */
  #advance(most) {
    const deadline = performance.now() + WORK_A_FRAME;
    for (let done = 0; done < most && (!done || performance.now() < deadline); done++) {
      if (this.world.isFull()) return this.setPlaying(false);
      this.world.step();
      if (!this.isEdited) this.#travel(1);
    }
  }

  /** @param {number} generations */
  #travel(generations) {
    this.view.x += this.pattern.velocity[0] * generations;
    this.view.y += this.pattern.velocity[1] * generations;
    this.travelled += generations;
  }
}

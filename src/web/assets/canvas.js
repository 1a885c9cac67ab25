// The canvas of a real-time game, with what its painters share: sprites and smooth motion.

import { byId } from "./dom.js";

/** @typedef {CanvasRenderingContext2D} Context */
/**
 * @typedef {object} Painter
 * @property {(scene: any, now: number) => void} update Takes the next scene.
 * @property {(ctx: Context, width: number, height: number, now: number) => void} paint
 * @property {(x: number, y: number) => [number, number]} [placeAt] The place of the world under a pixel.
 */

/** Finer pixels would cost a cheap phone its frames. */
const MAX_PIXEL_RATIO = 2;

export class Picture {
  canvas = byId("picture", HTMLCanvasElement);
  /** @type {Painter | undefined} */
  #painter;
  #request = 0;

  /** @param {Painter | undefined} painter */
  paintWith(painter) {
    cancelAnimationFrame(this.#request);
    [this.#painter, this.#request] = [painter, 0];
    // Setting the width wipes the last picture.
    Object.assign(this.canvas, { hidden: !painter, width: 1 });
  }

  /** @param {unknown} scene */
  show(scene) {
    this.#painter?.update(scene, performance.now());
    this.#request ||= requestAnimationFrame(() => this.#paint());
  }

  /** @param {MouseEvent} event */
  placeOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return this.#painter?.placeAt?.(clientX - left, clientY - top);
  }

  #paint() {
    const { canvas } = this;
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((it) => Math.round(it * ratio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const ctx = /** @type {Context} */ (canvas.getContext("2d"));
    ctx.reset();
    ctx.scale(ratio, ratio);
    this.#painter?.paint(ctx, canvas.clientWidth, canvas.clientHeight, performance.now());
    this.#request = requestAnimationFrame(() => this.#paint());
  }
}

/** A place that moves evenly from where it is shown to where it was last told to be. */
export class Tween {
  #from;
  #to;
  #start = 0;
  #ms = 1;

  /** @param {number[]} place */
  constructor(place) {
    this.#from = this.#to = place;
  }

  /**
   * @param {number[]} place
   * @param {number} now
   * @param {number} ms How long it takes to get there.
   * @param {number} reach A place that is further off is jumped to.
   */
  moveTo(place, now, ms, reach) {
    if (`${place}` === `${this.#to}`) return;
    this.#from = this.distanceTo(place) > reach ? place : this.at(now);
    [this.#to, this.#start, this.#ms] = [place, now, Math.max(ms, 1)];
  }

  /** @param {number[]} place */
  distanceTo(place) {
    return Math.hypot(...place.map((it, axis) => it - this.#to[axis]));
  }

  /** @param {number} now */
  at(now) {
    const part = Math.min(1, (now - this.#start) / this.#ms);
    return this.#from.map((from, axis) => from + (this.#to[axis] - from) * part);
  }
}

/** @type {Map<string, {path: Path2D, fill: string | null, stroke: string | null, width: number}[]>} */
const shapes = new Map();

/**
 * Draws one of the page's sprites, which are paths in a square of 32.
 * @param {Context} ctx
 * @param {string} name
 * @param {number} x The middle.
 * @param {number} y
 * @param {number} size
 * @param {{colour?: string, isFlipped?: boolean}} [options] `colour` stands for `currentColor`.
 */
export function drawSprite(ctx, name, x, y, size, { colour = "#fff", isFlipped = false } = {}) {
  if (!shapes.has(name)) {
    const paths = [...document.querySelectorAll(`#s-${name} path`)].map((it) => ({
      path: new Path2D(it.getAttribute("d") ?? ""),
      fill: it.getAttribute("fill"),
      stroke: it.getAttribute("stroke"),
      width: Number(it.getAttribute("stroke-width")),
    }));
    shapes.set(name, paths);
  }
  ctx.save();
  ctx.transform(((isFlipped ? -1 : 1) * size) / 32, 0, 0, size / 32, x, y);
  ctx.translate(-16, -16);
  ctx.lineCap = ctx.lineJoin = "round";
  for (const { path, fill, stroke, width } of shapes.get(name) ?? []) {
    ctx.fillStyle = fill === "currentColor" ? colour : (fill ?? "");
    if (fill !== "none") ctx.fill(path);
    Object.assign(ctx, { strokeStyle: stroke ?? "", lineWidth: width });
    if (stroke) ctx.stroke(path);
  }
  ctx.restore();
}

/**
 * Writes a short text with a dark edge, so that it can be read on anything.
 * @param {Context} ctx
 * @param {string} text
 * @param {number} x The middle.
 * @param {number} y
 * @param {number} size
 */
export function drawLabel(ctx, text, x, y, size, colour = "#fff") {
  const font = `800 ${size}px system-ui, sans-serif`;
  Object.assign(ctx, { font, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  Object.assign(ctx, { fillStyle: colour, strokeStyle: "#10131a", lineWidth: size / 5 });
  ctx.strokeText(text, x, y);
  ctx.fillText(text, x, y);
}

/**
 * @param {Context} ctx
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} colour
 */
export function drawDisc(ctx, x, y, radius, colour) {
  ctx.fillStyle = colour;
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  ctx.fill();
}

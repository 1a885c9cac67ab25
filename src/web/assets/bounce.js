// Paints Bounce, through a camera that follows the player.

import { Tween, drawDisc, drawLabel, drawSprite } from "./canvas.js";
import { reducedMotion } from "./dom.js";
import { paintPark } from "./park.js";
import { play } from "./sound.js";

/** @typedef {import("./canvas.js").Context} Context */
/** @typedef {[what: "hit" | "prick" | "splash" | "launch", ms: number, x: number, y: number, points: number]} Trace */
/**
 * @typedef {object} Moving Places and radii are in tenths of a unit. What is hidden is null.
 * @property {number} ms
 * @property {[x: number, y: number, facing: number]} you
 * @property {(number | null)[]} balls The x and the y of each.
 * @property {([radius: number, colour: number, slabDegrees: number | null] | null)[]} looks
 * @property {(number | null)[]} porcupines
 * @property {Trace[]} traces
 */
/** @typedef {Moving & import("./park.js").Park} Scene */

const COLOURS = ["#f0453c", "#ff8a2a", "#2fbf5b", "#e254d8", "#1fc2d6", "#8f62f2"];
const SOUNDS = /** @type {const} */ ({ hit: "score", prick: "wrong", splash: "lay", launch: "spring" });
/** The least of the world that the picture shows, and how much of that is under the lawn. */
const [ROOM_X, ROOM_Y, SOIL] = [100, 66, 11];
/** How far a slab sticks out of its ball on each side. */
const OVERHANG = 4;
const TRACE_MS = 700;
/** A tween lasts a little longer than a tick, so that a late frame makes no stop. */
const SLACK = 1.3;

export class Bounce {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Map<string, Tween>} */
  #tweens = new Map();
  /** @type {boolean[]} */
  #facesLeft = [];
  #camera = { middle: NaN, left: 0, top: 0, scale: 1 };

  /**
   * @param {Scene} scene
   * @param {number} now
   */
  update(scene, now) {
    const before = this.#scene;
    const passed = scene.ms - (before?.ms ?? scene.ms);
    const isNear = passed >= 0 && passed <= 500;
    /** @type {(name: string, place: (number | null)[], unit?: number) => void} */
    const move = (name, place, unit = 10) => {
      if (place[0] === null) return void this.#tweens.delete(name);
      const to = place.map((it) => Number(it) / unit);
      if (!this.#tweens.has(name)) this.#tweens.set(name, new Tween(to));
      this.#tweens.get(name)?.moveTo(to, now, passed * SLACK, isNear && before?.level === scene.level ? Infinity : 0);
    };
    move("ms", [scene.ms], 1);
    move("you", scene.you.slice(0, 2));
    scene.looks.forEach((_, index) => move(`ball ${index}`, scene.balls.slice(2 * index, 2 * index + 2)));
    scene.porcupines.forEach((x, index) => {
      move(`porcupine ${index}`, [x]);
      const way = Number(x) - Number(before?.porcupines[index] ?? x);
      if (way) this.#facesLeft[index] = way < 0;
    });
    for (const [what, ms] of scene.traces) if (before && isNear && ms > before.ms) play(SOUNDS[what]);
    this.#scene = scene;
  }

  /** @type {import("./canvas.js").Painter["paint"]} */
  paint(ctx, width, height, now) {
    const scene = this.#scene;
    if (!scene) return;
    const at = (/** @type {string} */ name) => this.#tweens.get(name)?.at(now) ?? [];
    const [[x, y], [ms]] = [at("you"), at("ms")];
    const { middle, left, top, scale } = this.#aim(scene, x, y, width, height);
    const isFresh = (/** @type {string} */ kind, within = TRACE_MS) =>
      scene.traces.some(([what, since]) => what === kind && ms - since < within);
    ctx.save();
    ctx.transform(scale, 0, 0, scale, -left * scale, top * scale);
    paintPark(ctx, scene, middle, reducedMotion.matches ? 0.5 : ms / 1000, isFresh("launch", 150));
    scene.porcupines.forEach((shown, index) => {
      if (shown === null) return;
      drawSprite(ctx, "porcupine", at(`porcupine ${index}`)[0], -3.4, 9.5, { isFlipped: this.#facesLeft[index] });
    });
    scene.looks.forEach((look, index) => look && paintBall(ctx, at(`ball ${index}`), look));
    const colour = isFresh("prick") ? "#ff7a6e" : "#ffd24d";
    drawSprite(ctx, "runner", x, -y, scene.park[2] * 2.4, { colour, isFlipped: scene.you[2] < 0 });
    if (!reducedMotion.matches) scene.traces.forEach((trace) => paintBurst(ctx, trace, ms));
    ctx.restore();
    for (const [, since, tenthsX, tenthsY, points] of scene.traces.filter((trace) => trace[4])) {
      const rise = 6 + (reducedMotion.matches ? 0 : (8 * Math.max(0, ms - since)) / TRACE_MS);
      const [atX, atY] = [(tenthsX / 10 - left) * scale, (top - tenthsY / 10 - rise) * scale];
      const [text, ink] = points > 0 ? [`+${points}`, "#ffd24d"] : [`${points}`, "#ff7a6e"];
      drawLabel(ctx, text, atX, atY, Math.max(20, 4.5 * scale), ink);
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {[number, number]}
   */
  placeAt(x, y) {
    const { left, top, scale } = this.#camera;
    return [left + x / scale, top - y / scale];
  }

  /**
   * Pans only once the player leaves the middle of the picture.
   * @param {Scene} scene
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  #aim({ park }, x, y, width, height) {
    const scale = Math.min(width / ROOM_X, height / ROOM_Y);
    const [half, tall] = [width / scale / 2, height / scale];
    /** @type {(value: number, low: number, high: number) => number} */
    const clamp = (value, low, high) => (low > high ? (low + high) / 2 : Math.min(Math.max(value, low), high));
    const wanted = clamp(this.#camera.middle || x, x - half / 5, x + half / 5);
    const middle = clamp(wanted, half - 2, park[0] + 2 - half);
    const top = Math.max(tall - Math.max(SOIL, (tall - park[1]) / 3), y + 8);
    return (this.#camera = { middle, left: middle - half, top, scale });
  }
}

/**
 * @param {Context} ctx
 * @param {number[]} place
 * @param {NonNullable<Moving["looks"][0]>} look
 */
function paintBall(ctx, [x, y], [tenths, colour, degrees]) {
  const radius = tenths / 10;
  drawSprite(ctx, "ball", x, -y, (radius * 32) / 14, { colour: COLOURS[colour] });
  if (degrees === null) return;
  ctx.save();
  ctx.translate(x, -y);
  ctx.rotate((-degrees * Math.PI) / 180);
  ctx.beginPath();
  ctx.roundRect(-radius - OVERHANG, -0.55, 2 * (radius + OVERHANG), 1.1, 0.5);
  Object.assign(ctx, { fillStyle: "#f4f7fb", strokeStyle: "#272e3d", lineWidth: 0.3 });
  ctx.fill();
  ctx.stroke();
  ctx.restore();
}

/**
 * @param {Context} ctx
 * @param {Trace} trace
 * @param {number} ms
 */
function paintBurst(ctx, [what, since, x, y], ms) {
  const part = Math.max(0, ms - since) / (TRACE_MS / 2);
  if (part >= 1 || (what !== "hit" && what !== "splash")) return;
  for (let index = 0; index < 8; index++) {
    const [angle, reach] = [(index * Math.PI) / 4, 3 + 7 * part];
    const colour = what === "hit" ? "#fff3b0" : "#b9e2ff";
    drawDisc(ctx, x / 10 + reach * Math.cos(angle), -y / 10 + reach * Math.sin(angle), 1 - part, colour);
  }
}

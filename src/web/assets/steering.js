// Turns held keys, thumbs on the pad and a held mouse button into a real-time game's moves.
//
// The server takes the same presses from a page as from a terminal. A key that is held is pressed
// again and again until it is let go.

import { isPageKey } from "./controls.js";
import { byId } from "./dom.js";

/**
 * @typedef {object} Scheme
 * @property {Record<string, string>} keys The move of each key, by its place.
 * @property {string} directions The moves that repeat.
 * @property {number} delay From a press to its first repeat, in milliseconds.
 * @property {number} repeat
 * @property {string} [stop] The move that is made when the last of the directions is let go.
 */

const SIDEWAYS = { ArrowLeft: "a", KeyA: "a", ArrowRight: "d", KeyD: "d", ArrowDown: "s", KeyS: "s", Space: " " };
/** @type {Record<string, Scheme>} */
const SCHEMES = {
  // A tap is shorter than the delay, so that it makes one step.
  bomberman: { keys: { ...SIDEWAYS, ArrowUp: "w", KeyW: "w", KeyB: " " }, directions: "wasd", delay: 170, repeat: 40 },
  bounce: {
    keys: { ...SIDEWAYS, ArrowUp: " ", KeyW: " ", KeyJ: " " },
    directions: "ad",
    delay: 60,
    repeat: 80,
    stop: "s",
  },
};
/** A terminal's usual key repeat. It also knows of no key-up, and repeats only the last key. */
const TERMINAL = { delay: 500, repeat: 33, stop: undefined };
const POINT_MS = 100;

export class Steering {
  /** @type {Scheme | undefined} */
  #scheme;
  #isRealTime = false;
  #isLikeTerminal = false;
  /** @type {Map<string | number, string>} The direction of each key or finger that is down, the latest last. */
  #held = new Map();
  #timer = 0;

  /**
   * @param {import("./connection.js").Send} send
   * @param {import("./canvas.js").Picture} picture
   */
  constructor(send, picture) {
    this.send = send;
    this.#takeKeys();
    this.#takePad();
    this.#takePointer(picture);
    addEventListener("blur", () => [...this.#held.keys()].forEach((source) => this.#release(source)));
  }

  /** @param {import("./game.js").Mode} mode */
  configure({ game, moves, marked }) {
    const scheme = moves === "real_time" || moves === "steps" ? SCHEMES[game ?? ""] : undefined;
    [this.#isRealTime, this.#isLikeTerminal] = [moves === "real_time", marked];
    this.#scheme = scheme && marked ? { ...scheme, ...TERMINAL } : scheme;
    if (this.#isRealTime) return;
    this.#held.clear();
    clearTimeout(this.#timer);
  }

  /**
   * @param {string | number} source
   * @param {string} move
   */
  #press(source, move) {
    if (!this.#scheme) return;
    this.send({ key: move });
    if (this.#isLikeTerminal) this.#held.clear();
    if (!this.#isRealTime || !this.#scheme.directions.includes(move)) return;
    this.#held.delete(source);
    this.#held.set(source, move);
    this.#repeatIn(this.#scheme.delay);
  }

  /** @param {string | number} source */
  #release(source) {
    if (this.#held.delete(source) && !this.#held.size && this.#scheme?.stop) this.send({ key: this.#scheme.stop });
  }

  /** @param {number} ms */
  #repeatIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const move = [...this.#held.values()].at(-1);
      if (!move || !this.#scheme) return;
      this.send({ key: move });
      this.#repeatIn(this.#scheme.repeat);
    }, ms);
  }

  #takeKeys() {
    addEventListener("keydown", (event) => {
      const isWait = event.code === "Period" && !this.#isRealTime;
      const move = this.#scheme && (isWait ? "." : this.#scheme.keys[event.code]);
      // An input method names no letter, but its keys still have their places.
      const isTyping = event.target instanceof HTMLInputElement;
      if (!move || isTyping || !(isPageKey(event) || event.key === "Process")) return;
      event.preventDefault();
      if (!event.repeat) this.#press(event.code, move);
    });
    addEventListener("keyup", (event) => this.#release(event.code));
  }

  #takePad() {
    const pad = byId("pad", HTMLElement);
    /** @type {Map<number, string | undefined>} The button that each finger is on. */
    const fingers = new Map();
    const moveOf = (/** @type {EventTarget | null} */ target) =>
      (target instanceof Element && target.closest("[data-move]")?.getAttribute("data-move")) || undefined;
    pad.oncontextmenu = (event) => event.preventDefault();
    pad.onpointerdown = (event) => {
      const move = moveOf(event.target);
      if (event.button !== 0) return;
      event.preventDefault();
      fingers.set(event.pointerId, move);
      if (move) this.#press(event.pointerId, move);
    };
    // A thumb may slide from one direction to another.
    pad.onpointermove = ({ pointerId, clientX, clientY }) => {
      const move = moveOf(document.elementFromPoint(clientX, clientY));
      if (!fingers.has(pointerId) || !move || move === fingers.get(pointerId)) return;
      if (!this.#isRealTime || !this.#scheme?.directions.includes(move)) return;
      fingers.set(pointerId, move);
      this.#press(pointerId, move);
    };
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(type, ({ pointerId }) => fingers.delete(pointerId) && this.#release(pointerId));
    }
    // A key or a screen reader clicks with no pointer.
    pad.onclick = (event) => {
      const move = moveOf(event.target);
      if (move && event.detail === 0) this.send({ key: move });
    };
  }

  /** @param {import("./canvas.js").Picture} picture */
  #takePointer(picture) {
    const { canvas } = picture;
    /** @type {PointerEvent | null} */
    let down = null;
    let timer = 0;
    // The place is sent again while the mouse rests, as the picture pans under it.
    const point = () => {
      const place = down && this.#isRealTime && picture.placeOf(down);
      if (place) this.send({ point: place });
    };
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      down = event;
      point();
      clearInterval(timer);
      timer = setInterval(point, POINT_MS);
    };
    canvas.onpointermove = (event) => (down &&= event);
    canvas.onlostpointercapture = () => {
      down = null;
      clearInterval(timer);
    };
  }
}

// The buttons under the screen: what can be chosen now, and the pad of a game.

import { byId, make } from "./dom.js";
import { mayPress } from "./settle.js";

/** @typedef {{id: string, label: string, start?: string, row: number | null, asks: string | null}} Choice */
/** @typedef {Record<"left" | "right" | "up" | "down" | "stop" | "action", string | null>} Pad */
/**
 * @typedef {object} Buttons
 * @property {Choice[]} choices
 * @property {Pad | null} pad
 * @property {boolean} steering
 * @property {boolean} mouse
 * @property {string} prompt
 * @property {boolean} secret
 * @property {number | null} fold
 */
/** @typedef {import("./connection.js").Send} Send */

const WAYS = /** @type {const} */ ([
  ["left", "←"],
  ["up", "↑"],
  ["down", "↓"],
  ["right", "→"],
]);
/** Sooner than a game takes a held key for one that was let go. */
const REPEAT_MS = 80;
/** A tap is shorter, so that it makes one move. */
const HOLD_MS = 220;

/**
 * @param {Choice[]} choices
 * @param {HTMLElement[]} lines The screen's rows.
 * @param {(choice: Choice) => void} choose
 */
export function showChoices(choices, lines, choose) {
  for (const line of lines) Object.assign(line, { onclick: null }).classList.remove("clickable");
  const buttons = choices.map((choice) => {
    const { id, label, row, asks } = choice;
    const button = make("button", "", label);
    button.onclick = (event) => mayPress(id, event) && (!asks || confirm(asks)) && choose(choice);
    if (row !== null) Object.assign(lines[row], { onclick: button.onclick }).classList.add("clickable");
    return button;
  });
  byId("choices", HTMLElement).replaceChildren(...buttons);
}

export class PadButtons {
  #element = byId("pad", HTMLElement);
  #shown = "";
  /** @type {HTMLElement | null} */
  #held = null;
  #timer = 0;

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
  }

  /**
   * @param {Pad | null} pad
   * @param {boolean} repeats In a game of turns, a finger that rests must not walk on.
   */
  show(pad, repeats) {
    // A button that is replaced loses the finger on it.
    const wanted = JSON.stringify([pad, repeats]);
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    clearTimeout(this.#timer);
    this.#element.hidden = !pad;
    const directions = make("div", "directions");
    this.#element.replaceChildren(directions);
    for (const [way, arrow] of WAYS) {
      const key = pad?.[way];
      if (!key) continue;
      const button = this.#button(way, arrow, key);
      button.setAttribute("aria-label", way);
      if (repeats) this.#repeat(button, key, pad.stop);
      directions.append(button);
    }
    if (pad?.action) this.#element.append(this.#button("action primary", pad.action, " "));
  }

  /**
   * @param {string} className
   * @param {string} label
   * @param {string} key
   * @returns {HTMLElement}
   */
  #button(className, label, key) {
    const button = make("button", className, label);
    // A keyboard has the keys themselves.
    button.tabIndex = -1;
    button.oncontextmenu = (event) => event.preventDefault();
    button.onpointerdown = (event) => {
      event.preventDefault();
      button.setPointerCapture(event.pointerId);
      if (event.button === 0) this.send({ key });
    };
    // A screen reader clicks with no pointer.
    button.onclick = (event) => event.detail === 0 && this.send({ key });
    return button;
  }

  /**
   * @param {HTMLElement} button
   * @param {string} key
   * @param {string | null} stop
   */
  #repeat(button, key, stop) {
    const again = () => {
      this.send({ key });
      this.#timer = setTimeout(again, REPEAT_MS);
    };
    button.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      clearTimeout(this.#timer);
      this.#held = button;
      this.#timer = setTimeout(again, HOLD_MS);
    });
    button.addEventListener("lostpointercapture", () => {
      if (this.#held !== button) return;
      clearTimeout(this.#timer);
      if (stop) this.send({ key: stop });
    });
  }
}

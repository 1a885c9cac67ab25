// Takes the keyboard and the mouse to the server.

import { isOffline } from "./connection.js";
import { byId, clipped, isComposing, takePastedLines } from "./dom.js";

/** @typedef {import("./connection.js").Send} Send */

const NAMED = ["Enter", "Backspace", "Delete", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End"];
const WHEEL_GAP_MS = 150;

/**
 * With a keyboard, each key goes out as it is pressed. With a finger, a line is written in
 * the field and then sent, as a phone's keyboard rewrites what was typed.
 * @param {HTMLInputElement} field
 * @param {boolean} touch
 * @param {Send} send
 */
export function takeKeys(field, touch, send) {
  const take = () => {
    const text = clipped(field.value);
    field.value = "";
    return text;
  };
  byId("typing", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    send(field.value ? { line: take() } : { key: "Enter" });
    // The keyboard would hide half of the answer.
    if (touch) field.blur();
  };
  const flush = () => field.value && send({ text: take() });
  takePastedLines((line) => {
    if (touch) return send({ line });
    send({ text: line });
    send({ key: "Enter" });
  }, "keys");
  if (!touch) {
    // Text comes through the field, so that accents, other scripts and pasting work.
    field.addEventListener("compositionstart", () => document.body.classList.add("composing"));
    field.addEventListener("compositionend", () => document.body.classList.remove("composing"));
    field.addEventListener("input", (event) => (event instanceof InputEvent && event.isComposing) || flush());
    field.addEventListener("compositionend", flush);
    addEventListener("click", () => getSelection()?.type !== "Range" && !isOffline() && field.focus());
    field.focus();
  }
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const command = (event.ctrlKey && !event.altKey) || event.metaKey;
    const onControl = target instanceof Element && target.matches("a, button");
    const place = /^Key([A-Z])$/.exec(event.code)?.[1].toLowerCase();
    if (place && isSteering() && !command && !event.altKey) {
      event.preventDefault();
      // A dead key and an input method name no letter.
      return send([...key].length === 1 ? { place: [place, key] } : { key: place });
    }
    if (isComposing(event)) return void (touch || field.focus());
    if ((touch && target === field) || (onControl && [" ", "Enter"].includes(key))) return;
    if (NAMED.includes(key) ? !command && !event.altKey : touch && !command && key.length === 1) {
      event.preventDefault();
      if (!touch) flush();
      // A held Enter would go through every menu.
      if (!(event.repeat && key === "Enter")) send({ key });
    } else if (!touch && (command ? key === "v" : key.length === 1 || key === "Dead")) field.focus();
  });
}

/** @returns {boolean} Whether keys are a game's moves, which go by their places on the keyboard. */
function isSteering() {
  return document.body.classList.contains("steering");
}

/**
 * @param {import("./screen.js").Screen} screen
 * @param {Send} send
 */
export function takeMouse(screen, send) {
  const { element } = screen;
  const wanted = () => element.classList.contains("takes-mouse");
  /** The cell at which the button is down. */
  let down = "";
  let turned = 0;
  element.onpointerdown = (event) => {
    if (!wanted() || event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    down = `${screen.cellAt(event)}`;
    send({ press: screen.cellAt(event) });
  };
  element.onpointermove = (event) => {
    const cell = screen.cellAt(event);
    if (!down || down === `${cell}`) return;
    down = `${cell}`;
    send({ drag: cell });
  };
  element.onlostpointercapture = () => {
    if (down) send({ release: down.split(",").map(Number) });
    down = "";
  };
  element.oncontextmenu = (event) => {
    if (!wanted()) return;
    event.preventDefault();
    send({ mark: screen.cellAt(event) });
  };
  element.onwheel = (event) => {
    if (!wanted() || event.ctrlKey || !event.deltaY) return;
    event.preventDefault();
    // A touchpad reports many times for one stroke.
    if (event.timeStamp < turned + WHEEL_GAP_MS) return;
    turned = event.timeStamp;
    send({ key: event.deltaY < 0 ? "WheelUp" : "WheelDown" });
  };
}

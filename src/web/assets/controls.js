// The web game's buttons and forms, and the keys that press them.

import { noteChoice } from "./address.js";
import { isOffline } from "./connection.js";
import { byId, clipped, isComposing, takePastedLines } from "./dom.js";
import { mayPress } from "./settle.js";

/** @typedef {import("./connection.js").Send} Send */

const COPIED_MS = 1500;

/**
 * @param {Send} send
 * @param {() => void} onPointerPress Takes the focus back to the game, whose keys a button would swallow.
 */
export function takeControls(send, onPointerPress) {
  const settings = byId("settings", HTMLElement);
  /** @param {unknown} message */
  const choose = (message) => {
    settings.hidePopover();
    noteChoice();
    send(message);
  };
  /**
   * @param {HTMLButtonElement} button
   * @param {UIEvent} event
   */
  const press = (button, event) => mayPress(button.value, event) && choose({ choice: button.value });

  addEventListener("click", (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (!button) return;
    if (button.dataset.copies) copy(button, byId(button.dataset.copies, HTMLElement));
    if (!button.value) return;
    press(button, event);
    if (event.detail > 0) onPointerPress();
  });
  addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const field = /** @type {HTMLInputElement} */ (form.querySelector("input"));
    const text = clipped(field.value);
    if (!text.trim()) return;
    if (field.id !== "line") return choose({ answer: [form.id, text] });
    choose({ line: text });
    field.value = "";
  });
  takePastedLines((line) => line.trim() && send({ line }), "line");
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.id === "seek") send({ answer: ["seek", target.value] });
  });
  addEventListener("keydown", (event) => {
    // A held Enter would go through every menu.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (event.defaultPrevented || !isPageKey(event) || (event.repeat && !event.code.startsWith("Arrow"))) return;
    const code = event.key === "Enter" ? "Enter" : event.code;
    const button = [...document.querySelectorAll("button")].find((it) => it.dataset.keys?.split(" ").includes(code));
    if (!button) return;
    event.preventDefault();
    press(button, event);
  });
  settings.addEventListener("toggle", () => settings.matches(":popover-open") && send("away"));
}

/**
 * Whether a key is the page's to take, and not the browser's, a field's or a focused button's.
 * @param {KeyboardEvent} event
 */
export function isPageKey(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.altKey || event.metaKey || isComposing(event)) return false;
  if (isOffline() || document.querySelector(":popover-open")) return false;
  if (target instanceof HTMLInputElement) return target.id === "line" && !target.value;
  return !(target instanceof Element && target.matches("a, button") && [" ", "Enter"].includes(key));
}

/**
 * The newer clipboard interface is only for pages with TLS, which a classroom's server often lacks.
 * @param {HTMLButtonElement} button
 * @param {HTMLElement} source
 */
function copy(button, source) {
  const text = source instanceof HTMLAnchorElement ? source.href : (source.textContent ?? "");
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  };
  addEventListener("copy", fill);
  getSelection()?.selectAllChildren(source.hidden ? button : source);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill);
  if (source.hidden) getSelection()?.removeAllRanges();
  if (!isCopied || button.textContent === "Copied") return;
  const label = button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), COPIED_MS);
}

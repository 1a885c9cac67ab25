// Small helpers that every script uses.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${id}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * @param {Response} response
 * @returns {Promise<Document>}
 */
export async function pageOf(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** More than a line holds, so that the server says so, and less than a message does. */
const MAX_TEXT = 2000;

/** @param {string} text */
export function clipped(text) {
  return [...text].slice(0, MAX_TEXT).join("");
}

/**
 * Whether a key belongs to an input method. Safari ends the composition before the Enter that
 * confirms it, which then only has the code for such keys.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/**
 * A field would join the lines of a paste. This gives each finished one to `take` instead, and
 * leaves the rest in the field, as a terminal does.
 * @param {(line: string) => void} take
 * @param {string} id The field's.
 */
export function takePastedLines(take, id) {
  addEventListener("paste", (event) => {
    const { target: field, clipboardData } = event;
    const lines = clipboardData?.getData("text").split(/\r\n?|\n/) ?? [];
    if (!(field instanceof HTMLInputElement) || field.id !== id || lines.length < 2) return;
    event.preventDefault();
    lines[0] = field.value + lines[0];
    field.value = lines.pop() ?? "";
    for (const line of lines) take(clipped(line));
    field.dispatchEvent(new InputEvent("input"));
  });
}

/**
 * A stored text, which is empty until it is set. With storage switched off, it lasts until a reload.
 * @param {() => Storage} storage
 * @param {string} name
 */
export function preference(storage, name) {
  let value = "";
  try {
    value = storage().getItem(name) ?? "";
  } catch {
    // Storage is switched off.
  }
  return {
    get: () => value,
    /** @param {string} chosen */
    set(chosen) {
      value = chosen;
      try {
        storage().setItem(name, value);
      } catch {
        // Storage is switched off.
      }
    },
  };
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

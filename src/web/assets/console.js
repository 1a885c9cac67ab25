// For every page of the console. The server acts once on a form that is sent twice, but the second
// click of a double click may land on the next page, where another button stands in that place.

import { forgetAllDrafts } from "./draft.js";
import { refillRefusedForms } from "./refill.js";

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 12;
const LAST_CLICK = "boomhall-last-click";
const LEAVES_PAGE = "a[href], form[method=post]:not(#create) button";

/**
 * Browsers count a mouse's clicks across pages, but not always a finger's taps.
 * @param {MouseEvent} event
 */
function isSecondClick({ detail, clientX, clientY }) {
  const now = Date.now();
  try {
    /** @type {number[]} */
    const [time, x, y] = JSON.parse(sessionStorage.getItem(LAST_CLICK) ?? "[]");
    const isNear = Math.hypot(clientX - x, clientY - y) < DOUBLE_CLICK_PIXELS;
    if (isNear && Math.abs(now - time) < DOUBLE_CLICK_MS) return true;
    sessionStorage.setItem(LAST_CLICK, JSON.stringify([now, clientX, clientY]));
  } catch {
    // Storage is switched off.
  }
  return detail > 1;
}

addEventListener(
  "click",
  (event) => {
    const control = event.target instanceof Element && event.target.closest(LEAVES_PAGE);
    // A click that the keyboard makes has no count.
    if (control && event.detail > 0 && isSecondClick(event)) event.preventDefault();
  },
  { capture: true },
);

// A page that Back restores from memory has forms that have been sent already.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

for (const field of document.querySelectorAll("[data-own-zone]")) {
  field.setAttribute("value", Intl.DateTimeFormat().resolvedOptions().timeZone);
}
refillRefusedForms();
if (document.getElementById("signed-out")) forgetAllDrafts();

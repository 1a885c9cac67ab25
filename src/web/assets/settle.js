// Makes new controls wait a moment. The second click of a double click, or a thumb that is still
// tapping as a game ends, would otherwise press whatever has come up under it.

const AFTER_CLICK_MS = 350;
const AFTER_PLAY_MS = 800;
/** Clicks that keep coming put the end of the wait off, but only for so long. */
const LONGEST_MS = 3000;

/** The controls that may be pressed during the wait, as they were there before it. */
let settled = new Set([""]);
let shown = new Set([""]);
let wasPlaying = false;
let [changedAt, waitsUntil, timer] = [0, 0, 0];
/** The wait follows a game, whose keys may still be pressed too. */
let holdsKeys = false;

/**
 * @param {string[]} ids All the controls that are on the screen now.
 * @param {boolean} isPlaying Whether the screen has a pad.
 */
export function noteControls(ids, isPlaying) {
  const hasEnded = wasPlaying && !isPlaying;
  if (hasEnded || ids.some((id) => !shown.has(id))) {
    const isWaiting = performance.now() < waitsUntil;
    if (!isWaiting) settled = shown;
    if (hasEnded) settled = new Set();
    holdsKeys = hasEnded || (holdsKeys && isWaiting);
    changedAt = performance.now();
    wait(hasEnded ? AFTER_PLAY_MS : AFTER_CLICK_MS);
  }
  [shown, wasPlaying] = [new Set(ids), isPlaying];
}

/**
 * @param {string} id
 * @param {UIEvent} event A click that a key makes has no count.
 */
export function mayPress(id, event) {
  const now = performance.now();
  if (settled.has(id) || (event.detail === 0 && !holdsKeys)) return true;
  // A double click may be slower than the wait.
  if (now >= waitsUntil) return event.detail < 2 || now > changedAt + 2 * AFTER_CLICK_MS;
  if (event.detail > 0 && now < changedAt + LONGEST_MS) wait(AFTER_CLICK_MS);
  return false;
}

/** @param {number} ms */
function wait(ms) {
  waitsUntil = Math.max(waitsUntil, performance.now() + ms);
  document.body.classList.add("settling");
  clearTimeout(timer);
  timer = setTimeout(() => document.body.classList.remove("settling"), waitsUntil - performance.now() + 1);
}

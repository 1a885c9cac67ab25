// Keeps the address bar and the session in step, so that Back, a reload and a link work.

/** @typedef {Record<string, string>} Address */

/** A screen that comes this soon after a choice is that choice's. */
const ANSWER_MS = 5000;
let chosenAt = -Infinity;

/** @returns {Address} */
export function currentAddress() {
  return Object.fromEntries(new URLSearchParams(location.search.slice(0, 1000)));
}

/** Only a screen that the player has chosen gets its own entry in the history. */
export function noteChoice() {
  chosenAt = performance.now();
}

/** @param {Address} address */
export function showAddress(address) {
  const query = `${new URLSearchParams(address)}`.replace(/=(&|$)/g, "$1");
  const url = query ? `/?${query}` : "/";
  if (url === location.pathname + location.search) return;
  // A run and its result share an entry, as there is no way back into a run that has ended.
  const isSameRun = ["play", "result"].some((name) => name in currentAddress()) && "result" in address;
  const isChosen = performance.now() < chosenAt + ANSWER_MS;
  history[isChosen && !isSameRun ? "pushState" : "replaceState"](null, "", url);
  chosenAt = -Infinity;
}

/** @param {import("./connection.js").Send} send */
export function followHistory(send) {
  addEventListener("popstate", () => {
    chosenAt = -Infinity;
    if (!location.hash) send({ open: currentAddress() });
  });
}

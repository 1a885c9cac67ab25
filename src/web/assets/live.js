// Keeps a page up to date: fetches it again, and changes only what differs in the parts that
// are marked as live.

import { make, pageOf } from "./dom.js";
import { morph } from "./morph.js";

const POLL_MS = 1000;
const PATIENCE_MS = 5000;

const offline = make("p", "offline", "Not live: the server does not answer. Trying again…");
let fetchedAt = performance.now();

// A projector's key goes in a header, as a proxy may log the address of every poll.
const address = new URL(location.href);
const headers = new Headers({ "X-Live": "1" });
const key = address.searchParams.get("key");
if (key) headers.set("X-Projector-Key", encodeURIComponent(key.trim()));
address.searchParams.delete("key");

/** @returns {Promise<boolean>} Whether the server answered. */
async function refresh() {
  const answer = await fetch(address, { headers, signal: AbortSignal.timeout(PATIENCE_MS) });
  // Signed out, or deleted: the error page says which, and takes the marks off the screen.
  if ([403, 404].includes(answer.status)) location.reload();
  if (!answer.ok) return false;
  const page = await pageOf(answer);
  for (const part of document.querySelectorAll("[data-live]")) morph(part, page.getElementById(part.id) ?? part);
  fetchedAt = performance.now();
  dispatchEvent(new Event("refresh"));
  return true;
}

async function poll() {
  if (!document.hidden) offline.hidden = await refresh().catch(() => false);
  setTimeout(poll, POLL_MS);
}

/** Counts on between answers, but not for a server that has gone, whose clock stands still. */
function tick() {
  const passed = Math.min(performance.now() - fetchedAt, 2 * POLL_MS);
  for (const clock of document.querySelectorAll("[data-left]")) {
    const seconds = Math.ceil(Math.max(0, Number(clock.getAttribute("data-left")) - passed) / 1000);
    const text = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
    if (clock.textContent !== text) clock.textContent = text;
  }
}

if (document.querySelector("[data-live]")) {
  setTimeout(poll, POLL_MS);
  document.body.append(Object.assign(offline, { role: "status", hidden: true }));
  setInterval(tick, 100);
}
document.getElementById("print")?.addEventListener("click", () => print());

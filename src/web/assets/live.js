// Keeps a page up to date: fetches it again, and changes only what differs in the parts that
// are marked as live. So focus, selection and half-typed text stay.

import { make, pageOf } from "./dom.js";

const POLL_MS = 1000;
const PATIENCE_MS = 5000;

const offline = make("p", "offline", "Not live: the server does not answer. Trying again…");
let fetchedAt = performance.now();

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  // A button must not turn into another under a finger, nor a field keep text that was meant for another.
  /** @type {(node: Node) => string} */
  const role = (node) =>
    (node instanceof Element ? `${node.nodeName} ${node.getAttribute("name")}` : node.nodeName) +
    (node instanceof HTMLButtonElement ? node.value : "");
  if (role(old) !== role(fresh)) return void old.parentNode?.replaceChild(fresh, old);
  if (!(old instanceof Element && fresh instanceof Element)) return void (old.nodeValue = fresh.nodeValue);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  news.forEach((node, index) => (index < olds.length ? morph(olds[index], node) : old.append(node)));
  olds.slice(news.length).forEach((node) => node.remove());
}

/** @returns {Promise<boolean>} Whether the server answered. */
async function refresh() {
  const answer = await fetch(location.href, { headers: { "X-Live": "1" }, signal: AbortSignal.timeout(PATIENCE_MS) });
  // Signed out, or deleted: the error page says which, and takes the marks off the screen.
  if ([403, 404].includes(answer.status)) location.reload();
  if (!answer.ok) return false;
  const page = await pageOf(answer);
  for (const part of document.querySelectorAll("[data-live]")) morph(part, page.getElementById(part.id) ?? part);
  fetchedAt = performance.now();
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
document.getElementById("fullscreen")?.addEventListener("click", () => document.documentElement.requestFullscreen());

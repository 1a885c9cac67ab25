// The page that plays: joins the link, the screen and the controls, and remembers who is playing.

import { PadButtons, showChoices } from "./buttons.js";
import { byId, pageOf } from "./dom.js";
import { takeKeys, takeMouse } from "./input.js";
import { Link } from "./link.js";
import { Screen } from "./screen.js";

/** @typedef {Partial<Record<"name" | "key" | "code" | "line", string | null>>} Identity */
/** @typedef {{identity?: Identity, ticket?: string, door?: string}} Memory `door` is the code of the link that was opened. */
/**
 * @typedef {import("./screen.js").Patch & Memory & {
 *   buttons?: import("./buttons.js").Buttons, bye?: string, then?: "retry" | "ask" | "forget"
 * }} Message
 */

const STORE = "boomhall";
const TITLE = document.title;

const stage = byId("stage", HTMLElement);
const field = byId("keys", HTMLInputElement);
const retry = byId("retry", HTMLButtonElement);
/** A page that only watches or replays leaves the tab's player alone. */
const errand = stage.dataset.line;
const touch = matchMedia("(pointer: coarse)").matches;
document.body.classList.toggle("touch", touch);

const screen = new Screen(stage, byId("screen", HTMLElement));
let memory = recall();
/** @type {import("./buttons.js").Choice[]} */
let choices = [];
let size = "";

/** @type {Link<Message>} */
const link = new Link(stage.dataset.socket ?? "", { onOpen, onMessage, onLost, beat: "beat" });
/** @type {import("./buttons.js").Send} */
const send = (message) => link.send(message);
const pad = new PadButtons(send);

/** @returns {Memory} */
function recall() {
  if (errand !== undefined) return {};
  /** @type {Memory} */
  let kept = {};
  try {
    kept = JSON.parse(sessionStorage.getItem(STORE) ?? "{}");
  } catch {
    // With storage switched off, only a reload forgets the player.
  }
  const door = new URLSearchParams(location.hash.slice(1)).get("join");
  if (!door) return kept;
  // The next desk can read the address bar.
  history.replaceState(null, "", location.pathname);
  // Scanning the class's code again must not lose the seat that it gave.
  return door === kept.door && kept.identity?.code ? kept : { ...kept, door, identity: { code: door } };
}

/** @param {Memory} more */
function remember(more) {
  memory = { ...memory, ...more };
  try {
    if (errand === undefined) sessionStorage.setItem(STORE, JSON.stringify(memory));
  } catch {
    // As in recall.
  }
}

function onOpen() {
  size = `${screen.wantedSize()}`;
  const who = errand === undefined ? memory.identity : { name: "", line: errand };
  send({ hello: { ...who, ticket: memory.ticket, size: screen.wantedSize() } });
}

/** @param {Message} message */
function onMessage(message) {
  const { bye, then, buttons, identity, ticket, title } = message;
  if (bye !== undefined) {
    if (then === "retry") return;
    if (then === "forget") remember({ identity: {} });
    link.close();
    return tell(bye, true);
  }
  if (ticket) {
    remember({ ticket });
    tell("");
  }
  if (identity) remember({ identity });
  if (title !== undefined) document.title = title || TITLE;
  screen.apply(message);
  if (buttons) offer(buttons);
  if (buttons || message.size) {
    const hadFocus = byId("choices", HTMLElement).contains(document.activeElement);
    showChoices(choices, screen.lines(), choose);
    if (hadFocus && !touch) field.focus();
  }
}

/** @param {import("./buttons.js").Buttons} buttons */
function offer(buttons) {
  choices = buttons.choices;
  pad.show(buttons.pad, buttons.steering);
  screen.showCursor(!buttons.steering);
  screen.mayFoldAt(buttons.fold);
  screen.element.classList.toggle("takes-mouse", buttons.mouse);
  document.body.classList.toggle("steering", buttons.steering);
  field.placeholder = buttons.prompt.replace("> ", "");
  field.type = buttons.secret && touch ? "password" : "text";
}

/** @param {import("./buttons.js").Choice} choice */
function choose({ line, key, start }) {
  if (touch) field.value = start ?? "";
  if (start === undefined) return send(key === undefined ? { line } : { key });
  if (!touch) send({ start });
  field.focus();
}

async function onLost() {
  tell("The connection is lost. Trying again…");
  // A WebSocket that is refused does not say why, but a page does.
  const answer = await fetch("/").catch(() => null);
  const why = answer && !answer.ok && (await pageOf(answer)).getElementById("problem")?.textContent;
  if (why && !byId("notice", HTMLElement).hidden) tell(why);
}

/**
 * @param {string} text Empty to take the notice away.
 * @param {boolean} asks Whether it waits for the player.
 */
function tell(text, asks = false) {
  byId("notice-text", HTMLElement).textContent = text;
  byId("notice", HTMLElement).hidden = !text;
  retry.hidden = !asks;
  if (asks) retry.focus();
  else if (!touch) field.focus();
}

retry.onclick = () => link.open();
new ResizeObserver(() => {
  if (size !== `${screen.wantedSize()}`) send({ size: screen.wantedSize() });
  size = `${screen.wantedSize()}`;
}).observe(stage);
document.addEventListener("visibilitychange", () => document.hidden && send("away"));
addEventListener("hashchange", () => location.reload());
takeKeys(field, touch, send);
takeMouse(screen, send);
link.open();

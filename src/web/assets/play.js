// The page that plays: joins the link, the screen and the controls.

import { PadButtons, showChoices } from "./buttons.js";
import { byId, make, pageOf } from "./dom.js";
import { takeKeys, takeMouse } from "./input.js";
import { Link } from "./link.js";
import { Memory } from "./memory.js";
import { Screen } from "./screen.js";

/** @typedef {import("./memory.js").Identity} Identity */
/**
 * @typedef {import("./screen.js").Patch & {
 *   identity?: Identity, ticket?: string, buttons?: import("./buttons.js").Buttons,
 *   bye?: string, then?: "retry" | "ask" | "forget"
 * }} Message
 */

const TITLE = document.title;

const stage = byId("stage", HTMLElement);
const field = byId("keys", HTMLInputElement);
/** A page that only watches or replays leaves the tab's player alone. */
const openingLine = stage.dataset.line;
const touch = matchMedia("(pointer: coarse)").matches;
document.body.classList.toggle("touch", touch);

const screen = new Screen(stage, byId("screen", HTMLElement));
const memory = new Memory(openingLine === undefined);
/** @type {import("./buttons.js").Choice[]} */
let choices = [];
let size = "";

/** @type {Link<Message>} */
const link = new Link(stage.dataset.socket ?? "", { onOpen, onMessage, onLost, beat: "beat" });
/** @type {import("./buttons.js").Send} */
const send = (message) => link.send(message);
const pad = new PadButtons(send);

/**
 * Connects as somebody, or with nobody at the name prompt.
 * @param {Identity} identity
 */
function connect(identity) {
  memory.keep({ identity });
  tell("");
  link.open();
}

/**
 * Waits for whoever is at the computer to say who they are. Meanwhile the tab has forgotten
 * its player, so a reload is a fresh start.
 * @param {string} text
 * @param {Identity} earlier
 * @param {Identity} fresh Who somebody else comes in as.
 */
function ask(text, earlier, fresh = {}) {
  memory.keep({ identity: fresh });
  const owner = earlier.student ?? earlier.name;
  // A click asks for the seat, so it may be taken from another device.
  const again = () => connect({ ...earlier, occupancy: null });
  const afresh = () => {
    // The ticket would send away the tab that this one is a copy of.
    memory.keep({ ticket: undefined });
    connect(fresh);
  };
  // A guest has nothing to come back to, and on a full server may need to give a seat code.
  if (!owner) return tell(text, [["Connect again", earlier.code ? again : afresh]]);
  tell(text, [
    ["Start afresh", afresh],
    [`Continue as ${owner}`, again],
  ]);
}

/** Also hides the last screen, which may show a code, a key or a map. */
function hangUp() {
  link.close();
  document.body.classList.remove("seated");
  document.body.classList.add("closed");
}

/** @param {boolean} isReload After Back or in a reopened tab, somebody else may be at the computer. */
function start(isReload) {
  const { identity } = memory;
  const code = takeLinkCode();
  const hasSecret = identity.student ?? (identity.key && identity.name);
  const question = `This tab was last used by ${hasSecret}.`;
  if (code && code === identity.join_code) ask(question, identity, { code });
  else if (code) connect({ code });
  else if (hasSecret && !isReload) ask(question, identity);
  else connect(identity);
}

/** @returns {string | undefined} The code in an address like `/#join=CODE`. */
function takeLinkCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("join");
  if (!code || openingLine !== undefined) return undefined;
  // The next desk can read the address bar.
  history.replaceState(null, "", location.pathname);
  return code;
}

function onOpen() {
  size = `${screen.wantedSize()}`;
  const who = openingLine === undefined ? memory.identity : { name: "", line: openingLine };
  send({ hello: { ...who, ticket: memory.ticket, size: screen.wantedSize() } });
}

/** @param {Message} message */
function onMessage(message) {
  const { bye, then, buttons, identity, ticket, title } = message;
  if (bye !== undefined) {
    if (then === "retry") return;
    hangUp();
    return ask(bye, then === "forget" ? {} : memory.identity);
  }
  if (ticket) {
    memory.keep({ ticket });
    document.body.classList.remove("closed");
    tell("");
  }
  if (identity) {
    memory.keep({ identity });
    document.body.classList.toggle("seated", Boolean(identity.student));
  }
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
  // The cells of a map with a side panel are too small for a finger, and a slip would cost a guess.
  screen.element.classList.toggle("takes-mouse", buttons.mouse && !(touch && buttons.fold !== null));
  document.body.classList.toggle("steering", buttons.steering);
  field.placeholder = buttons.prompt.replace("> ", "");
  field.type = buttons.secret && touch ? "password" : "text";
}

/** @param {import("./buttons.js").Choice} choice */
function choose({ id, start }) {
  if (touch) field.value = start ?? "";
  if (start === undefined) return send({ choice: id });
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
 * @param {[label: string, action: () => void][]} answers The first is the one that Enter gives.
 */
function tell(text, answers = []) {
  byId("notice-text", HTMLElement).textContent = text;
  byId("notice", HTMLElement).hidden = !text;
  const buttons = answers.map(([label, onclick], index) =>
    Object.assign(make("button", index ? "" : "primary", label), { onclick }),
  );
  byId("answers", HTMLElement).replaceChildren(...buttons);
  if (buttons.length) buttons[0].focus();
  else if (!touch) field.focus();
}

new ResizeObserver(() => {
  if (size !== `${screen.wantedSize()}`) send({ size: screen.wantedSize() });
  size = `${screen.wantedSize()}`;
}).observe(stage);
document.addEventListener("visibilitychange", () => document.hidden && send("away"));
addEventListener("hashchange", () => location.reload());
// Back can bring up this page as it was left, with a player who has gone since.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  memory.load();
  start(false);
});
addEventListener("pagehide", hangUp);
takeKeys(field, touch, send);
takeMouse(screen, send);
start(memory.isReload());

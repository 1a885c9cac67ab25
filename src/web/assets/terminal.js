// The page with a terminal's grid: joins the connection, the screen and the controls.

import { PadButtons, showChoices } from "./buttons.js";
import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { takeKeys, takeMouse } from "./input.js";
import { Screen } from "./screen.js";
import { noteControls } from "./settle.js";

/** @typedef {import("./screen.js").Patch & {buttons?: import("./buttons.js").Buttons}} Message */

const TITLE = document.title;

const stage = byId("stage", HTMLElement);
const field = byId("keys", HTMLInputElement);
const path = stage.dataset.socket ?? "";
let openingLine = stage.dataset.line;
const touch = matchMedia("(pointer: coarse)").matches;
document.body.classList.toggle("touch", touch);

const screen = new Screen(stage, byId("screen", HTMLElement));
/** @type {import("./buttons.js").Choice[]} */
let choices = [];
let size = "";

// The console's replay has a socket of its own, and leaves the tab's player alone.
/** @type {Connection<Message>} */
const connection = new Connection(path, { hello, onMessage }, path === "/play");
const { send } = connection;
const pad = new PadButtons(send);

/** @param {import("./memory.js").Identity} identity */
function hello(identity) {
  size = `${screen.wantedSize()}`;
  const opening = openingLine === undefined ? {} : { name: identity.name ?? "", line: openingLine };
  return { ...identity, ...opening, size: screen.wantedSize() };
}

/** @param {Message & import("./connection.js").Envelope} message */
function onMessage(message) {
  const { buttons, ticket, title } = message;
  if (ticket) {
    // The link has done its work, and a reload must not do it again.
    openingLine = undefined;
    history.replaceState(null, "", location.pathname);
    if (!touch) field.focus();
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
  noteControls(
    choices.map(({ id }) => id),
    Boolean(buttons.pad),
  );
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

new ResizeObserver(() => {
  if (size !== `${screen.wantedSize()}`) send({ size: screen.wantedSize() });
  size = `${screen.wantedSize()}`;
}).observe(stage);
takeKeys(field, touch, send);
takeMouse(screen, send);
connection.start();

// The web game: shows what the session sends, and joins the controls and the games' pictures.

import { currentAddress, followHistory, showAddress } from "./address.js";
import { Board } from "./board.js";
import { takeBoardInput } from "./board-input.js";
import { Bomberman } from "./bomberman.js";
import { Bounce } from "./bounce.js";
import { Picture } from "./canvas.js";
import { Connection } from "./connection.js";
import { takeControls } from "./controls.js";
import { byId, make } from "./dom.js";
import { showLanes } from "./lanes.js";
import { morph } from "./morph.js";
import { showPaths } from "./paths.js";
import { noteControls } from "./settle.js";
import { play, setStudent } from "./sound.js";
import { Steering } from "./steering.js";

/**
 * @typedef {object} Mode `docs/developers/web.md` has the fields.
 * @property {string} screen
 * @property {string | null} game
 * @property {"map" | "steps" | "real_time" | null} moves
 * @property {boolean} marked
 */
/**
 * @typedef {object} Message
 * @property {string[]} [html]
 * @property {object} [scene]
 * @property {Mode} [mode]
 * @property {import("./address.js").Address} [address]
 * @property {string} [say]
 */

/** @type {Mode} */
const NO_SCREEN = { screen: "", game: null, moves: null, marked: false };
/** @type {Record<string, new () => import("./canvas.js").Painter>} */
const PAINTERS = { bomberman: Bomberman, bounce: Bounce };
/** @type {Record<string, string>} The screen that ends each kind of play, and keeps its picture. */
const RESULTS = { playing: "ended", battle: "room" };

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
main.tabIndex = -1;
let mode = NO_SCREEN;
/** @type {any} Each game knows its own fields. */
let scene = {};
/** The id of the card that is on top of the game. */
let card = "";
let [heading, news] = ["", ""];

/** @type {Connection<Message>} */
const connection = new Connection("/game", {
  hello: (identity, isReturning) => ({
    ...identity,
    address: isReturning || location.search ? currentAddress() : null,
  }),
  onMessage,
  onHangUp: clear,
});
const { send } = connection;
const board = new Board();
const picture = new Picture();
const steering = new Steering(send, picture);
const boardInput = takeBoardInput(board, send, () => mode.moves === "map");

/** @param {Message & import("./connection.js").Envelope} message */
function onMessage(message) {
  const before = mode;
  // A new connection sends everything anew.
  if (message.ticket) scene = {};
  if (message.identity) setStudent(message.identity.student ?? "");
  for (const html of message.html ?? []) {
    const part = /** @type {Element} */ (new DOMParser().parseFromString(html, "text/html").body.firstElementChild);
    morph(byId(part.id, HTMLElement), part);
  }
  if (message.mode) setMode(message.mode);
  scene = { ...scene, ...message.scene };
  // The others' moves in a race must not cancel a step that is being confirmed.
  if (message.mode || Object.keys(message.scene ?? {}).some((field) => !field.startsWith("lane_"))) draw(scene);
  showLanes(scene);
  showPaths(scene.paths);
  if (message.address) showAddress(message.address);
  const said = message.html || message.mode ? afterChange(before, Boolean(message.say)) : [];
  if (message.say) said.push(message.say);
  // The form that was refused may be at the other end of a long page.
  if (message.say) document.querySelector("#content > .message")?.scrollIntoView({ block: "nearest" });
  // A new element is announced even if its text is the same as the last.
  if (said.length) byId("speech", HTMLElement).replaceChildren(make("p", "", said.join(" ")));
}

/** @param {Mode} next */
function setMode(next) {
  if (next.game !== mode.game || next.screen !== mode.screen) {
    const Painter = PAINTERS[next.game ?? ""];
    const goesOn = next.game === mode.game && RESULTS[mode.screen] === next.screen;
    if (!goesOn) {
      picture.paintWith(Painter && new Painter());
      board.reset(next.game === "boom");
    }
  }
  mode = next;
  Object.assign(document.body.dataset, { game: mode.game ?? "", moves: mode.moves ?? "" });
  steering.configure(mode);
}

/** @param {typeof scene} shown */
function draw(shown) {
  if (mode.game === "boom") board.show(shown);
  else if (mode.game) picture.show(shown);
  boardInput.cancel();
  const slider = document.getElementById("seek");
  if (slider instanceof HTMLInputElement && !slider.matches(":active")) slider.value = shown.frame;
}

/**
 * Moves the focus to a new screen or card.
 * @param {Mode} before
 * @param {boolean} isSpoken Whether the session has something to say too.
 * @returns {string[]} What a screen reader should be told of the change.
 */
function afterChange(before, isSpoken) {
  const ids = [...document.querySelectorAll("button")].map((button) => button.value);
  noteControls(ids, mode.moves === "real_time" || mode.moves === "steps");
  const textOf = (/** @type {string} */ selector) =>
    [...main.querySelectorAll(selector)].map((it) => it.textContent).join(" ");
  const old = { heading, news, card };
  [heading, news] = [textOf("#status h1, #content h1"), textOf(".messages .message")];
  card = document.querySelector("#card > *")?.id ?? "";
  document.title = `${heading} · Boomhall`;
  const [isNewScreen, isNewCard] = [mode.screen !== before.screen, card !== old.card];
  if (isNewScreen) main.scrollTo(0, 0);
  if (isNewScreen || isNewCard || document.activeElement === document.body) focusScreen();
  if (isNewCard && card === "result" && before.screen in RESULTS) play(main.querySelector(".won") ? "win" : "end");
  if (isNewScreen && before.screen === "racing" && mode.screen.startsWith("race "))
    play(scene.lane_progress || main.querySelector(".won") ? "win" : "end");
  if (isNewCard && card === "countdown") return [`${heading}. Get ready.`];
  if (isNewCard && card) return isSpoken && card === "result" ? [] : [textOf("#card :is(h2, p)")];
  if (isSpoken && mode.game) return [];
  if (heading !== old.heading) return [`${heading}.`];
  if (mode.moves === "real_time" && (isNewCard || isNewScreen)) return ["Go!"];
  return news && news !== old.news ? [news] : [];
}

function focusScreen() {
  const target = main.querySelector("[autofocus]") ?? (mode.moves === "map" ? board.element : main);
  /** @type {HTMLElement} */ (target).focus({ preventScroll: true });
}

/** Leaves nothing of the last player in the page. */
function clear() {
  setMode(NO_SCREEN);
  byId("settings", HTMLElement).hidePopover();
  for (const id of ["who", "account", "status", "card", "pad", "content", "lanes", "speech"]) {
    byId(id, HTMLElement).replaceChildren();
  }
}

takeControls(send, () => mode.game && focusScreen());
followHistory(send);
connection.start();

// Takes the mouse, fingers and keys on Find the Way's board.

import { around } from "./board.js";
import { isPageKey } from "./controls.js";
import { byId } from "./dom.js";

/** @typedef {import("./board.js").Cell} Cell */

const HOLD_MS = 450;
/** A finger that moves further than this is dragging the map. */
const SLOP_PIXELS = 10;
const KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", " ", "Enter"];

/**
 * @param {import("./board.js").Board} board
 * @param {import("./connection.js").Send} send
 * @param {() => boolean} takesMoves
 */
export function takeBoardInput(board, send, takesMoves) {
  const { element } = board;
  const confirm = byId("confirm", HTMLElement);
  const [step, flag] = ["confirm-step", "confirm-flag"].map((id) => byId(id, HTMLElement));
  const hasFlag = (/** @type {Cell} */ [row, col]) => board.scene?.map[row][col] === "F";
  /** @type {Cell | null} The tile that a finger has chosen, and that may have a boom. */
  let chosen = null;
  let press = { isMouse: true, isLongPress: false, x: 0, y: 0, timer: 0 };

  /** @param {Cell | null} cell */
  function choose(cell) {
    if (chosen) board.tile(chosen)?.removeAttribute("data-chosen");
    if (cell) board.tile(cell)?.setAttribute("data-chosen", "");
    chosen = cell;
    confirm.hidden = !cell;
    step.hidden = Boolean(cell && hasFlag(cell));
    flag.textContent = step.hidden ? "Take the flag off" : "Flag";
  }
  /** @param {"walk" | "approach" | "flag"} aim @param {Cell | null} cell */
  function act(aim, cell) {
    choose(null);
    if (cell && takesMoves()) send({ [aim]: cell });
  }

  element.onpointerover = (event) => board.pointAt(cellOf(event));
  element.onpointerleave = (event) => event.pointerType === "mouse" && board.pointAt(null);
  element.onpointerdown = (event) => {
    clearTimeout(press.timer);
    press = {
      isMouse: event.pointerType === "mouse",
      isLongPress: false,
      x: event.clientX,
      y: event.clientY,
      timer: 0,
    };
    const cell = cellOf(event);
    if (press.isMouse || !cell) return;
    press.timer = setTimeout(() => {
      press.isLongPress = true;
      // Holding a clue only lights up its tiles.
      if ("*,F".includes(board.scene?.map[cell[0]][cell[1]] ?? "?")) act("flag", cell);
    }, HOLD_MS);
  };
  element.onpointermove = ({ clientX, clientY }) => {
    if (Math.hypot(clientX - press.x, clientY - press.y) > SLOP_PIXELS) clearTimeout(press.timer);
  };
  element.onpointerup = element.onpointercancel = () => clearTimeout(press.timer);
  element.oncontextmenu = (event) => {
    event.preventDefault();
    if (press.isMouse) act("flag", cellOf(event));
  };
  element.onclick = (event) => {
    const cell = cellOf(event);
    if (!cell || press.isLongPress || !takesMoves()) return;
    // The second click of a double click may land on a map that has only just come up, or moved.
    if (press.isMouse) return act(event.detail > 1 && isDoubtful(board, cell) ? "approach" : "walk", cell);
    if (hasFlag(cell) || isDoubtful(board, cell)) choose(cell);
    else act("approach", cell);
  };
  step.onclick = () => act("walk", chosen);
  flag.onclick = () => act("flag", chosen);
  byId("confirm-cancel", HTMLElement).onclick = () => choose(null);

  addEventListener("keydown", (event) => {
    const isPaste = (event.ctrlKey || event.metaKey) && event.key === "v";
    if (isPaste && document.activeElement === element) document.getElementById("line")?.focus();
    if (!takesMoves() || !isPageKey(event)) return;
    const key = event.key === "Escape" ? "Backspace" : event.key;
    if (KEYS.includes(key) || key === "Backspace") {
      event.preventDefault();
      if (!event.repeat || key.startsWith("Arrow")) send({ key });
    } else if (key.length === 1) document.getElementById("line")?.focus();
  });
  return { cancel: () => choose(null) };
}

/**
 * @param {Event} event
 * @returns {Cell | null}
 */
function cellOf({ target }) {
  const place = target instanceof Element && target.closest("[data-cell]")?.getAttribute("data-cell");
  return place ? /** @type {Cell} */ (place.split(",").map(Number)) : null;
}

/**
 * Whether walking to a tile would step on one that takes reasoning, or luck, to be sure of.
 * @param {import("./board.js").Board} board
 * @param {Cell} cell
 */
function isDoubtful(board, cell) {
  const symbolAt = (/** @type {Cell} */ [row, col]) => board.scene?.map[row]?.[col] ?? "*";
  if (symbolAt(cell) !== "*" || around(cell).some((near) => board.countAt(near) === 0)) return false;
  const beside = around(cell).filter(([row, col]) => row === cell[0] || col === cell[1]);
  return Boolean(board.scene?.blind) || beside.some((near) => !"*FE".includes(symbolAt(near)));
}

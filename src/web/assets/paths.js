// Plays the racers' paths side by side, once a race is over.

import { reducedMotion } from "./dom.js";

/**
 * @typedef {object} Path
 * @property {number[]} cells Each has two decimal digits for its frame, its row and its column.
 * @property {number[]} guesses Indexes into `cells`.
 */

const LAST_FRAME = 99;
const PLAY_MS = 8000;
/** The pixels of a cell. */
const CELL = 8;
const COLOURS = { walked: "#62d9e8", guess: "#ff7a6e", head: "#ffd24d", exit: "#6fdc8c" };
const EXIT = 1949;

/** @type {Path[]} */
let paths = [];
let [startedAt, request] = [0, 0];

/** @param {Path[] | null | undefined} shown */
export function showPaths(shown) {
  if (!paths.length) startedAt = performance.now();
  paths = shown ?? [];
  draw();
}

function draw() {
  cancelAnimationFrame(request);
  const played = reducedMotion.matches ? 1 : (performance.now() - startedAt) / PLAY_MS;
  document.querySelectorAll("canvas.path").forEach((canvas, index) => {
    const ctx = canvas instanceof HTMLCanvasElement && canvas.getContext("2d");
    if (ctx && paths[index]) drawPath(ctx, paths[index], played * LAST_FRAME);
  });
  if (played < 1 && paths.length) request = requestAnimationFrame(draw);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Path} path
 * @param {number} frame
 */
function drawPath(ctx, { cells, guesses }, frame) {
  /**
   * @param {number} cell
   * @param {string} colour
   * @param {number} grown The pixels by which the square is larger on each side.
   */
  const square = (cell, colour, grown) => {
    const [row, col] = [Math.floor(cell / 100) % 100, cell % 100];
    ctx.fillStyle = colour;
    ctx.fillRect(col * CELL - grown, row * CELL - grown, CELL + 2 * grown, CELL + 2 * grown);
  };
  ctx.clearRect(0, 0, ctx.canvas.width, ctx.canvas.height);
  square(EXIT, COLOURS.exit, 2);
  const walked = cells.filter((cell) => Math.floor(cell / 10000) <= frame);
  for (const cell of [0, ...walked]) square(cell, COLOURS.walked, -1);
  for (const index of guesses.filter((it) => it < walked.length)) square(cells[index], COLOURS.guess, 1);
  square(walked.at(-1) ?? 0, COLOURS.head, 2);
}

addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("#play-paths"))) return;
  startedAt = performance.now();
  draw();
});

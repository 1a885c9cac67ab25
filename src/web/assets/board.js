// Draws Find the Way as tiles, follows the player, and keeps an overview of a map that does not fit.

import { byId, make, reducedMotion } from "./dom.js";
import { play } from "./sound.js";

/** @typedef {[row: number, col: number]} Cell */
/**
 * @typedef {object} Scene
 * @property {string[]} map In a terminal's symbols.
 * @property {[row: number, col: number, count: number][]} counts The counts that a symbol covers.
 * @property {Cell} at
 * @property {boolean} hurt
 * @property {boolean} blind The map has no clues.
 * @property {Cell[]} clues The clues that an explanation rests on.
 * @property {Cell[]} safe
 * @property {Cell[]} booms
 * @property {Cell[]} guess
 * @property {Cell | null} subject The tile that an explanation is about.
 * @property {Cell | null} [cursor]
 */

/** @type {Record<string, string>} Any other symbol is a walked tile. */
const LOOKS = { "*": "hidden", ",": "safe", F: "hidden", E: "exit", X: "open hit", o: "hidden missed" };
/** @type {Record<string, string>} */
const SPRITES = { F: "flag", E: "door", X: "boom", o: "boom" };
/** The sizes of a tile in rem: the least at which a whole map is shown, and the one for a map that scrolls. */
const [FINGER, MOUSE] = [
  [2.1, 2.8],
  [1.3, 2],
];
const LARGEST = 4;
const RULER = 1.4;
/** The view moves once the player is this many tiles from its edge. */
const MARGIN = 2;

export class Board {
  element = byId("board", HTMLElement);
  /** @type {Scene | null} */
  scene = null;
  #overview = byId("overview", HTMLCanvasElement);
  #grid = make("div", "grid");
  #walker = make("div", "walker");
  /** @type {HTMLElement[][]} */
  #tiles = [];
  #size = 0;
  /** @type {Cell | null} */
  #pointed = null;

  constructor() {
    this.#grid.ariaHidden = "true";
    this.element.append(this.#grid);
    this.element.addEventListener("scroll", () => this.#drawOverview());
    new ResizeObserver(() => this.#fit()).observe(byId("stage", HTMLElement));
  }

  /** @param {boolean} isShown */
  reset(isShown) {
    [this.scene, this.#pointed, this.#tiles] = [null, null, []];
    this.#grid.replaceChildren();
    this.element.hidden = !isShown;
    this.#overview.hidden = true;
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.scene;
    this.scene = scene;
    if (!before) this.#build(scene);
    else playSound(before, scene);
    if (`${before?.at}` !== `${scene.at}`) this.#pointed = null;
    this.#paint(scene);
    if (!before) return this.#fit();
    const isExplained = `${before.subject}` !== `${scene.subject}`;
    if (isExplained || `${[before.at, before.cursor]}` !== `${[scene.at, scene.cursor]}`)
      this.#follow(scene, isExplained, true);
    this.#drawOverview();
  }

  /**
   * @param {Cell} cell
   * @returns {number | undefined} The count that a walked tile shows.
   */
  countAt([row, col]) {
    const symbol = this.scene?.map[row]?.[col] ?? "*";
    if (/\d/.test(symbol)) return Number(symbol);
    if (symbol === "." && !this.scene?.blind) return 0;
    return this.scene?.counts.find((it) => it[0] === row && it[1] === col)?.[2];
  }

  /**
   * Lights up the eight tiles around a clue.
   * @param {Cell | null} cell
   */
  pointAt(cell) {
    this.#pointed = cell;
    for (const tile of this.#grid.querySelectorAll("[data-lit]")) tile.removeAttribute("data-lit");
    const clue = cell ?? this.scene?.cursor;
    if (!clue || !this.countAt(clue)) return;
    for (const near of around(clue)) this.tile(near)?.setAttribute("data-lit", "");
  }

  /**
   * @param {Cell} cell
   * @returns {HTMLElement | undefined}
   */
  tile([row, col]) {
    return this.#tiles[row]?.[col];
  }

  /** @param {Scene} scene */
  #build({ map }) {
    const numbers = (/** @type {number} */ count) => Array.from({ length: count }, (_, index) => index);
    const cols = numbers(map[0].length);
    this.#tiles = map.map((_, row) =>
      cols.map((col) => {
        const tile = make("div");
        tile.dataset.cell = `${row},${col}`;
        return tile;
      }),
    );
    const rows = this.#tiles.flatMap((tiles, row) => [make("div", "ruler side", `${row + 1}`), ...tiles]);
    const top = cols.map((col) => make("div", "ruler top", `${col + 1}`));
    this.#grid.style.setProperty("--cols", `${cols.length}`);
    this.#grid.replaceChildren(make("div", "ruler top side"), ...top, ...rows, this.#walker);
  }

  /** @param {Scene} scene */
  #paint(scene) {
    /** @type {Map<string, string>} */
    const marks = new Map();
    for (const name of /** @type {const} */ (["clues", "safe", "booms", "guess"])) {
      for (const cell of scene[name]) marks.set(`${cell}`, `mark-${name}`);
    }
    scene.map.forEach((symbols, row) => {
      for (const [col, symbol] of [...symbols].entries()) {
        const mark = marks.get(`${row},${col}`) ?? "";
        const look = symbol === "@" && scene.hurt ? LOOKS.X : (LOOKS[symbol] ?? "open");
        const cursor = `${scene.cursor}` === `${row},${col}` ? "cursor" : "";
        const sprite = SPRITES[symbol] ?? { "mark-safe": "tick", "mark-booms": "boom", "mark-guess": "doubt" }[mark];
        const count = symbol === "*" ? 0 : this.countAt([row, col]);
        fill(this.#tiles[row][col], `cell ${look} ${mark} ${cursor}`, symbol === "@" ? "" : sprite, count);
      }
    });
    const count = this.countAt(scene.at);
    const look = `walker ${scene.hurt ? "hurt" : ""} ${marks.get(`${scene.at}`) ?? ""}`;
    fill(this.#walker, look, count ? "" : scene.hurt ? "hurt" : "walker", count);
    this.#walker.style.setProperty("--row", `${scene.at[0]}`);
    this.#walker.style.setProperty("--col", `${scene.at[1]}`);
    this.pointAt(this.#pointed);
  }

  #fit() {
    if (!this.scene) return;
    const { map } = this.scene;
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const [least, scrolling] = matchMedia("(pointer: coarse)").matches ? FINGER : MOUSE;
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const whole = Math.min((width / rem - RULER) / map[0].length, (height / rem - RULER) / map.length);
    this.#size = Math.floor(rem * (whole < least ? scrolling : Math.min(whole, LARGEST)));
    this.#grid.style.setProperty("--tile", `${this.#size}px`);
    this.#grid.style.setProperty("--ruler", `${Math.floor(rem * RULER)}px`);
    this.#overview.hidden = map[0].length * this.#size < 1.5 * width;
    this.#follow(this.scene, true, false);
    this.#drawOverview();
  }

  /**
   * @param {Scene} scene
   * @param {boolean} showsProof Whether to bring a proven tile into view too.
   * @param {boolean} isSmooth
   */
  #follow(scene, showsProof, isSmooth) {
    const { clientWidth, clientHeight, scrollLeft, scrollTop } = this.element;
    const proven = showsProof ? scene.subject : null;
    const wanted = [scene.cursor ?? scene.at, ...(proven && !scene.cursor ? [proven] : [])];
    /**
     * @param {0 | 1} axis
     * @param {number} scrolled
     * @param {number} room
     */
    const scroll = (axis, scrolled, room) => {
      const middles = wanted.map((cell) => (cell[axis] + 1) * this.#size);
      const reach = Math.max(0, room / 2 - (MARGIN + 0.5) * this.#size);
      if (middles.every((middle) => Math.abs(middle - scrolled - room / 2) <= reach)) return scrolled;
      const [first, last] = [middles[0], middles.at(-1) ?? 0];
      return (Math.abs(first - last) < room - 2 * this.#size ? (first + last) / 2 : last) - room / 2;
    };
    const behavior = isSmooth && !reducedMotion.matches ? "smooth" : "instant";
    this.element.scrollTo({
      top: scroll(0, scrollTop, clientHeight),
      left: scroll(1, scrollLeft, clientWidth),
      behavior,
    });
  }

  #drawOverview() {
    const pen = this.#overview.getContext("2d");
    if (!this.scene || !pen || this.#overview.hidden) return;
    const { map, at } = this.scene;
    const dot = 4;
    Object.assign(this.#overview, { width: dot * map[0].length, height: dot * map.length });
    // The overview moves up when the player is in the map's lower half.
    this.#overview.classList.toggle("high", at[0] >= map.length / 2);
    /** @type {Record<string, string>} */
    const colours = { "*": "#39425a", ",": "#6fdc8c", F: "#ff7a6e", X: "#ff7a6e", o: "#a5504a", E: "#6fdc8c" };
    pen.scale(dot, dot);
    map.forEach((symbols, row) =>
      [...symbols].forEach((symbol, col) => {
        pen.fillStyle = colours[symbol] ?? "#e9edf5";
        pen.fillRect(col, row, 1, 1);
      }),
    );
    pen.fillStyle = pen.strokeStyle = "#ffd24d";
    pen.fillRect(at[1] - 0.5, at[0] - 0.5, 2, 2);
    pen.lineWidth = 0.4;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    const [x, y, width, height] = [scrollLeft, scrollTop, clientWidth, clientHeight].map((it) => it / this.#size);
    pen.strokeRect(x, y, width, height);
  }
}

/**
 * @param {Cell} cell
 * @returns {Cell[]} Its eight neighbours, on the map or not.
 */
export function around([row, col]) {
  const steps = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => [down, right]));
  return steps.filter(([down, right]) => down || right).map(([down, right]) => [row + down, col + right]);
}

/**
 * @param {HTMLElement} tile
 * @param {string} className
 * @param {string | undefined} sprite
 * @param {number | undefined} count
 */
function fill(tile, className, sprite, count) {
  if (tile.className !== className) tile.className = className;
  const shown = `${sprite ?? ""}${count || ""}`;
  if ((tile.dataset.shows ?? "") === shown) return;
  tile.dataset.shows = shown;
  tile.replaceChildren(...(count ? [make("b", `count-${count}`, `${count}`)] : []));
  if (!sprite) return;
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#s-${sprite}`);
  svg.append(use);
  tile.prepend(svg);
}

/**
 * @param {Scene} before
 * @param {Scene} now
 */
function playSound(before, now) {
  const count = (/** @type {Scene} */ scene, /** @type {RegExp} */ symbols) => scene.map.join("").split(symbols).length;
  const hasMoved = `${before.at}` !== `${now.at}`;
  const isNew = "*,".includes(before.map[now.at[0]][now.at[1]]);
  const isClue = now.counts.some(([row, col, near]) => near && `${[row, col]}` === `${now.at}`);
  if (hasMoved && isNew && now.hurt) play("boom");
  else if (now.guess.length && `${now.guess}` !== `${before.guess}`) play("wrong");
  else if (hasMoved) play(isNew && isClue ? "clue" : "step");
  else if (count(before, /F/) !== count(now, /F/)) play("flag");
  else if (now.safe.length > before.safe.length) play("hint");
}

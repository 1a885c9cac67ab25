// Draws the server's grid of cells: rows of text, over a canvas for the pixels.

import { make } from "./dom.js";

/** @typedef {[text: string, style: number, cols: number]} Span */
/**
 * @typedef {object} Patch
 * @property {{cols: number, rows: number}} [size]
 * @property {[number, Span[]][]} [rows]
 * @property {number[]} [pixels]
 * @property {string} [title]
 * @property {[number, number]} [cursor]
 */

const MAX_FONT = 30;
/** Under this many pixels for a column, text is drawn taller, and a side panel folds. */
const NARROW_CELL = 7.5;
const MAX_STRETCH = 1.5;
/** The rows that a game's picture may take. */
const PAGE_ROWS = 21;

/**
 * One of xterm's 256 colours. The first 16 are not used, and show nothing.
 * @param {number} index
 * @returns {number[]}
 */
function rgba(index) {
  if (index < 16) return [0, 0, 0, 0];
  if (index >= 232) return [...Array(3).fill(8 + 10 * (index - 232)), 255];
  const parts = [36, 6, 1].map((unit) => Math.floor((index - 16) / unit) % 6);
  return [...parts.map((part) => part && 55 + 40 * part), 255];
}

const PALETTE = new Uint32Array(new Uint8Array(Array.from({ length: 256 }, (_, index) => rgba(index)).flat()).buffer);

/**
 * @param {Span} span
 * @returns {HTMLElement}
 */
function draw([text, style, cols]) {
  const looks = ["bold", "dim", "reverse"].filter((_, bit) => style & (8 << bit));
  const element = make("span", [`c${style & 7}`, ...looks].join(" "), text);
  // Another font may draw it, in another width.
  if (/[^ -~]/.test(text)) element.style.width = `${cols}ch`;
  return element;
}

/**
 * Parts a row at a column, unless text runs across it.
 * @param {Span[]} spans
 * @param {number} at
 * @returns {[Span[], Span[]] | null}
 */
function part(spans, at) {
  /** @type {[Span[], Span[]]} */
  const sides = [[], []];
  let col = 0;
  for (const [text, style, cols] of spans) {
    const left = Math.min(Math.max(at - col, 0), cols);
    if (left === 0 || left === cols) sides[left ? 0 : 1].push([text, style, cols]);
    else {
      sides[0].push([text.slice(0, left), style, left]);
      sides[1].push([text.slice(left), style, cols - left]);
    }
    col += cols;
  }
  const before = sides[0].map(([text]) => text).join("");
  return col <= at || before.endsWith("  ") ? sides : null;
}

export class Screen {
  #picture = make("div", "picture");
  #flow = make("div", "flow");
  #canvas = make("canvas");
  #cursor = make("div", "cursor");
  #image = new ImageData(1, 1);
  /** @type {{spans: Span[], line: HTMLElement, rest: HTMLElement}[]} */
  #rows = [];
  #cols = 80;
  #cursorRow = 0;
  #painted = false;
  /** The column at which the picture may be folded, and at which it is. @type {number | null} */
  #crease = null;
  /** @type {number | null} */
  #fold = null;
  /** A column's width, for a font size of 1. */
  #advance;

  /**
   * @param {HTMLElement} stage
   * @param {HTMLElement} element
   */
  constructor(stage, element) {
    this.stage = stage;
    this.element = element;
    const ruler = make("div");
    Object.assign(ruler.style, { fontSize: "100px", width: "100ch" });
    element.append(ruler);
    this.#advance = ruler.getBoundingClientRect().width / 1e4;
    element.replaceChildren(this.#picture, this.#flow);
    this.showCursor(false);
    new ResizeObserver(() => this.#fit()).observe(stage);
  }

  /** @param {Patch} patch */
  apply({ size, rows = [], pixels, cursor }) {
    if (size) this.#clear(size.cols, size.rows);
    if (cursor) {
      this.#cursorRow = cursor[1];
      this.#cursor.style.setProperty("--col", `${cursor[0]}`);
      this.#cursor.style.setProperty("--row", `${cursor[1]}`);
    }
    for (const [index, spans] of rows) {
      this.#rows[index].spans = spans;
      this.#drawRow(index);
    }
    if (pixels) this.#paint(pixels);
  }

  /** @param {boolean} shown */
  showCursor(shown) {
    this.#cursor.hidden = !shown;
  }

  /** @param {number | null} col */
  mayFoldAt(col) {
    if (col === this.#crease) return;
    this.#crease = col;
    this.#fit();
  }

  /** @returns {HTMLElement[]} */
  lines() {
    return this.#rows.map(({ line }) => line);
  }

  /**
   * @param {MouseEvent} event
   * @returns {[number, number]}
   */
  cellAt({ clientX, clientY }) {
    const { left, top, width, height } = this.#picture.getBoundingClientRect();
    /** @type {(share: number, cells: number) => number} */
    const cell = (share, cells) => Math.max(0, Math.min(cells - 1, Math.floor(share * cells)));
    return [cell((clientX - left) / width, this.#cols), cell((clientY - top) / height, this.#rows.length)];
  }

  /**
   * The columns and rows to ask for. Only a picture that fills the window uses them.
   * @returns {[number, number]}
   */
  wantedSize() {
    const [width, height] = this.#room();
    const cols = Math.max(80, Math.min(132, Math.floor(width / 10)));
    return [cols, Math.max(24, Math.min(44, Math.floor((height * cols) / width / 2)))];
  }

  /** @returns {[number, number]} */
  #room() {
    const padding = 2 * parseFloat(getComputedStyle(this.stage).paddingLeft);
    return [Math.max(1, this.stage.clientWidth - padding), Math.max(1, this.stage.clientHeight - padding)];
  }

  /**
   * @param {number} cols
   * @param {number} rows
   */
  #clear(cols, rows) {
    this.#cols = cols;
    this.#painted = false;
    this.#rows = Array.from({ length: rows }, () => ({ spans: [], line: make("div", "line"), rest: make("div") }));
    this.#image = new ImageData(cols, 2 * rows);
    Object.assign(this.#canvas, { width: cols, height: 2 * rows });
    this.#picture.replaceChildren(this.#canvas, ...this.lines(), this.#cursor);
    this.#flow.replaceChildren(...this.#rows.map(({ rest }) => rest));
    this.#fit();
  }

  /** @param {number[]} strokes */
  #paint(strokes) {
    const pixels = new Uint32Array(this.#image.data.buffer);
    for (let index = 0, at = 0; index < strokes.length; index += 3) {
      at += strokes[index];
      pixels.fill(PALETTE[strokes[index + 2]], at, (at += strokes[index + 1]));
    }
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    if (this.#painted !== pixels.some((pixel) => pixel !== 0)) {
      this.#painted = !this.#painted;
      this.#fit();
    }
  }

  /** @param {number} index */
  #drawRow(index) {
    const { spans, line, rest } = this.#rows[index];
    const sides = this.#fold === null ? [spans, []] : index < PAGE_ROWS && part(spans, this.#fold);
    const [left, right] = sides || [[], spans];
    line.replaceChildren(...left.map(draw));
    line.hidden = this.#fold !== null && index >= PAGE_ROWS;
    rest.replaceChildren(...right.map(draw));
    rest.classList.toggle("whole", !sides);
    rest.classList.toggle("typed", index === this.#cursorRow);
  }

  #fit() {
    const [width, height] = this.#room();
    const narrow = width / 80 < NARROW_CELL && height > width * 0.75;
    const fold = narrow ? this.#crease : null;
    if (fold !== this.#fold) {
      this.#fold = fold;
      this.#rows.forEach((_, index) => this.#drawRow(index));
    }
    // A folded picture leaves room for some lines under it.
    const [cols, rows] = fold ? [fold - 2, PAGE_ROWS * 1.25] : [this.#cols, this.#rows.length];
    const cell = Math.min(width / cols, height / rows / 2, MAX_FONT * this.#advance);
    const stretch = narrow && !fold && !this.#painted ? Math.min(MAX_STRETCH, height / rows / 2 / cell) : 1;
    this.element.classList.toggle("folded", fold !== null);
    this.element.style.fontSize = `${cell / this.#advance}px`;
    this.element.style.setProperty("--cols", `${cols}`);
    this.element.style.setProperty("--stretch", `${stretch}`);
  }
}

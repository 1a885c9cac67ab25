// Paints Bomberman.

import { Tween, drawDisc, drawLabel, drawSprite } from "./canvas.js";
import { reducedMotion } from "./dom.js";
import { play } from "./sound.js";

/** @typedef {import("./canvas.js").Context} Context */
/**
 * @typedef {object} Scene
 * @property {string[]} map A digit is a bomb with its count, and `*` a blast. `SPRITES` and `DANGER` have the rest.
 * @property {([row: number, col: number, isShielded: boolean] | null)[]} bombers
 * @property {[row: number, col: number, breed: string][]} enemies
 * @property {[row: number, col: number, slot: number | null][]} graves
 * @property {number} pace_ms The time between the enemies' steps.
 * @property {string[] | null} [names] In a battle.
 * @property {number | null} [slot] The player's own, in a battle.
 */

/** As `.slot-0` and the others in the style sheet. */
const COLOURS = ["#3fbf63", "#31b6d1", "#d76ff0", "#f2b52c"];
/** @type {Record<string, string>} */
const SPRITES = { "#": "wall", B: "brick", Q: "more-bombs", "+": "more-reach" };
/** @type {Record<string, string>} */
const DANGER = { ".": "#f0505a55", ":": "#f0323caa" };
const STRIDE_MS = 150;
/** A sprite gets to its tile well within its step, as that is where it can be hurt already. */
const LONGEST_TWEEN_MS = 180;

export class Bomberman {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Tween[]} */
  #bombers = [];
  /** @type {Tween[]} */
  #enemies = [];

  /**
   * @param {Scene} scene
   * @param {number} now
   */
  update(scene, now) {
    if (this.#scene) playSound(this.#scene, scene);
    const reach = reducedMotion.matches ? 0 : 1.5;
    scene.bombers.forEach((bomber, slot) => {
      const place = bomber && [bomber[1], bomber[0]];
      if (place) (this.#bombers[slot] ??= new Tween(place)).moveTo(place, now, STRIDE_MS, reach);
    });
    // The enemies keep their order, less those that have died.
    const earlier = this.#enemies;
    this.#enemies = scene.enemies.map(([row, col], index) => {
      while (earlier.length > scene.enemies.length - index && earlier[0].distanceTo([col, row]) > 1) earlier.shift();
      const tween = earlier.shift() ?? new Tween([col, row]);
      tween.moveTo([col, row], now, Math.min(scene.pace_ms, LONGEST_TWEEN_MS), reach);
      return tween;
    });
    this.#scene = scene;
  }

  /** @type {import("./canvas.js").Painter["paint"]} */
  paint(ctx, width, height, now) {
    if (!this.#scene) return;
    const { map, bombers, enemies, graves, names, slot } = this.#scene;
    // The outer wall shows only in part, to leave a phone more room.
    const size = Math.floor(Math.min(width, height) / (map.length - 1.3));
    const [side, beat] = [size * (map.length - 1.3), reducedMotion.matches ? 0 : Math.sin(now / 90)];
    ctx.translate(Math.round((width - side) / 2), Math.round((height - side) / 2));
    ctx.roundRect(0, 0, side, side, size / 3);
    ctx.clip();
    ctx.translate(Math.round(size * 0.35) - size / 2, Math.round(size * 0.35) - size / 2);
    map.forEach((symbols, row) =>
      [...symbols].forEach((symbol, col) =>
        paintTile(ctx, symbol, col * size, row * size, size, (row + col) % 2, beat),
      ),
    );
    for (const [row, col, owner] of graves) {
      drawSprite(ctx, "ghost", col * size, row * size, size, { colour: owner === null ? "#fff" : COLOURS[owner] });
    }
    enemies.forEach(([, , breed], index) => {
      const [x, y] = this.#enemies[index].at(now);
      drawSprite(ctx, breed, x * size, (y + beat * 0.02) * size, size * 1.05);
    });
    bombers.forEach((bomber, index) => {
      if (!bomber) return;
      const [x, y] = this.#bombers[index].at(now).map((it) => it * size);
      if (bomber[2]) drawDisc(ctx, x, y, size * 0.7, "#ffffff88");
      drawSprite(ctx, "bomber", x, y, size * 1.15, { colour: COLOURS[index] });
      // The player covers a bomb that they stand on, so its count is written again.
      const under = map[bomber[0]][bomber[1]];
      if (/\d/.test(under)) drawLabel(ctx, under, x + size * 0.4, y + size * 0.3, Math.max(16, size * 0.6));
      const name = index === slot ? "you" : [...(names?.[index] ?? "")].slice(0, 10).join("");
      const labelX = Math.min(Math.max(x, 5.5 * name.length), side - 5.5 * name.length);
      // A name could hide a bomb, so it shows only in the corners that the players start from.
      const isInCorner = [bomber[0], bomber[1]].every((it) => it === 1 || it === map.length - 2);
      if (name && isInCorner) drawLabel(ctx, name, labelX, y + size * (bomber[0] < 2 ? 0.9 : -0.9), 16, COLOURS[index]);
    });
  }
}

/**
 * @param {Context} ctx
 * @param {string} symbol
 * @param {number} x The middle.
 * @param {number} y
 * @param {number} size
 * @param {number} shade
 * @param {number} beat From -1 to 1, for what throbs.
 */
function paintTile(ctx, symbol, x, y, size, shade, beat) {
  const isBomb = /\d/.test(symbol);
  const danger = DANGER[isBomb ? (symbol === "1" ? ":" : ".") : symbol];
  for (const colour of [shade ? "#cfe3b4" : "#c5dca7", danger, symbol === "*" && "#f4692e"]) {
    if (!colour) continue;
    ctx.fillStyle = colour;
    ctx.fillRect(x - size / 2, y - size / 2, size, size);
  }
  if (symbol in SPRITES) drawSprite(ctx, SPRITES[symbol], x, y, size);
  else if (symbol === "*") drawSprite(ctx, "fire", x, y, size * (1.05 + beat * 0.08));
  else if (danger && !isBomb) drawDisc(ctx, x, y, size * (symbol === ":" ? 0.16 : 0.08), "#a3121c");
  if (!isBomb) return;
  drawSprite(ctx, "bomb", x, y, size * (1.05 + beat * 0.05));
  drawLabel(
    ctx,
    symbol,
    x - size * 0.03,
    y + size * 0.12,
    Math.max(16, size * 0.55),
    symbol === "1" ? "#ffd24d" : "#fff",
  );
}

/**
 * @param {Scene} before
 * @param {Scene} now
 */
function playSound(before, now) {
  /** @param {RegExp} symbols */
  const gain = (symbols) => now.map.join("").split(symbols).length - before.map.join("").split(symbols).length;
  const deaths = (/** @type {Scene} */ scene) => scene.graves.filter(([, , slot]) => slot !== null).length;
  if (deaths(now) > deaths(before)) play("wrong");
  else if (now.enemies.length < before.enemies.length || gain(/[Q+]/) < 0) play("score");
  if (gain(/\*/) > 0) play("boom");
  else if (gain(/\d/) > 0) play("lay");
}

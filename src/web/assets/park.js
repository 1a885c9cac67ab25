// Paints what stands still in Bounce's park. The canvas is scaled to the world's units, with y downwards.

import { drawDisc, drawSprite } from "./canvas.js";

/** @typedef {import("./canvas.js").Context} Context */
/**
 * @typedef {object} Park
 * @property {number} level
 * @property {[width: number, height: number, radius: number]} park With the player's radius.
 * @property {[x: number, halfWidth: number, depth: number]} pond
 * @property {[x: number, halfWidth: number, height: number]} trampoline
 * @property {[x: number, y: number, reach: number]} magnet
 */

/** Each level has its time of day: the sky from top to bottom, the far and near hills, and the lawn. */
const PALETTES = [
  ["#5db2f5", "#d5f0ff", "#a6d8b5", "#7cc48e", "#4caf50"],
  ["#6a58b8", "#ffc08a", "#b98a94", "#8a7090", "#5a9a4a"],
  ["#0d1338", "#3b4a8c", "#2c3a6e", "#22305a", "#2f6b45"],
];
/** Further than any window sees. */
const FAR = 600;

/**
 * @param {Context} ctx
 * @param {Park} scene
 * @param {number} middle The x at which the camera looks, which the hills lag behind.
 * @param {number} seconds For what moves as decoration.
 * @param {boolean} isSprung Whether the trampoline has just thrown the player.
 */
export function paintPark(ctx, { level, park, pond, trampoline, magnet }, middle, seconds, isSprung) {
  const [high, low, farHills, nearHills, lawn] = PALETTES[level - 1];
  /** @type {(colour: string | CanvasGradient, x: number, y: number, width: number, height: number) => void} */
  const box = (colour, ...place) => Object.assign(ctx, { fillStyle: colour }).fillRect(...place);
  const sky = ctx.createLinearGradient(0, -park[1], 0, 0);
  sky.addColorStop(0, high);
  sky.addColorStop(1, low);
  box(sky, -FAR, -FAR, 2 * FAR, FAR);
  ctx.globalAlpha = level === 3 ? 0.12 : 0.55;
  for (let index = 0; index < 7; index++) {
    drawSprite(ctx, "cloud", middle * 0.6 + index * 47 - 90, -46 - ((index * 13) % 29), 26);
  }
  ctx.globalAlpha = 1;
  paintHills(ctx, farHills, middle * 0.5, 70, 22);
  paintHills(ctx, nearHills, middle * 0.25 + 20, 48, 11);
  box("#8a5a3b", -FAR, 0, 2 * FAR, FAR);
  box(lawn, -FAR, 0, 2 * FAR, 2.2);
  ctx.fillStyle = "#3d9be9";
  ctx.beginPath();
  ctx.ellipse(pond[0], 0, pond[1], pond[2], 0, 0, Math.PI);
  ctx.fill();
  box("#b9e2ff", pond[0] - pond[1], 0, 2 * pond[1], 0.5);
  for (const x of [-FAR, park[0]]) box("#56607a", x, -FAR, FAR, FAR);

  const [x, half, height] = trampoline;
  for (const leg of [x - half + 1, x + half - 2]) box("#3a4157", leg, -height, 1, height);
  box("#e8483f", x - half, -height + (isSprung ? 1.2 : 0), 2 * half, 1.3);

  box("#3a4157", magnet[0] - 0.4, -magnet[1], 0.8, magnet[1]);
  drawDisc(ctx, magnet[0], -magnet[1], magnet[2] * 0.5, "#ffffff18");
  for (const phase of [0, 0.5]) {
    const part = (seconds * 0.6 + phase) % 1;
    Object.assign(ctx, { strokeStyle: "#fff", lineWidth: 0.3, globalAlpha: 0.6 * part });
    ctx.beginPath();
    ctx.arc(magnet[0], -magnet[1], magnet[2] * 0.5 * (1 - part), 0, 2 * Math.PI);
    ctx.stroke();
  }
  ctx.globalAlpha = 1;
  drawSprite(ctx, "magnet", magnet[0], -magnet[1], 10);
}

/**
 * @param {Context} ctx
 * @param {string} colour
 * @param {number} shift
 * @param {number} width Of one hill.
 * @param {number} height
 */
function paintHills(ctx, colour, shift, width, height) {
  ctx.fillStyle = colour;
  for (let index = -3; index < 8; index++) {
    ctx.beginPath();
    ctx.ellipse(shift + index * width, 0, width * 0.7, height * (index % 2 ? 1 : 0.7), 0, Math.PI, 0);
    ctx.fill();
  }
}

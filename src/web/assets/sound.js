// Short sounds, which are made on the spot.

import { byId, preference } from "./dom.js";

/**
 * Each sound is a waveform, its pitches in hertz, and the seconds of each. The last pitch may slide.
 * @satisfies {Record<string, [OscillatorType, number[], number, number?]>}
 */
const SOUNDS = {
  step: ["sine", [330], 0.04],
  clue: ["triangle", [520, 660], 0.06],
  flag: ["triangle", [780], 0.07],
  hint: ["sine", [660, 880, 990], 0.07],
  wrong: ["square", [220, 165], 0.11],
  boom: ["sawtooth", [130], 0.35, 30],
  lay: ["sine", [180], 0.08, 120],
  score: ["triangle", [880, 1320], 0.05],
  spring: ["sine", [200], 0.2, 700],
  win: ["triangle", [523, 659, 784, 1047], 0.11],
  end: ["triangle", [392, 330, 262], 0.14],
};
const VOLUME = 0.08;

const toggle = byId("sound", HTMLInputElement);
const usual = preference(() => localStorage, "boomhall-sound");
/** The name of the student who has turned sound on, so that it is off again for the next. */
const turnedOnBy = preference(() => sessionStorage, "boomhall-class-sound");
let student = "";
/** @type {AudioContext | undefined} */
let audio;

toggle.onchange = () => {
  if (student) turnedOnBy.set(toggle.checked ? student : "");
  else usual.set(toggle.checked ? "on" : "off");
  play("clue");
};

/** @param {string} name The student who is at the page, or empty outside a class. */
export function setStudent(name) {
  student = name;
  toggle.checked = student ? turnedOnBy.get() === student : usual.get() !== "off";
}

/** @param {keyof typeof SOUNDS} name */
export function play(name) {
  if (!toggle.checked || document.hidden || !navigator.userActivation.hasBeenActive) return;
  audio ??= new AudioContext();
  const [type, pitches, seconds, slide] = SOUNDS[name];
  const [start, end] = [audio.currentTime, audio.currentTime + pitches.length * seconds];
  const [tone, level] = [new OscillatorNode(audio, { type }), new GainNode(audio)];
  pitches.forEach((pitch, index) => tone.frequency.setValueAtTime(pitch, start + index * seconds));
  if (slide) tone.frequency.exponentialRampToValueAtTime(slide, end);
  level.gain.setValueAtTime(VOLUME, start).linearRampToValueAtTime(0, end + 0.03);
  tone.connect(level).connect(audio.destination);
  tone.start(start);
  tone.stop(end + 0.03);
}

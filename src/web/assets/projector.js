// Shrinks the projector's list until it fits the screen, so that no name has to be cut.

import { byId } from "./dom.js";

const STEP = 0.04;
const SMALLEST = 0.3;

function fit() {
  shrinkList();
  // A name that is too long for its lane gets two smaller lines.
  const names = [...document.querySelectorAll(".track bdi")];
  for (const name of names) name.classList.remove("long");
  for (const name of names.filter((it) => it.scrollWidth > it.clientWidth)) name.classList.add("long");
}

function shrinkList() {
  const section = document.querySelector("#room > section");
  if (!(section instanceof HTMLElement)) return;
  // Unlike scrollHeight, offsets leave out the podium's animation.
  const overflows = () =>
    [...section.querySelectorAll(":scope > :is(ol, ul)")].some(
      (list) =>
        list instanceof HTMLElement &&
        list.offsetTop + list.offsetHeight > section.offsetTop + section.offsetHeight + 1,
    );
  for (let scale = 1; scale >= SMALLEST; scale -= STEP) {
    // On the body, as a refresh resets the attributes of the live part.
    document.body.style.setProperty("--fit", `${scale}`);
    if (!overflows()) return;
  }
}

fit();
addEventListener("refresh", fit);
addEventListener("resize", fit);
byId("fullscreen", HTMLButtonElement).onclick = () => document.documentElement.requestFullscreen();

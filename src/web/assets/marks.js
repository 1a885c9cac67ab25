// Shows the gradebook anew whenever the choice changes, so that a download is always what was chosen.

import { byId, make, pageOf } from "./dom.js";

const TYPING_MS = 300;

const form = byId("choice", HTMLFormElement);
const result = byId("result", HTMLElement);
let timer = 0;
/** Counts the changes. An answer about an older choice is dropped. */
let version = 0;

/** Is ready once no button of the mouse is down. A link that is replaced under it would lose the click. */
let released = Promise.resolve();

/** @param {number} own */
async function load(own) {
  const page = await fetch(location.href, { headers: { "X-Live": "1" } }).then(pageOf, () => null);
  const fresh = page?.getElementById("result") ?? page?.getElementById("problem");
  await released;
  if (own !== version) return;
  result.replaceChildren(...(fresh?.childNodes ?? [make("div", "note bad", "The server does not answer.")]));
  result.ariaBusy = null;
}

form.addEventListener("input", () => {
  const query = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, `${value}`]));
  history.replaceState(null, "", `?${query}`);
  for (const link of result.querySelectorAll("a")) {
    link.search = `${query}${link.search.endsWith("excel=yes") ? "&excel=yes" : ""}`;
  }
  result.ariaBusy = "true";
  clearTimeout(timer);
  timer = setTimeout(load, TYPING_MS, ++version);
});
form.addEventListener("submit", (event) => event.preventDefault());
result.addEventListener("pointerdown", () => {
  released = new Promise((done) => {
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(done), { once: true });
  });
});

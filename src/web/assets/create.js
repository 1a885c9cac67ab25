// The form for a new tournament. It is sent without leaving the page, so a refusal loses nothing.

import { byId, make, pageOf } from "./dom.js";

const TYPING_MS = 400;

const form = byId("create", HTMLFormElement);
const file = byId("file", HTMLInputElement);
const clear = byId("clear", HTMLButtonElement);
const add = byId("add", HTMLButtonElement);
const rounds = byId("rounds", HTMLOListElement);
let timer = 0;
/** Only the latest answer is shown. */
let sent = 0;
let creating = false;

/**
 * @param {FormData} data
 * @returns {Promise<Document | string>} The answer, or what went wrong.
 */
async function post(data) {
  const most = Number(form.dataset.maxBytes);
  if ((file.files?.[0]?.size ?? 0) > most) return `A class list may take ${most / 2 ** 20} MiB.`;
  try {
    const answer = await fetch(location.href, { method: "POST", body: data, headers: { "X-Live": "1" } });
    if (answer.redirected) location.assign(answer.url);
    const page = await pageOf(answer);
    return page.getElementById("problem")?.textContent ?? page;
  } catch {
    return "The server does not answer, or the file has changed since you chose it.";
  }
}

/** @param {boolean} create Otherwise the list is only read. */
async function submit(create) {
  clearTimeout(timer);
  if (creating) return;
  const [data, number] = [new FormData(form), ++sent];
  if (create) data.set("create", "yes");
  creating = create;
  const answer = await post(data);
  if (number !== sent) return;
  creating = false;
  for (const id of ["understood", "refusal"]) {
    const own = typeof answer === "string" && create === (id === "refusal") ? [make("div", "note bad", answer)] : [];
    byId(id, HTMLElement).replaceChildren(
      ...(typeof answer === "string" ? own : (answer.getElementById(id)?.childNodes ?? [])),
    );
  }
  if (document.querySelector("#understood .bad code")) byId("hints", HTMLDetailsElement).open = true;
}

function showRounds() {
  add.disabled = rounds.children.length >= Number(rounds.dataset.most);
  for (const drop of rounds.querySelectorAll("button")) drop.hidden = rounds.children.length === 1;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(true);
});
form.addEventListener("input", ({ target }) => {
  clear.hidden = !file.value;
  if (!(target instanceof Element && target.matches("#file, textarea, #hints input"))) return;
  clearTimeout(timer);
  timer = setTimeout(() => submit(false), target === file ? 0 : TYPING_MS);
});
clear.onclick = () => {
  file.value = "";
  file.focus();
  file.dispatchEvent(new Event("input", { bubbles: true }));
};
add.onclick = () => {
  rounds.append(rounds.children[rounds.children.length - 1].cloneNode(true));
  // A copy of a list does not keep what was chosen in it.
  const [before, added] = [...rounds.querySelectorAll("select")].slice(-2);
  added.value = before.value;
  added.focus();
  showRounds();
};
rounds.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  target.closest("li")?.remove();
  showRounds();
  add.focus();
});

// The form for a new tournament. It is sent without leaving the page, so a refusal loses nothing.

import { byId, make, pageOf } from "./dom.js";
import { forgetDraft, loadDraft, saveDraft } from "./draft.js";

const TYPING_MS = 400;
const FIELDS = "input:not([type=hidden], [type=file]), select, textarea";

const form = byId("create", HTMLFormElement);
const file = byId("file", HTMLInputElement);
const pasted = byId("pasted", HTMLTextAreaElement);
const clear = byId("clear", HTMLButtonElement);
const add = byId("add", HTMLButtonElement);
const finish = byId("finish", HTMLButtonElement);
const rounds = byId("rounds", HTMLOListElement);
const hints = byId("hints", HTMLDetailsElement);
const understood = byId("understood", HTMLElement);
const refusal = byId("refusal", HTMLElement);
let timer = 0;
/** Counts the changes to the list. An answer about an older one is dropped. */
let version = 0;
/** The name of a file that a reload took away. */
let lostFile = "";
let creating = false;

/**
 * @param {FormData} data
 * @returns {Promise<Document | URL | string>} The answer, where it leads, or what went wrong.
 */
async function post(data) {
  const most = Number(form.dataset.maxBytes);
  if ((file.files?.[0]?.size ?? 0) > most) return `A class list may take ${most / 2 ** 20} MiB.`;
  try {
    const answer = await fetch(location.href, { method: "POST", body: data, headers: { "X-Live": "1" } });
    if (answer.redirected) return new URL(answer.url);
    const page = await pageOf(answer);
    return page.getElementById("problem")?.textContent ?? page;
  } catch {
    return "The server does not answer, or the file has changed since you chose it.";
  }
}

/**
 * @param {HTMLElement} part
 * @param {Document | string} answer
 */
function show(part, answer) {
  if (typeof answer === "string") part.replaceChildren(make("div", "note bad", answer));
  else part.replaceChildren(...(answer.getElementById(part.id)?.childNodes ?? []));
  if (understood.querySelector(".bad code")) hints.open = true;
}

/**
 * Takes the old preview away at once, and allows no tournament until the new one is there.
 * @param {number} delay
 */
function preview(delay) {
  const [own, name] = [++version, file.files?.[0]?.name];
  const hasList = Boolean(name || pasted.value.trim());
  clearTimeout(timer);
  clear.hidden = !name && !lostFile;
  finish.disabled = hasList || Boolean(lostFile);
  refusal.replaceChildren();
  if (lostFile) return show(understood, `Choose ${lostFile} again: a browser forgets a file when its page is left.`);
  if (!hasList) return understood.replaceChildren();
  understood.replaceChildren(make("p", "muted", `Reading ${name ?? "the list"}…`));
  timer = setTimeout(async () => {
    const answer = await post(new FormData(form));
    if (own !== version || answer instanceof URL) return;
    show(understood, answer);
    finish.disabled = false;
  }, delay);
}

async function create() {
  if (creating) return;
  const data = new FormData(form);
  data.set("create", "yes");
  creating = form.inert = true;
  const answer = await post(data);
  if (answer instanceof URL) {
    forgetDraft();
    return location.assign(answer);
  }
  creating = form.inert = false;
  finish.focus();
  show(refusal, answer);
  if (answer instanceof Document) show(understood, answer);
}

function remember() {
  const entries = [...new FormData(form)];
  /** @type {[string, string][]} */
  const fields = entries.flatMap(([name, value]) => (typeof value === "string" ? [[name, value]] : []));
  saveDraft({ fields, file: file.files?.[0]?.name ?? lostFile });
}

/** @param {import("./draft.js").Draft} draft */
function restore(draft) {
  const { fields } = draft;
  const wanted = fields.filter(([name]) => name === "kind").length;
  while (rounds.children.length > Math.max(wanted, 1)) rounds.lastElementChild?.remove();
  while (rounds.children.length < wanted) rounds.append(rounds.children[0].cloneNode(true));
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll(FIELDS))) {
    const index = fields.findIndex(([name]) => name === field.name);
    const value = index < 0 ? "" : fields.splice(index, 1)[0][1];
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value;
    if (value && hints.contains(field)) hints.open = true;
  }
  lostFile = file.value ? "" : draft.file;
}

function showRounds() {
  add.disabled = rounds.children.length >= Number(rounds.dataset.most);
  for (const drop of rounds.querySelectorAll("button")) drop.hidden = rounds.children.length === 1;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter === finish) create();
  else preview(0);
});
form.addEventListener("input", ({ target }) => {
  if (target === file) lostFile = "";
  remember();
  if (target === file) preview(0);
  else if (target instanceof Element && target.matches("#pasted, #hints input")) preview(TYPING_MS);
});
// Choosing the same file again, after it was corrected, is no input.
file.addEventListener("cancel", () => preview(0));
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
  remember();
};
rounds.addEventListener("click", ({ target, detail }) => {
  // After the first click of a double click, the next round's button is in that place.
  if (!(target instanceof HTMLButtonElement) || detail > 1) return;
  target.closest("li")?.remove();
  showRounds();
  remember();
  add.focus();
});

const draft = loadDraft();
if (draft) restore(draft);
showRounds();
preview(0);

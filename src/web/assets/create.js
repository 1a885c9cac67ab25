// The forms that can take a class list. They are sent without leaving the page, so a refusal loses nothing.

import { byId, make, pageOf } from "./dom.js";
import { forgetDraft, loadDraft, saveDraft } from "./draft.js";
import { editRounds } from "./rounds.js";

const TYPING_MS = 400;
const FIELDS = "input:not([type=hidden], [type=file]), select, textarea";

const form = byId("create", HTMLFormElement);
const finish = byId("finish", HTMLButtonElement);
const refusal = byId("refusal", HTMLElement);
const setRounds = document.getElementById("rounds") && editRounds(remember);
// A class's tournament takes no list, and then these stand in for its fields.
const file = part("file", "input");
const pasted = part("pasted", "textarea");
const clear = part("clear", "button");
const hints = part("hints", "details");
const understood = part("understood", "div");
let timer = 0;
/** Counts the changes to the list. An answer about an older one is dropped. */
let version = 0;
/** The name of a file that a reload took away. */
let lostFile = "";
let creating = false;
/**
 * The names that were corrected in the preview, by their fields. They outlast a new preview.
 * @type {Map<string, string>}
 */
let corrections = new Map();

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {string} id
 * @param {T} tag
 */
function part(id, tag) {
  return /** @type {HTMLElementTagNameMap[T]} */ (document.getElementById(id) ?? document.createElement(tag));
}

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
 * @param {HTMLElement} place
 * @param {Document | string} answer
 */
function show(place, answer) {
  if (typeof answer === "string") place.replaceChildren(make("div", "note bad", answer));
  else place.replaceChildren(...(answer.getElementById(place.id)?.childNodes ?? []));
  if (understood.querySelector("[data-opens-hints]")) hints.open = true;
  for (const field of understood.querySelectorAll("input")) field.value = corrections.get(field.name) ?? field.value;
}

/**
 * Takes the old preview away at once, and lets the form act only once the new one is there.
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

/**
 * Shows what an answer to one of the preview's questions changes. The questions stay meanwhile.
 * @param {HTMLInputElement} chosen
 */
async function review({ name, value }) {
  const own = ++version;
  finish.disabled = true;
  const answer = await post(new FormData(form));
  if (own !== version || answer instanceof URL) return;
  show(understood, answer);
  finish.disabled = false;
  [...understood.querySelectorAll("input")].find((it) => it.name === name && it.value === value)?.focus();
}

function remember() {
  const entries = [...new FormData(form)];
  /** @type {[string, string][]} */
  const fields = entries.flatMap(([name, value]) => (typeof value === "string" ? [[name, value]] : []));
  saveDraft({ fields, corrections: [...corrections], file: file.files?.[0]?.name ?? lostFile });
}

/** @param {import("./draft.js").Draft} draft */
function restore(draft) {
  const { fields } = draft;
  corrections = new Map(draft.corrections);
  setRounds?.(fields.filter(([name]) => name === "kind").length);
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll(FIELDS))) {
    const index = fields.findIndex(([name]) => name === field.name);
    const value = index < 0 ? "" : fields.splice(index, 1)[0][1];
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = value;
    if (value && hints.contains(field)) hints.open = true;
  }
  lostFile = file.value ? "" : draft.file;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter === finish) create();
  else preview(0);
});
form.addEventListener("input", ({ target }) => {
  const isCorrection = target instanceof HTMLInputElement && target.matches(".listed");
  if (isCorrection) corrections.set(target.name, target.value);
  if (target === file || target === pasted) lostFile = "";
  remember();
  if (target === file) preview(0);
  else if (target instanceof Element && target.matches("#pasted, #hints input")) preview(TYPING_MS);
  else if (target instanceof Element && target.matches("#hints select, #order select")) preview(0);
  else if (!isCorrection && target instanceof HTMLInputElement && understood.contains(target)) review(target);
});
// Choosing the same file again, after it was corrected, is no input.
file.addEventListener("cancel", () => preview(0));
clear.onclick = () => {
  file.value = "";
  file.focus();
  file.dispatchEvent(new Event("input", { bubbles: true }));
};

const draft = loadDraft();
if (draft) restore(draft);
preview(0);

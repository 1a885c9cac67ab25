// Puts back what was typed into a form that the server has refused, as its answer is a new page.

const KEY = "boomhall-last-form";

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  return [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("input:not([type=hidden]), select"))];
}

/**
 * What a form does and to whom, which is the same on the next page.
 * @param {HTMLFormElement} form
 */
function purposeOf(form) {
  const parts = form.querySelectorAll("button, [type=hidden]:not([name=form_id], [name=shown])");
  return JSON.stringify([form.action, ...[...parts].map((part) => part.getAttribute("value"))]);
}

/** @param {SubmitEvent} event */
function remember({ target: form }) {
  // A question has no fields, and passes on those of the form before it.
  if (!(form instanceof HTMLFormElement) || form.matches("#question, #create")) return;
  const values = fieldsOf(form).map((field) => [field.value, field.checked]);
  sessionStorage.setItem(KEY, JSON.stringify({ purpose: purposeOf(form), values }));
}

function refill() {
  /** @type {{purpose: string, values: [string, boolean][]} | null} */
  const last = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  sessionStorage.removeItem(KEY);
  const form = [...document.forms].find((it) => purposeOf(it) === last?.purpose);
  if (!last || !form || !document.querySelector("#note.bad")) return;
  fieldsOf(form).forEach((field, index) => ([field.value, field.checked] = last.values[index]));
  form.closest("details")?.toggleAttribute("open", true);
}

export function refillRefusedForms() {
  try {
    if (!document.getElementById("question")) refill();
    addEventListener("submit", remember);
  } catch {
    // Storage is switched off.
  }
}

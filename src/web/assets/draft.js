// Keeps what was typed into a form that can take a class list, for as long as its tab is open.

const PREFIX = "boomhall-draft";
const KEY = PREFIX + location.pathname + location.search;

/**
 * @typedef {object} Draft
 * @property {[string, string][]} fields Names and values, in the form's order.
 * @property {[string, string][]} corrections The names that were corrected in the preview.
 * @property {string} file The name of the chosen file. A page may not choose one again by itself.
 */

/** @returns {Draft | null} */
export function loadDraft() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Draft} draft */
export function saveDraft(draft) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(draft));
  } catch {
    // Storage is full or switched off. An older draft must not come back in this one's place.
    forgetDraft();
  }
}

export function forgetDraft() {
  if (loadDraft()) sessionStorage.removeItem(KEY);
}

export function forgetAllDrafts() {
  try {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
  } catch {
    // Storage is switched off.
  }
}

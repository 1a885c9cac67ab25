// Keeps what was typed into the form for a new tournament, for as long as its tab is open.

const KEY = "boomhall-draft";

/**
 * @typedef {object} Draft
 * @property {[string, string][]} fields Names and values, in the form's order.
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

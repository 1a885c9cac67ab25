// The list of rounds in the form for a new tournament.

import { byId } from "./dom.js";

/**
 * Makes the list's buttons work.
 * @param {() => void} changed
 * @returns {(count: number) => void} Gives the list a number of rounds.
 */
export function editRounds(changed) {
  const add = byId("add", HTMLButtonElement);
  const rounds = byId("rounds", HTMLOListElement);

  function showButtons() {
    add.disabled = rounds.children.length >= Number(rounds.dataset.most);
    for (const drop of rounds.querySelectorAll("button")) drop.hidden = rounds.children.length === 1;
  }

  add.onclick = () => {
    rounds.append(rounds.children[rounds.children.length - 1].cloneNode(true));
    // A copy of a list does not keep what was chosen in it.
    const [before, added] = [...rounds.querySelectorAll("select")].slice(-2);
    added.value = before.value;
    added.focus();
    showButtons();
    changed();
  };
  rounds.addEventListener("click", ({ target, detail }) => {
    // After the first click of a double click, the next round's button is in that place.
    if (!(target instanceof HTMLButtonElement) || detail > 1) return;
    target.closest("li")?.remove();
    showButtons();
    changed();
    add.focus();
  });
  showButtons();
  return (count) => {
    while (rounds.children.length > Math.max(count, 1)) rounds.lastElementChild?.remove();
    while (rounds.children.length < count) rounds.append(rounds.children[0].cloneNode(true));
    showButtons();
  };
}

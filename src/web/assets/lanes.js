// Moves the runners of a race's lanes. The HTML has only the names, and the scene has the rest.

/** With more lanes than this, they are listed by their places. Fewer are easier to follow if they stay put. */
const FIXED_LANES = 10;

/** @param {[progress: number, state: string, place: number][] | null | undefined} lanes */
export function showLanes(lanes) {
  const items = document.querySelectorAll("#lanes li");
  lanes?.forEach(([progress, state, place], index) => {
    const item = items[index];
    if (!(item instanceof HTMLElement)) return;
    item.dataset.state = state;
    item.style.order = `${lanes.length > FIXED_LANES ? place : 0}`;
    item.querySelector(".place")?.replaceChildren(...(state === "arrived" ? [`${place}`] : []));
    item.querySelector("svg")?.setAttribute("aria-label", `${progress}%, ${state}`);
    item.querySelector(".covered")?.setAttribute("width", `${progress}%`);
    item.querySelector("circle")?.setAttribute("cx", `${progress}%`);
  });
}

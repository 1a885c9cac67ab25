// Moves the runners of a race's lanes. The HTML has only the names, and the scene has the rest.

/** With more lanes than this, they are listed by their places. Fewer are easier to follow if they stay put. */
const FIXED_LANES = 10;

/** @param {{lane_progress?: number[] | null, lane_places?: number[] | null, lane_states?: string | null}} scene */
export function showLanes({ lane_progress: lanes, lane_places: places, lane_states: words }) {
  const [items, states] = [document.querySelectorAll("#lanes li"), words?.split(" ")];
  lanes?.forEach((progress, index) => {
    const [item, state, place] = [items[index], states?.[index], places?.[index]];
    if (!(item instanceof HTMLElement)) return;
    item.dataset.state = state;
    item.style.order = `${lanes.length > FIXED_LANES ? place : 0}`;
    item.querySelector(".place")?.replaceChildren(...(state === "arrived" ? [`${place}`] : []));
    item.querySelector("svg")?.setAttribute("aria-label", `${progress}%, ${state}`);
    item.querySelector(".covered")?.setAttribute("width", `${progress}%`);
    item.querySelector("circle")?.setAttribute("cx", `${progress}%`);
  });
}

// Shows the host a student's run.

import { byId } from "./dom.js";
import { Link } from "./link.js";
import { Screen } from "./screen.js";

const stage = document.getElementById("stage");
if (stage) {
  const screen = new Screen(stage, byId("screen", HTMLElement));
  /** @type {Link<import("./screen.js").Patch>} */
  const link = new Link(stage.dataset.socket ?? "", { onMessage: (patch) => screen.apply(patch) });
  link.open();
}

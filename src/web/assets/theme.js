// Applies the theme that was chosen on this device. Without one, the system's holds.

import { preference } from "./dom.js";

const theme = preference(() => localStorage, "boomhall-theme");
const chooser = document.getElementById("theme");
document.documentElement.dataset.theme = theme.get();
if (chooser instanceof HTMLSelectElement) {
  chooser.value = theme.get();
  chooser.onchange = () => theme.set((document.documentElement.dataset.theme = chooser.value));
}

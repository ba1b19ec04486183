// The size of the derivation and the arcs.

import { byId } from "./dom.js";

const MOST_ROUNDS = 10;

export function zoomFigures() {
  const fits = byId("fit").checked;
  for (const frame of [byId("arcs"), byId("derivation")]) {
    const figure = frame.firstElementChild;
    if (!figure) continue;
    let zoom = (figure.style.zoom = fits ? 1 : byId("zoom").value / 100);
    // Text does not shrink exactly in step, so it may take a few rounds.
    for (let round = 0; round < MOST_ROUNDS && fits && frame.scrollWidth > frame.clientWidth; round++) {
      zoom = figure.style.zoom = (zoom * 0.99 * frame.clientWidth) / frame.scrollWidth;
    }
    byId("zoom").value = 100 * zoom;
  }
}

byId("zoom").addEventListener("input", () => {
  byId("fit").checked = false;
  zoomFigures();
});
byId("fit").addEventListener("change", () => {
  byId("zoom").value = 100;
  zoomFigures();
});
addEventListener("resize", zoomFigures);

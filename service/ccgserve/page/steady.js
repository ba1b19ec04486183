// Figures change height when they are redrawn. What was just clicked stays under the pointer, and keeps the focus.

import { byId } from "./dom.js";

/** Finds the focused control's place, before or after a redrawing. A word's card is replaced, so it goes by number. */
function placeFinder(focused) {
  if (focused.closest("#tags")) return () => byId("tags").children[focused.name];
  const card = focused.closest("#result .card");
  return () => card;
}

export function holdingStill(redraw) {
  const focused = document.activeElement;
  const place = placeFinder(focused);
  const top = place()?.getBoundingClientRect().top;
  // A shorter page would scroll by itself, and so would one whose meaning is not drawn yet.
  const reachBottom = (more) => (document.body.style.minHeight = `${scrollY + innerHeight + more}px`);
  reachBottom(top === undefined ? -scrollY : 0);
  byId("derivation").style.marginBottom = 0;
  redraw();
  if (top === undefined) return;
  const drift = () => place().getBoundingClientRect().top - top;
  reachBottom(drift());
  scrollBy(0, drift());
  // At the top of the page, there is nowhere to scroll to.
  byId("derivation").style.marginBottom = `${Math.max(0, -drift())}px`;
  if (focused.isConnected) return;
  const buttons = [...place().querySelectorAll("button")];
  (buttons.find((button) => button.value === focused.value) ?? buttons.at(-1)).focus({ preventScroll: true });
}

// Puts the server's replies on the screen.

import { dependencyRows, drawArcs, lackedBy } from "./arcs.js";
import { parseChoices, tagCards } from "./choices.js";
import { drawDerivation } from "./derivation.js";
import { byId, counted, html } from "./dom.js";
import { zoomFigures } from "./zoom.js";

const MARKS = { too_long: "[too long] ", fragments: "[fragments] ", error: "[failed] " };
const options = (names) => names.map((name) => html("option", {}, name));

export function showModel(model) {
  byId("model").textContent = `${model.model} · ${model.device} · ${counted(model.workers, "worker")}`;
  byId("format").replaceChildren(...options(model.formats));
  byId("decoder").replaceChildren(...options(model.decoders));
}

export function showText(sentences, chosen, milliseconds) {
  const words = sentences.reduce((sum, sentence) => sum + sentence.words.length, 0);
  const tooLong = sentences.filter((sentence) => sentence.status === "too_long").length;
  const size = `${counted(sentences.length, "sentence")}${tooLong ? ` (${tooLong} too long)` : ""}`;
  byId("status").textContent = sentences.length
    ? `${size}, ${counted(words, "word")}, answered in ${Math.ceil(milliseconds)} ms`
    : "Type a sentence to parse.";
  const label = (one, i) => `${i + 1}. ${MARKS[one.status] ?? ""}${one.words.slice(0, 12).join(" ")}`;
  byId("sentence").replaceChildren(...options(sentences.map(label)));
  byId("sentence").selectedIndex = chosen;
  byId("sentence").hidden = byId("all-sentences").disabled = sentences.length < 2;
  byId("result").hidden = !sentences.length;
}

let listed = null;

/** `forced` has the categories that the user chose, by word. */
export function showParse(parses, rank, forced) {
  const [best] = parses;
  const chosen = parses[rank];
  byId("reason").textContent = best.reason ? `${best.tree ? "Only fragments" : "Not parsed"}: ${best.reason}.` : "";
  byId("analysis").hidden = !best.tree;
  byId("all-parses").disabled = parses.length < 2;
  byId("save").disabled = !best.root;
  byId("undo").disabled = !Object.keys(forced).length;
  if (!best.tree) return;
  if (listed !== parses) {
    byId("parses").replaceChildren(...parseChoices((listed = parses)));
    byId("derivation").scrollLeft = byId("arcs").scrollLeft = 0;
  }
  byId("parses").querySelectorAll("input")[rank].checked = true;
  // The derivation above changes height; what was clicked should stay under the pointer, and keep the focus.
  const focused = document.activeElement;
  const anchor = focused.closest("#tags, #parses");
  const top = anchor?.getBoundingClientRect().top;
  const changed = lackedBy(best, chosen);
  byId("derivation").replaceChildren(drawDerivation(chosen));
  byId("arcs").replaceChildren(drawArcs(chosen, changed));
  byId("changed-legend").hidden = !changed.length;
  byId("dependencies").replaceChildren(...dependencyRows(chosen));
  byId("tags").replaceChildren(...tagCards(chosen, forced));
  zoomFigures();
  revealChange();
  if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);
  const twin = (button) => button.name === focused.name && button.value === focused.value;
  [...byId("tags").querySelectorAll("button")].find(twin)?.focus({ preventScroll: true });
}

/** In a long sentence, the arc that sets a parse apart can be far to one side. */
function revealChange() {
  const frame = byId("arcs").getBoundingClientRect();
  const label = byId("arcs").querySelector(".changed circle")?.getBoundingClientRect();
  if (label) byId("arcs").scrollLeft += label.left - frame.left - frame.width / 2;
}

/** Null while it is being fetched, so that nothing stale can be copied. */
export function showOutput(text, format) {
  byId("output").value = text ?? "";
  byId("output").wrap = ["deriv", "conll", "multitags", "drs"].includes(format) ? "off" : "soft";
  byId("copy").textContent = "Copy";
  byId("copy").disabled = byId("download").disabled = text === null;
}

// Puts the server's replies on the screen.

import { drawArcs } from "./arcs.js";
import { parseChoices, tagCards } from "./choices.js";
import { drawDerivation } from "./derivation.js";
import { byId, counted, html } from "./dom.js";
import { predicateRows } from "./predicates.js";
import { holdingStill } from "./steady.js";
import { VIEWS } from "./views.js";
import { zoomFigures } from "./zoom.js";

const MARKS = { too_long: "[too long] ", fragments: "[fragments] ", error: "[failed] " };
const options = (names) => names.map((name) => html("option", {}, name));

export function showModel(model) {
  byId("model").textContent = `${model.model} · ${model.device} · ${counted(model.workers, "worker")}`;
  byId("format").replaceChildren(...options(model.formats));
  byId("decoder").replaceChildren(...options(model.decoders));
  byId("view").hidden = !model.fields.includes("ud");
}

export function showWaiting() {
  byId("status").textContent = "Parsing…";
  byId("result").setAttribute("aria-busy", true);
  showOutput(null);
}

export function showFailure() {
  byId("status").textContent = "";
  if (byId("result").inert) byId("result").hidden = true;
}

export function showText(sentences, number, milliseconds) {
  const words = sentences.reduce((sum, sentence) => sum + sentence.words.length, 0);
  const tooLong = sentences.filter((sentence) => sentence.status === "too_long").length;
  const size = `${counted(sentences.length, "sentence")}${tooLong ? ` (${tooLong} too long)` : ""}`;
  byId("status").textContent = sentences.length
    ? `${size}, ${counted(words, "word")}, answered in ${Math.ceil(milliseconds)} ms`
    : "Type a sentence to parse.";
  const label = (one, i) => `${i + 1}. ${MARKS[one.status] ?? ""}${one.words.slice(0, 12).join(" ")}`;
  byId("sentence").replaceChildren(...options(sentences.map(label)));
  byId("sentence").selectedIndex = number - 1;
  byId("sentence").hidden = byId("all-sentences").disabled = sentences.length < 2;
  byId("result").hidden = !sentences.length;
  byId("result").inert = false;
  byId("result").removeAttribute("aria-busy");
}

/** Why there is no full parse, and which corrections are at fault. */
function showTrouble({ free, parses: [best], corrections: { usable, unusable } }) {
  const named = ([at, category]) => `${at in best.words ? `“${best.words[at]}”` : `word ${at + 1}`} as ${category}`;
  const conflicts = !best.root && free.status === "parsed" && usable.length > 0;
  const reason = conflicts ? `no parse fits your corrections (${usable.map(named).join(", ")})` : best.reason;
  const lack = ([at]) => (at in best.words ? "the model has no such category" : "the sentence has no such word");
  byId("reason").textContent = [
    ...(reason ? [`${best.tree ? "Only fragments" : "Not parsed"}: ${reason}.`] : []),
    ...unusable.map((one) => `The correction of ${named(one)} is left out: ${lack(one)}.`),
  ].join(" ");
  byId("trouble").hidden = !byId("reason").textContent;
  byId("clear").hidden = !usable.length && !unusable.length;
}

let drawn = {};

function drawDependencies(view, chosen, best) {
  for (const part of byId("readings").querySelectorAll("[data-view]")) part.hidden = part.dataset.view !== view;
  byId("arcs").replaceChildren(drawArcs(VIEWS[view], chosen, best));
  byId("changed-legend").hidden = !byId("arcs").querySelector(".changed");
  byId("dependencies").replaceChildren(...VIEWS[view].rowsOf(chosen).map((cells) => html("tr", {}, ...cells)));
}

function drawParse({ parses, rank, corrections, view }) {
  const [best, chosen] = [parses[0], parses[rank - 1]];
  if (drawn.parses !== parses) {
    byId("parses").replaceChildren(...parseChoices(parses));
    byId("derivation").scrollLeft = byId("arcs").scrollLeft = 0;
  }
  drawn = { parses, rank };
  byId("parses").querySelectorAll("input")[rank - 1].checked = true;
  byId("derivation").replaceChildren(drawDerivation(chosen));
  drawDependencies(view, chosen, best);
  byId("tags").replaceChildren(...tagCards(chosen, Object.fromEntries(corrections.usable)));
  byId("predicates").replaceChildren();
  byId("drs").replaceChildren();
  zoomFigures();
  revealChange();
}

export function showAnalysis(analysis) {
  const { parses, rank, corrections } = analysis;
  const [best] = parses;
  holdingStill(() => {
    showTrouble(analysis);
    byId("analysis").hidden = !best.tree;
    if (best.tree && (drawn.parses !== parses || drawn.rank !== rank)) drawParse(analysis);
  });
  byId("all-parses").disabled = parses.length < 2;
  byId("save").disabled = !best.root;
  byId("undo").disabled = !corrections.canUndo;
}

/** In a long sentence, the arc that sets a parse apart can be far to one side. */
function revealChange() {
  const frame = byId("arcs").getBoundingClientRect();
  const label = byId("arcs").querySelector(".changed rect")?.getBoundingClientRect();
  if (label) byId("arcs").scrollLeft += label.left - frame.left - frame.width / 2;
}

export function showMeaning(predicates, text, boxes) {
  byId("predicates").replaceChildren(...predicateRows(predicates, text));
  byId("drs").textContent = boxes;
}

/** Null while it is being fetched, so that nothing stale can be copied. */
export function showOutput(text, format) {
  byId("output").value = text ?? "";
  byId("output").wrap = ["deriv", "conll", "ud", "multitags", "drs"].includes(format) ? "off" : "soft";
  byId("copy").textContent = "Copy";
  byId("copy").disabled = byId("download").disabled = text === null;
}

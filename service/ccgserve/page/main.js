// Joins the controls to the server and to the drawings.

import { dependencyRows, drawArcs, lackedBy } from "./arcs.js";
import { parseChoices, tagCards } from "./choices.js";
import { drawDerivation } from "./derivation.js";
import { byId, counted, html } from "./dom.js";
import { Refusal, describeModel, hasKey, parse, useKey } from "./server.js";
import { watchThroughput } from "./throughput.js";

const NBEST = 5;
const MAX_CHARACTERS = 10_000;
const ALIGNED_FORMATS = ["deriv", "conll", "multitags"];
const FIELDS = [
  "status",
  "reason",
  "words",
  "categories",
  "root",
  "score",
  "dependencies",
  "tree",
  "multitags",
];

let model = null;
let shown = { request: null, sentences: [] };
let parses = [];

/** Makes a task whose new run cancels the last, and that waits out a busy or starting server. */
function latestOnly(task) {
  let controller = null;
  return async function run() {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    byId("error").textContent = "";
    try {
      await task(signal);
    } catch (error) {
      if (signal.aborted) return;
      showError(error);
      if (error.retrySeconds) setTimeout(() => signal.aborted || run(), 1000 * error.retrySeconds);
    }
  };
}

function showError(error) {
  byId("status").textContent = "";
  if (error.status === 401) {
    byId("error").textContent = hasKey() ? "The server did not accept that key." : "";
    byId("key-form").hidden = false;
    byId("key").select();
    return;
  }
  const sentence = error.message[0].toUpperCase() + error.message.slice(1);
  byId("error").textContent = `${sentence}.${error.retrySeconds ? " Trying again…" : ""}`;
}

async function loadModel(signal) {
  model = await describeModel(signal);
  byId("model").textContent = `${model.model} · ${model.device} · ${counted(model.workers, "worker")}`;
  byId("format").replaceChildren(...model.formats.map((name) => html("option", {}, name)));
  byId("format").value = "auto";
  byId("decoder").replaceChildren(...model.decoders.map((name) => html("option", {}, name)));
  byId("decoder").value = model.default_decoder;
}

const parseText = latestOnly(async (signal) => {
  const text = byId("text").value;
  try {
    if (text.length > MAX_CHARACTERS) {
      throw new Refusal(`this page takes up to ${counted(MAX_CHARACTERS, "character")}; the API takes more`);
    }
    byId("status").textContent = "Parsing…";
    if (!model) await loadModel(signal);
    const started = performance.now();
    const decoder = byId("decoder").value;
    const request = { text, decoder, nbest: model.nbest_decoders.includes(decoder) ? NBEST : 1 };
    const { sentences } = await (await parse({ ...request, fields: FIELDS }, signal)).json();
    shown = { request, sentences };
    showText(performance.now() - started);
  } catch (error) {
    if (!signal.aborted) byId("result").hidden = byId("sentence").hidden = true; // it shows another text
    throw error;
  }
});

const loadOutput = latestOnly(async (signal) => {
  byId("output").value = "";
  byId("output").wrap = ALIGNED_FORMATS.includes(byId("format").value) ? "off" : "soft";
  byId("copy").textContent = "Copy";
  byId("copy").disabled = true;
  const options = { format: byId("format").value, nbest: byId("all-parses").checked ? shown.request.nbest : 1 };
  byId("output").value = await (await parse({ ...shown.request, ...options }, signal)).text();
  byId("copy").disabled = false;
});

function showText(milliseconds) {
  const { sentences } = shown;
  byId("result").hidden = !sentences.length;
  byId("sentence").hidden = sentences.length < 2;
  byId("all-parses").disabled = shown.request.nbest === 1;
  if (!sentences.length) {
    byId("status").textContent = "Type a sentence to parse.";
    return;
  }
  const words = sentences.reduce((sum, sentence) => sum + sentence.words.length, 0);
  const size = `${counted(sentences.length, "sentence")}, ${counted(words, "word")}`;
  byId("status").textContent = `${size}, answered in ${Math.ceil(milliseconds)} ms`;
  const label = (sentence, i) => `${i + 1}. ${sentence.words.slice(0, 12).join(" ")}`;
  byId("sentence").replaceChildren(...sentences.map((sentence, i) => html("option", {}, label(sentence, i))));
  showSentence();
  loadOutput();
}

function showSentence() {
  const best = shown.sentences[byId("sentence").selectedIndex];
  const outcome = best.tree ? "Only fragments" : "Not parsed";
  byId("reason").textContent = best.reason ? `${outcome}: ${best.reason}.` : "";
  byId("analysis").hidden = !best.tree;
  if (!best.tree) return;
  parses = [best, ...(best.alternatives ?? []).map((other) => ({ ...best, ...other }))];
  byId("parses").replaceChildren(...parseChoices(parses));
  showParse(0);
  byId("derivation").scrollLeft = byId("arcs").scrollLeft = 0;
}

function showParse(rank) {
  const chosen = parses[rank];
  const changed = lackedBy(parses[0], chosen);
  byId("derivation").replaceChildren(drawDerivation(chosen));
  byId("arcs").replaceChildren(drawArcs(chosen, changed));
  byId("changed-legend").hidden = !changed.length;
  byId("dependencies").replaceChildren(...dependencyRows(chosen));
  byId("tags").replaceChildren(...tagCards(chosen));
  fitFigures();
  revealChange();
}

/** In a long sentence, the arc that sets a parse apart can be far to one side. */
function revealChange() {
  const frame = byId("arcs").getBoundingClientRect();
  const label = byId("arcs").querySelector(".changed circle")?.getBoundingClientRect();
  if (label) byId("arcs").scrollLeft += label.left - frame.left - frame.width / 2;
}

function fitFigures() {
  for (const frame of [byId("derivation"), byId("arcs")]) {
    const figure = frame.firstElementChild;
    if (!figure) continue;
    figure.style.zoom = 1;
    // Text does not shrink exactly in step, so it may take a few rounds.
    for (let round = 0; round < 4 && byId("fit").checked && frame.scrollWidth > frame.clientWidth; round++) {
      figure.style.zoom *= (0.99 * frame.clientWidth) / frame.scrollWidth;
    }
  }
}

async function copyOutput() {
  try {
    await navigator.clipboard.writeText(byId("output").value);
    byId("copy").textContent = "Copied";
  } catch {
    // Browsers offer that interface only over HTTPS and on localhost.
    byId("output").select();
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

const on = (id, type, listener) => byId(id).addEventListener(type, listener);

on("text-form", "submit", (event) => {
  event.preventDefault();
  parseText();
});
on("text", "keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  parseText();
});
on("examples", "click", ({ target }) => {
  if (!target.value) return;
  byId("text").value = target.value;
  parseText();
});
on("key-form", "submit", (event) => {
  event.preventDefault();
  useKey(byId("key").value);
  byId("key-form").hidden = true;
  byId("text").focus();
  parseText();
});
on("decoder", "change", parseText);
on("sentence", "change", showSentence);
on("parses", "change", ({ target }) => {
  // The derivation above changes height; the list should stay under the pointer.
  const top = target.getBoundingClientRect().top;
  showParse(Number(target.value));
  scrollBy(0, target.getBoundingClientRect().top - top);
});
on("fit", "change", fitFigures);
on("format", "change", loadOutput);
on("all-parses", "change", loadOutput);
on("copy", "click", copyOutput);
addEventListener("resize", fitFigures);

watchThroughput();
parseText();

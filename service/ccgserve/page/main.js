// The controls change the state, and the state says what to ask of the server and show.

import { EXAMPLE, analyse, answer, decoderOf, forgetText, splitText, viewOf } from "./asking.js";
import { searchCategories } from "./category_search.js";
import { carryOver, choose, clear, force, undo } from "./corrections.js";
import { byId } from "./dom.js";
import { latestOnly } from "./errors.js";
import { asTrainingData, copyOutput, download } from "./saving.js";
import { describeModel, parse, useKey } from "./server.js";
import { showAnalysis, showFailure, showMeaning, showModel, showOutput, showText, showWaiting } from "./showing.js";
import { readState, writeState } from "./state.js";
import { watchThroughput } from "./throughput.js";

let model = null;
let state = null;
let edit = null; // new text, which joins the state once it is known where the corrections go
let shown = null; // the analysis on the screen

async function takeEdit(signal) {
  const before = await splitText(state, model, signal).catch((error) => {
    if (error.retrySeconds) throw error;
    return { sentences: [] };
  });
  forgetText(); // Parse always asks the server
  const after = await splitText({ ...state, ...edit }, model, signal);
  const carried = carryOver(state, before.sentences, after.sentences);
  byId("dropped").hidden = carried.forced.length === state.forced.length;
  writeState((state = { ...state, ...edit, ...carried }));
  edit = null;
}

async function showSentence(signal) {
  if (!model) showModel((model = await describeModel(signal)));
  if (edit) await takeEdit(signal);
  byId("decoder").value = decoderOf(state, model);
  byId("view").value = viewOf(state, model);
  byId("format").value = model.formats.includes(state.format) ? state.format : "auto";
  const { sentences, milliseconds } = await splitText(state, model, signal);
  shown = sentences.length ? await analyse(state, model, sentences, signal) : null;
  showText(sentences, shown?.number, milliseconds);
  if (shown) showAnalysis(shown);
}

async function fillOutput({ whole, one, shown }, signal) {
  const [format, allParses] = [byId("format").value, byId("all-parses").checked];
  const allSentences = byId("all-sentences").checked && !byId("all-sentences").disabled;
  const wanted = allSentences ? { ...whole, ...(allParses ? {} : { nbest: 1 }) } : allParses ? one : shown;
  showOutput(await answer("output", { ...wanted, format }, signal), format);
}

async function fillMeaning(request, signal) {
  byId("meaning").hidden = !model.pos_tags.length;
  if (!model.pos_tags.length) return;
  const [predicates, boxes] = await Promise.all([
    answer("predicates", { ...request, fields: ["predicates"] }, signal, ({ sentences }) => sentences[0].predicates),
    answer("drs", { ...request, format: "drs" }, signal),
  ]);
  signal.throwIfAborted();
  showMeaning(predicates ?? [], request.sentences[0], boxes);
}

const refresh = latestOnly(async (signal) => {
  showWaiting();
  await showSentence(signal).catch((error) => {
    if (!signal.aborted) showFailure();
    throw error;
  });
  if (shown) await Promise.all([fillOutput(shown.requests, signal), fillMeaning(shown.requests.shown, signal)]);
});

const save = latestOnly(async (signal, { requests, parses, rank }) => {
  const auto = await parse({ ...requests.shown, format: "auto" }, signal);
  download(asTrainingData(auto, parses[rank - 1]), "auto");
});

/** Until the next sentence comes, the one on the screen must not be taken for it, or corrected in its place. */
function leaveSentence() {
  byId("result").inert = byId("dropped").hidden = true;
}

function change(changes) {
  writeState((state = { ...state, ...changes }));
  refresh();
}

const correct = (correction, ...details) => change(correction(state, shown.number, ...details));

function submitText() {
  edit = { text: byId("text").value, abbreviations: byId("abbreviations").value, lineBreaks: +byId("line-breaks").checked };
  leaveSentence();
  refresh();
}

function followAddress() {
  [state, edit] = [readState(), null];
  byId("text").value = state.text ?? EXAMPLE;
  byId("abbreviations").value = state.abbreviations;
  byId("line-breaks").checked = state.lineBreaks;
  byId("search").close();
  if (state.text === null) byId("text").select(); // so that typing replaces the example
  leaveSentence();
  refresh();
}

function pickCategory(button) {
  const at = Number(button.name);
  if (button.value) correct(force, at, button.getAttribute("aria-pressed") === "true" ? "" : button.value);
  else searchCategories(shown.parses[0].words[at], model.categories, (category) => correct(force, at, category));
}

const on = (id, type, listener) => byId(id).addEventListener(type, listener);

on("text-form", "submit", (event) => {
  event.preventDefault();
  submitText();
});
on("text", "keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  submitText();
});
on("examples", "click", ({ target }) => {
  if (!target.value) return;
  byId("text").value = target.value;
  submitText();
});
on("key-form", "submit", (event) => {
  event.preventDefault();
  useKey(byId("key").value);
  byId("key-form").hidden = true;
  byId("text").focus();
  byId("text").select();
  refresh();
});
on("sentence", "change", ({ target }) => {
  leaveSentence();
  change({ sentence: target.selectedIndex + 1 });
});
on("line-breaks", "change", submitText);
on("abbreviations", "change", submitText);
on("decoder", "change", ({ target }) => change({ decoder: target.value }));
on("parses", "change", ({ target }) => correct(choose, Number(target.value) + 1));
on("view", "change", ({ target }) => change({ view: target.value }));
on("format", "change", ({ target }) => change({ format: target.value }));
on("tags", "click", ({ target }) => target.closest("button") && pickCategory(target.closest("button")));
on("undo", "click", () => correct(undo));
on("clear", "click", () => correct(clear));
on("save", "click", () => save(shown));
on("all-parses", "change", () => refresh());
on("all-sentences", "change", () => refresh());
on("copy", "click", copyOutput);
on("download", "click", () => download(byId("output").value, byId("format").value));
addEventListener("popstate", followAddress);

watchThroughput();
followAddress();

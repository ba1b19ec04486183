// The controls change the state, and the state says what to ask of the server and show.

import { byId, counted } from "./dom.js";
import { latestOnly, showError } from "./errors.js";
import { copyOutput, download } from "./saving.js";
import { Refusal, describeModel, parse, useKey } from "./server.js";
import { showModel, showOutput, showParse, showText } from "./showing.js";
import { constraintsOf, readState, writeState } from "./state.js";
import { watchThroughput } from "./throughput.js";

const EXAMPLE = "Which book did you say she wanted to read?";
const NBEST = 5;
const MAX_CHARACTERS = 10_000;
const TEXT_FIELDS = ["status", "words", "offsets", "multitags"];
const PARSE_FIELDS = ["reason", "words", "categories", "root", "score", "dependencies", "tree", "multitags"];

let model = null;
let state = null;
let shownRequest = null; // for the one parse on the screen
let drawn = null;
const last = {};

/** Each kind of request keeps its last answer, so that a change asks only for what it affects. */
async function answer(kind, body, signal, read) {
  const key = JSON.stringify(body);
  if (last[kind]?.key !== key) {
    const started = performance.now();
    const reply = await (await parse(body, signal)).text();
    signal.throwIfAborted();
    last[kind] = { key, value: read ? read(JSON.parse(reply), performance.now() - started) : reply };
  }
  return last[kind].value;
}

/** Splits the text, and gives a request for each sentence alone: what is drawn is then what is exported. */
async function splitText(signal) {
  const text = state.text ?? EXAMPLE;
  if (text.length > MAX_CHARACTERS) {
    throw new Refusal(`this page takes up to ${counted(MAX_CHARACTERS, "character")}; the API takes more`);
  }
  if (!model) showModel((model = await describeModel(signal)));
  const decoder = model.decoders.includes(state.decoder) ? state.decoder : model.default_decoder;
  byId("decoder").value = decoder;
  byId("format").value = model.formats.includes(state.format) ? state.format : "auto";
  const options = { decoder, abbreviations: state.abbreviations.split(/[\s,]+/).filter(Boolean) };
  const body = { text, ...options, line_breaks: Boolean(state.lineBreaks), fields: TEXT_FIELDS };
  const { sentences, milliseconds } = await answer("text", body, signal, (reply, milliseconds) => ({ ...reply, milliseconds }));
  const characters = [...text];
  const whole = {
    ...options,
    sentences: sentences.map(({ offsets }) => characters.slice(offsets[0][0], offsets.at(-1)[1]).join("")),
    constraints: sentences.map((_, i) => constraintsOf(state, i + 1)),
    nbest: model.nbest_decoders.includes(decoder) ? NBEST : 1,
  };
  return { sentences, milliseconds, whole };
}

async function showAnalysis(signal) {
  const { sentences, milliseconds, whole } = await splitText(signal);
  const at = Math.max(Math.min(state.sentence, sentences.length) - 1, 0);
  if (!sentences.length) return showText(sentences, at, milliseconds);
  const one = { ...whole, sentences: [whole.sentences[at]], constraints: [whole.constraints[at]] };
  const parses = await answer("parses", { ...one, fields: PARSE_FIELDS }, signal, ({ sentences: [best] }) => {
    // A forced word has only that category, and the others must stay on offer.
    const { multitags } = sentences[at].multitags.length === best.words.length ? sentences[at] : best;
    return [best, ...(best.alternatives ?? [])].map((other) => ({ ...best, ...other, multitags }));
  });
  const rank = Math.min(state.parse, parses.length);
  showText(sentences, at, milliseconds);
  if (drawn?.parses !== parses || drawn.rank !== rank) {
    drawn = { parses, rank };
    byId("drs").textContent = "";
    showParse(parses, rank - 1, one.constraints[0]?.categories ?? {});
  }
  shownRequest = { ...one, rank };
  return { whole, one };
}

const refresh = latestOnly(async (signal) => {
  showOutput(null);
  byId("status").textContent = "Parsing…";
  const requests = await showAnalysis(signal).catch((error) => {
    if (!signal.aborted) {
      byId("result").hidden = byId("sentence").hidden = true; // it shows another text
      byId("status").textContent = "";
    }
    throw error;
  });
  if (!requests) return;
  const [format, allParses] = [byId("format").value, byId("all-parses").checked];
  const allSentences = byId("all-sentences").checked && !byId("all-sentences").disabled;
  const wanted = allSentences ? { ...requests.whole, ...(allParses ? {} : { nbest: 1 }) } : allParses ? requests.one : shownRequest;
  showOutput(await answer("output", { ...wanted, format }, signal), format);
  byId("meaning").hidden = !model.pos_tags.length;
  if (model.pos_tags.length) byId("drs").textContent = await answer("drs", { ...shownRequest, format: "drs" }, signal);
});

function change(changes, isStep = false) {
  writeState((state = { ...state, ...changes }), { isStep });
  refresh();
}

function submitText() {
  const given = { text: byId("text").value, abbreviations: byId("abbreviations").value, lineBreaks: +byId("line-breaks").checked };
  const isSame = Object.keys(given).every((name) => given[name] === state[name]);
  delete last.text;
  change(isSame ? {} : { ...given, sentence: 1, parse: 1, forced: [] }, true);
}

function followAddress() {
  state = readState();
  byId("text").value = state.text ?? EXAMPLE;
  byId("abbreviations").value = state.abbreviations;
  byId("line-breaks").checked = state.lineBreaks;
  if (state.text === null) byId("text").select(); // so that typing replaces the example
  refresh();
}

function force(button) {
  const [sentence, at] = [byId("sentence").selectedIndex + 1, Number(button.name) + 1];
  const others = state.forced.filter((one) => one[0] !== sentence || one[1] !== at);
  const isForced = button.getAttribute("aria-pressed") === "true";
  change({ forced: isForced ? others : [...others, [sentence, at, button.value]], parse: 1 }, true);
}

function undo() {
  const newest = state.forced.findLast((one) => one[0] === byId("sentence").selectedIndex + 1);
  change({ forced: state.forced.filter((one) => one !== newest), parse: 1 }, true);
}

async function saveForTraining() {
  download(await (await parse({ ...shownRequest, format: "auto" })).text(), "auto");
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
on("line-breaks", "change", submitText);
on("abbreviations", "change", submitText);
on("decoder", "change", ({ target }) => change({ decoder: target.value, parse: 1 }));
on("sentence", "change", ({ target }) => change({ sentence: target.selectedIndex + 1, parse: 1 }));
on("parses", "change", ({ target }) => change({ parse: Number(target.value) + 1 }));
on("format", "change", ({ target }) => change({ format: target.value }));
on("tags", "click", ({ target }) => target.closest("button") && force(target.closest("button")));
on("undo", "click", undo);
on("save", "click", () => saveForTraining().catch(showError));
on("all-parses", "change", refresh);
on("all-sentences", "change", refresh);
on("copy", "click", copyOutput);
on("download", "click", () => download(byId("output").value, byId("format").value));
addEventListener("popstate", followAddress);

watchThroughput();
followAddress();

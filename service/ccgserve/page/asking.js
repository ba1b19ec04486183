// The requests that a state calls for, and their answers.

import { correctionsOf, rankOf } from "./corrections.js";
import { counted } from "./dom.js";
import { Refusal, parse } from "./server.js";

export const EXAMPLE = "Which book did you say she wanted to read?";
const NBEST = 5;
const MAX_CHARACTERS = 10_000;
const TEXT_FIELDS = ["status", "words", "offsets", "multitags"];
const PARSE_FIELDS = ["reason", "words", "categories", "root", "score", "dependencies", "tree", "multitags"];

const last = {};

/** Each kind of request keeps its last answer, so that a change asks only for what it affects. */
export async function answer(kind, body, signal, read) {
  const key = JSON.stringify(body);
  if (last[kind]?.key !== key) {
    const started = performance.now();
    const reply = await parse(body, signal);
    signal.throwIfAborted();
    last[kind] = { key, value: read ? read(JSON.parse(reply), performance.now() - started) : reply };
  }
  return last[kind].value;
}

export const forgetText = () => delete last.text;

export const decoderOf = (state, model) => (model.decoders.includes(state.decoder) ? state.decoder : model.default_decoder);

export const viewOf = (state, model) => (state.view === "ud" && model.fields.includes("ud") ? "ud" : "ccg");

const optionsOf = (state, model) => ({
  decoder: decoderOf(state, model),
  abbreviations: state.abbreviations.split(/[\s,]+/).filter(Boolean),
});

/** The text's sentences, parsed with no corrections. */
export async function splitText(state, model, signal) {
  const text = state.text ?? EXAMPLE;
  if (text.length > MAX_CHARACTERS) {
    throw new Refusal(`this page takes up to ${counted(MAX_CHARACTERS, "character")}; the API takes more`);
  }
  const body = { text, ...optionsOf(state, model), line_breaks: Boolean(state.lineBreaks), fields: TEXT_FIELDS };
  const characters = [...text];
  const withText = (one) => ({ ...one, text: characters.slice(one.offsets[0][0], one.offsets.at(-1)[1]).join("") });
  return answer("text", body, signal, ({ sentences }, milliseconds) => ({ sentences: sentences.map(withText), milliseconds }));
}

/** The sentence to show. It is parsed alone, by the request that also exports it. */
export async function analyse(state, model, sentences, signal) {
  const number = Math.min(state.sentence, sentences.length);
  const free = sentences[number - 1];
  const corrections = sentences.map(({ words }, i) => correctionsOf(state, i + 1, words, model.categories));
  const options = optionsOf(state, model);
  const whole = {
    ...options,
    sentences: sentences.map(({ text }) => text),
    constraints: corrections.map(({ usable }) => (usable.length ? { categories: Object.fromEntries(usable) } : null)),
    nbest: model.nbest_decoders.includes(options.decoder) ? NBEST : 1,
  };
  const one = { ...whole, sentences: [free.text], constraints: [whole.constraints[number - 1]] };
  const view = viewOf(state, model);
  const fields = view === "ud" ? [...PARSE_FIELDS, "ud"] : PARSE_FIELDS; // a server compiles it when it is first asked
  const parses = await answer("parses", { ...one, fields }, signal, ({ sentences: [best] }) => {
    // A forced word has only that category, and the others must stay on offer.
    const { multitags } = free.multitags.length === best.words.length ? free : best;
    return [best, ...(best.alternatives ?? [])].map((other) => ({ ...best, ...other, multitags }));
  });
  const rank = Math.min(rankOf(state, number), parses.length);
  const requests = { whole, one, shown: { ...one, rank } };
  return { number, free, parses, rank, view, corrections: corrections[number - 1], requests };
}

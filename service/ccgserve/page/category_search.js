// A search over all of the model's categories, by their spelling or by a part of speech.

import { byId, counted, html } from "./dom.js";

// Each is for what a category gives once it has taken the arguments on its right. The first that fits is used.
const DESCRIPTIONS = [
  [/^S\[dcl]\\NP(\[\w+])?$/, "verb, with tense"],
  [/^S\[b]\\NP$/, "verb, bare"],
  [/^S\[ng]\\NP$/, "verb, in -ing"],
  [/^S\[pt]\\NP$/, "verb, past participle"],
  [/^S\[pss]\\NP$/, "verb, passive"],
  [/^S\[adj]\\NP$/, "adjective, as a predicate"],
  [/^\(S\\NP\)[/\\]\(S\\NP\)$/, "adverb"],
];
// These are for the whole category, and come first.
const NAMES = new Map([
  ["N", "noun"],
  ["NP", "pronoun or noun phrase"],
  ["N/N", "adjective or noun, before a noun"],
  ["NP[nb]/N", "determiner"],
  ["PP/NP", "preposition, of an argument"],
  ["(NP\\NP)/NP", "preposition, after a noun"],
  ["((S\\NP)\\(S\\NP))/NP", "preposition, after a verb"],
  ["(S/S)/NP", "preposition, before a sentence"],
  ["conj", "conjunction"],
]);

function describe(category) {
  const result = category.replace(/^\(+(S\[\w+]\\NP(\[\w+])?)\)\/.*/, "$1");
  return NAMES.get(category) ?? DESCRIPTIONS.find(([pattern]) => pattern.test(result))?.[1] ?? "";
}

const plain = (text) => text.toLowerCase().replace(/\s/g, "");

/** The closest come first, and equals stay in the model's order. Features may be left out. */
function matching(query, categories) {
  const wanted = plain(query);
  function distance(category) {
    const spellings = [plain(category), plain(category.replace(/\[\w+]/g, ""))];
    const tests = [
      !wanted || spellings[0] === wanted,
      spellings[1] === wanted,
      plain(describe(category)).startsWith(wanted),
      spellings.some((spelling) => spelling.includes(wanted)),
    ];
    return tests.indexOf(true);
  }
  const found = categories.map((category) => [distance(category), category]).filter(([far]) => far >= 0);
  return found.sort(([a], [b]) => a - b).map(([, category]) => category);
}

export function searchCategories(text, categories, onPick) {
  function pick(category) {
    byId("search").close();
    onPick(category);
  }
  function row(category) {
    const parts = [html("span", { class: "category" }, category), html("span", { class: "faint" }, describe(category))];
    const button = html("button", { type: "button" }, ...parts);
    button.onclick = () => pick(category);
    return html("li", {}, button);
  }
  function list() {
    const found = matching(byId("query").value, categories);
    byId("found").replaceChildren(...found.map(row));
    byId("found").scrollTop = 0;
    byId("found-count").textContent = `${counted(found.length, "result")}${found.length ? ". Enter takes the first." : ""}`;
  }
  byId("search-word").textContent = text;
  byId("query").value = "";
  byId("query").oninput = list;
  list();
  byId("search").showModal();
}

byId("query").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault(); // or it would also press the button that gets the focus back
  byId("found").querySelector("button")?.click();
});
byId("search-close").addEventListener("click", () => byId("search").close());

// Output leaves the page by the clipboard, or as a file.

import { byId, html } from "./dom.js";

const SUFFIXES = { jigg: "xml", lambeq: "jsonl", latex: "tex", prolog: "pl", conll: "conllu", ud: "conllu", clauses: "clf", tptp: "p", facts: "csv" };
const OWN_SUFFIX = ["auto", "json", "svg", "xml"];

export function download(text, format) {
  const suffix = SUFFIXES[format] ?? (OWN_SUFFIX.includes(format) ? format : "txt");
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: `parse.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The tagger's POS tag goes with its likeliest category. A word that has another is saved with `_`, for unknown. */
export function asTrainingData(auto, { categories, multitags }) {
  let at = -1;
  return auto.replace(/\(<L (\S+) \S+ \S+ /g, (leaf, category) =>
    categories[++at] === multitags[at][0].category ? leaf : `(<L ${category} _ _ `,
  );
}

export async function copyOutput() {
  try {
    await navigator.clipboard.writeText(byId("output").value);
    byId("copy").textContent = "Copied";
  } catch {
    // Browsers offer that interface only over HTTPS and on localhost.
    byId("output").select();
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

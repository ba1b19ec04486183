// Output leaves the page by the clipboard, or as a file.

import { byId, html } from "./dom.js";

const SUFFIXES = { jigg: "xml", lambeq: "jsonl", latex: "tex", prolog: "pl", conll: "conllu", clauses: "clf", tptp: "p", facts: "csv" };
const OWN_SUFFIX = ["auto", "json", "svg", "xml"];

export function download(text, format) {
  const suffix = SUFFIXES[format] ?? (OWN_SUFFIX.includes(format) ? format : "txt");
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: `parse.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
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

// The derivation as a table: words on top, and each step under those that it uses.

import { html, word } from "./dom.js";

const SYMBOLS = {
  lexical: "",
  forward_application: ">",
  backward_application: "<",
  forward_composition: ">B",
  backward_composition: "<B",
  backward_crossed_composition: "<Bx",
  generalised_forward_composition: ">B2",
  generalised_backward_crossed_composition: "<Bx2",
  backward_crossed_substitution: "<Sx",
  conjunction: "conj",
  unlike_conjunction: "conj",
  coordination: "<&>",
  left_punctuation: "lp",
  right_punctuation: "rp",
  left_punctuation_change: "ltc",
  right_punctuation_change: "rtc",
  forward_raising: ">T",
  backward_raising: "<T",
  type_change: "tc",
};

/** The nodes by height, each row from left to right. The first row is the leaves. */
function rowsOf(tree) {
  const rows = [];
  function place(node) {
    const height = 1 + Math.max(-1, ...(node.children ?? []).map(place));
    if (node.rule !== "fragments") (rows[height] ??= []).push(node);
    return height;
  }
  place(tree);
  return rows;
}

/** Features are set small, as in print. Their brackets stay in the text, for copying and reading aloud. */
function category(text) {
  const parts = text.split(/(\[\w+\])/).map((part, i) => (i % 2 ? html("small", {}, part) : part));
  return html("span", { class: "category" }, ...parts);
}

function step(node) {
  const symbol = SYMBOLS[node.rule] ?? node.rule;
  return html(
    "td",
    { colspan: node.end - node.start, class: "step", title: node.rule.replaceAll("_", " ") },
    html("div", { class: "rule" }, ...(symbol ? [html("span", {}, symbol)] : [])),
    category(node.category),
  );
}

function row(nodes) {
  const cells = nodes.flatMap((node, i) => {
    const gap = node.start - (nodes[i - 1]?.end ?? 0);
    return gap ? [html("td", { colspan: gap }), step(node)] : [step(node)];
  });
  return html("tr", {}, ...cells);
}

export function drawDerivation({ words, tree }) {
  const header = html("tr", {}, ...words.map((text) => html("th", { scope: "col" }, word(text))));
  const steps = rowsOf(tree).map(row);
  return html("table", { class: "derivation" }, html("thead", {}, header), html("tbody", {}, ...steps));
}

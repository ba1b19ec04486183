// Who did what: a row for each verb.

import { html, word } from "./dom.js";

const STANCES = {
  asserted: "stated as fact",
  possible: "only possible",
  conditional: "part of a condition",
  questioned: "asked",
  commanded: "commanded",
  reported: "only claimed",
};

/** `text` is the sentence that the phrases' offsets count in. */
export function predicateRows(predicates, text) {
  const characters = [...text];
  const spelled = ({ offsets }) => characters.slice(...offsets).join("");
  function item(phrase) {
    const label = html("span", { class: "faint" }, (phrase.role ?? phrase.kind).replace("_", " "));
    return html("li", {}, label, " ", word(`${phrase.preposition ? `${phrase.preposition} ` : ""}${spelled(phrase)}`));
  }
  function row({ lemma, negated, stance, modal, source, arguments: own, modifiers }) {
    const claimant = source ? [", by ", word(spelled(source))] : [];
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, word(lemma)),
      html("td", {}, negated ? html("b", {}, "yes") : "no"),
      html("td", {}, STANCES[stance], ...claimant, ...(modal ? [" (", word(modal), ")"] : [])),
      ...[own, modifiers].map((phrases) => html("td", {}, html("ul", {}, ...phrases.map(item)))),
    );
  }
  return predicates.length ? predicates.map(row) : [html("tr", {}, html("td", { colspan: 5, class: "faint" }, "No verb was found."))];
}

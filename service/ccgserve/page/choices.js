// What else the parser considered: each word's categories, and the other parses.

import { lackedBy } from "./arcs.js";
import { html, word } from "./dom.js";

const TAGS_SHOWN = 4;
const LEAST_SHOWN = 0.005;
const CHANGES_SHOWN = 2;

function percent(probability) {
  if (probability < 0.001) return "<0.1%";
  return `${(100 * probability).toFixed(probability < 0.1 ? 1 : 0)}%`;
}

function tagRow({ category, probability }, isChosen) {
  const row = html(
    "li",
    isChosen ? { "aria-current": "true" } : {},
    html("span", { class: "category" }, category),
    html("span", { class: "faint" }, percent(probability)),
  );
  row.style.setProperty("--share", `${100 * probability}%`);
  return row;
}

export function tagCards({ words, categories, multitags }) {
  return words.map((text, i) => {
    // A parse that needed a wider beam can have a category that is not listed.
    const tags = multitags[i].some((tag) => tag.category === categories[i])
      ? multitags[i]
      : [...multitags[i], { category: categories[i], probability: 0 }];
    const rows = tags
      .filter(
        (tag, rank) =>
          (rank < TAGS_SHOWN && tag.probability >= LEAST_SHOWN) || tag.category === categories[i],
      )
      .map((tag) => tagRow(tag, tag.category === categories[i]));
    return html("li", {}, word(text), html("ul", {}, ...rows));
  });
}

/** How a parse differs from the best: the links that it adds, or else those that it drops. */
function difference(parse, best) {
  const added = lackedBy(best, parse);
  const changes = added.length ? added : lackedBy(parse, best);
  const { words } = best;
  const isRepeated = (i) => words.indexOf(words[i]) !== words.lastIndexOf(words[i]);
  const named = (i) => [word(words[i]), isRepeated(i) ? html("sub", {}, i + 1) : ""];
  const link = ({ head, argument }) => [...named(head), "\u00a0→\u00a0", ...named(argument)];
  const shown = changes.slice(0, CHANGES_SHOWN).flatMap((change, i) => [i ? ", " : "", ...link(change)]);
  const more = changes.length > CHANGES_SHOWN ? `\u00a0+${changes.length - CHANGES_SHOWN}` : "";
  return [added.length ? "" : "without ", ...shown, html("span", { class: "faint" }, more)];
}

export function parseChoices(parses) {
  const [best] = parses;
  return parses.map((parse, rank) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name: "parse", value: rank, ...(rank ? {} : { checked: "" }) }),
      html("span", {}, ...(rank ? difference(parse, best) : [best.root ? "Best" : "Fragments"])),
      html("span", { class: "faint score" }, parse.score?.toFixed(2).replace("-", "−") ?? ""),
    ),
  );
}

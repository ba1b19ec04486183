// What else the parser considered: each word's categories, and the other parses.

import { html, word } from "./dom.js";

const TAGS_SHOWN = 4;
const LEAST_SHOWN = 0.0005;
const CHANGES_SHOWN = 2;

function percent(probability) {
  if (probability < 0.001) return "<0.1%";
  return `${(100 * probability).toFixed(probability < 0.1 ? 1 : 0)}%`;
}

function tagRow(at, { category, probability }, isChosen, isForced, isLikely) {
  const button = html(
    "button",
    { type: "button", name: at, value: category, "aria-pressed": isForced },
    html("span", { class: "category" }, category),
    html("span", { class: "faint" }, isForced ? "forced" : percent(probability)),
  );
  button.style.setProperty("--share", `${100 * probability}%`);
  return html("li", { class: isLikely ? "" : "unlikely", ...(isChosen ? { "aria-current": "true" } : {}) }, button);
}

export function tagCards({ words, categories, multitags }, forced) {
  return words.map((text, i) => {
    const likely = multitags[i].slice(0, TAGS_SHOWN).filter((tag) => tag.probability >= LEAST_SHOWN);
    // A category that was searched for, or that needed a wider beam, may not be listed at all.
    const own = multitags[i].find((tag) => tag.category === categories[i]) ?? { category: categories[i], probability: 0 };
    const rows = [...new Set([...likely, own])].map((tag) =>
      tagRow(i, tag, tag === own, tag.category === forced[i], likely.includes(tag)),
    );
    const other = html("button", { type: "button", name: i, class: "other", "aria-label": `Other category for ${text}` }, "other…");
    return html("li", {}, html("div", { class: "word-row" }, word(text), other), html("ul", {}, ...rows));
  });
}

const linkOf = ({ head, slot, argument }) => `${head} ${slot} ${argument}`;

/** The dependencies of one parse that the other lacks. */
function lackedBy(other, parse) {
  const links = new Set(other.dependencies.map(linkOf));
  return parse.dependencies.filter((dependency) => !links.has(linkOf(dependency)));
}

/** How a parse differs from the best: links that it adds and drops. In full, all of them, and categories too. */
function difference(parse, best, inFull) {
  const { words } = best;
  const isRepeated = (i) => words.indexOf(words[i]) !== words.lastIndexOf(words[i]);
  const named = (i) => [word(words[i]), isRepeated(i) ? html("sub", {}, i + 1) : ""];
  const link = ({ head, slot, argument }) => [...named(head), "\u00a0", html("sup", {}, slot), "→\u00a0", ...named(argument)];
  function listed(opening, items) {
    const shown = inFull ? items : items.slice(0, CHANGES_SHOWN);
    const more = items.length > shown.length ? `\u00a0+${items.length - shown.length}` : "";
    const parts = shown.flatMap((item, i) => [i ? ", " : "", ...item]);
    return items.length ? [html("span", { class: "change" }, opening, ...parts, html("span", { class: "faint" }, more))] : [];
  }
  const links = [...listed("", lackedBy(best, parse).map(link)), ...listed("without ", lackedBy(parse, best).map(link))];
  const retagged = parse.categories.flatMap((own, i) => (own === best.categories[i] ? [] : [[...named(i), ` as ${own}`]]));
  return html("span", {}, ...links, ...(inFull || !links.length ? listed("", retagged) : []));
}

export function parseChoices(parses) {
  const [best] = parses;
  const brief = parses.map((parse) => difference(parse, best, false));
  const isShared = (label) => brief.filter((other) => other.textContent === label.textContent).length > 1;
  const labelOf = (parse, rank) => (isShared(brief[rank]) ? difference(parse, best, true) : brief[rank]);
  return parses.map((parse, rank) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name: "parse", value: rank }),
      rank ? labelOf(parse, rank) : html("span", {}, best.root ? "Best" : "Fragments"),
      html("span", { class: "faint score" }, parse.score?.toFixed(2).replace("-", "−") ?? ""),
    ),
  );
}

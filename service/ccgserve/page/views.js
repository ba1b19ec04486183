// The two kinds of dependencies that the page can show: each one's arcs, and its table.

import { html, word } from "./dom.js";

const numbered = (words, i) => html("td", {}, word(words[i]), html("sub", {}, i + 1));
const cell = (text) => html("td", {}, text);

const ccg = {
  arcsOf: ({ words, dependencies }) =>
    dependencies.map(({ head, category, slot, argument, long_range: isLongRange }) => ({
      head,
      argument,
      label: `${slot}`,
      isDashed: isLongRange,
      title: `${words[argument]} fills slot ${slot} of ${words[head]}, ${category}`,
    })),
  captionsOf: () => [],
  rowsOf: ({ words, dependencies }) =>
    dependencies.map(({ head, category, slot, argument, long_range: isLongRange }) => [
      numbered(words, head),
      html("td", { class: "category" }, category),
      cell(slot),
      numbered(words, argument),
      cell(isLongRange ? "long-range" : "local"),
    ]),
};

/** Most enhanced arcs repeat the tree's, at most with a longer label: `obl:in` for `obl`. */
const repeats = (arc, basic) => arc.head === basic.head && arc.relation.split(":")[0] === basic.relation.split(":")[0];

const ud = {
  arcsOf: ({ words, ud }) =>
    ud.flatMap((basic, argument) =>
      [basic, ...basic.enhanced.filter((arc) => !repeats(arc, basic))]
        .filter(({ head }) => head !== null)
        .map((arc) => ({
          head: arc.head,
          argument,
          label: arc.relation,
          isDashed: arc !== basic,
          title: `${words[argument]} is the ${arc.relation} of ${words[arc.head]}`,
        })),
    ),
  captionsOf: ({ ud }) => ud.map(({ upos, head }) => (head === null ? `${upos}, root` : upos)),
  rowsOf: ({ words, ud }) =>
    ud.map(({ upos, features, head, relation, enhanced }, i) => [
      numbered(words, i),
      cell(upos),
      head === null ? cell("") : numbered(words, head),
      cell(relation),
      cell(enhanced.map((arc) => `${(arc.head ?? -1) + 1}:${arc.relation}`).join(", ")),
      cell(features.replaceAll("|", ", ")),
    ]),
};

export const VIEWS = { ccg, ud };

// Dependencies as arcs over the words, and as the rows of a table.

import { html, svg, word } from "./dom.js";

// In pixels.
const [WORD_SIZE, WORD_GAP, END_GAP, LEVEL, CORNER, TOP, BOTTOM] = [17, 20, 10, 21, 9, 10, 28];
const WORD_FAMILY = 'Charter, "Charis SIL", Georgia, serif';

const linkOf = ({ head, slot, argument }) => `${head} ${slot} ${argument}`;

/** The dependencies of one parse that the other lacks. */
export function lackedBy(other, parse) {
  const links = new Set(other.dependencies.map(linkOf));
  return parse.dependencies.filter((dependency) => !links.has(linkOf(dependency)));
}

/** Short arcs first, each on the lowest level that clears those already over its words. */
function stacked(dependencies, wordCount) {
  const skyline = new Array(wordCount).fill(0);
  const length = ({ head, argument }) => Math.abs(head - argument);
  return [...dependencies]
    .sort((a, b) => length(a) - length(b))
    .map((dependency) => {
      const { head, argument } = dependency;
      const [left, right] = [Math.min(head, argument), Math.max(head, argument)];
      const level = 1 + Math.max(0, ...skyline.slice(left, right));
      skyline.fill(level, left, right);
      return {
        dependency,
        level,
        ends: [
          { at: left, side: 1 },
          { at: right, side: -1 },
        ],
      };
    });
}

/** Gives each end of an arc its own x over its word, higher arcs nearer the middle so that they nest. */
function placeEnds(arcs, words) {
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `${WORD_SIZE}px ${WORD_FAMILY}`;
  const ends = words.map(() => []);
  for (const arc of arcs) for (const end of arc.ends) ends[end.at].push([end.side / arc.level, end]);
  let [width, middle] = [0, -Infinity];
  const middles = words.map((text, i) => {
    const column = Math.max(ruler.measureText(text).width, END_GAP * ends[i].length) + WORD_GAP;
    // So that every end is nearer to its own word than to a narrow neighbour.
    const apart = END_GAP * Math.max(ends[i].length, ends[i - 1]?.length ?? 0);
    middle = Math.max(width + column / 2, middle + apart);
    width = middle + column / 2;
    ends[i].sort(([a], [b]) => a - b);
    ends[i].forEach(([, end], rank) => (end.x = middle + END_GAP * (rank - (ends[i].length - 1) / 2)));
    return middle;
  });
  return { middles, width };
}

function drawArc({ dependency, level, ends: [left, right] }, floor, words, isChanged) {
  const { head, slot, argument, long_range: isLongRange } = dependency;
  const y = floor - LEVEL * level;
  const middle = (left.x + right.x) / 2;
  const tip = (argument === left.at ? left : right).x;
  const line =
    `M${left.x} ${floor - 1}V${y + CORNER}q0 ${-CORNER} ${CORNER} ${-CORNER}` +
    `H${right.x - CORNER}q${CORNER} 0 ${CORNER} ${CORNER}V${floor - 1}`;
  return svg(
    "g",
    { class: `arc${isLongRange ? " long-range" : ""}${isChanged ? " changed" : ""}` },
    svg("title", {}, `${words[argument]} fills slot ${slot} of ${words[head]}, ${dependency.category}`),
    svg("path", { d: line, class: "line" }),
    svg("path", { d: `M${tip} ${floor + 1}l-3.5 -7h7z`, class: "tip" }),
    svg("circle", { cx: middle, cy: y, r: 6.5 }),
    svg("text", { x: middle, y: y + 4 }, slot),
  );
}

export function drawArcs({ words, dependencies }, changed) {
  const arcs = stacked(dependencies, words.length);
  const { middles, width } = placeEnds(arcs, words);
  const floor = TOP + LEVEL * Math.max(0, ...arcs.map((arc) => arc.level));
  const drawn = arcs.map((arc) => drawArc(arc, floor, words, changed.includes(arc.dependency)));
  const fadeAllBut = (index) =>
    arcs.forEach((arc, i) =>
      drawn[i].classList.toggle("faded", index !== null && !arc.ends.some((end) => end.at === index)),
    );
  const labels = words.map((text, i) => {
    const label = svg("text", { x: middles[i], y: floor + 20, class: "word" }, text);
    label.addEventListener("pointerenter", () => fadeAllBut(i));
    label.addEventListener("pointerleave", () => fadeAllBut(null));
    return label;
  });
  const font = { "font-size": WORD_SIZE, "font-family": WORD_FAMILY };
  const description = { role: "img", "aria-label": "Dependency arcs; the table below lists them" };
  return svg("svg", { width, height: floor + BOTTOM, ...font, ...description }, ...drawn, ...labels);
}

export function dependencyRows({ words, dependencies }) {
  const numbered = (i) => html("td", {}, word(words[i]), html("sub", {}, i + 1));
  return dependencies.map(({ head, category, slot, argument, long_range: isLongRange }) =>
    html(
      "tr",
      {},
      numbered(head),
      html("td", { class: "category" }, category),
      html("td", {}, slot),
      numbered(argument),
      html("td", {}, isLongRange ? "long-range" : "local"),
    ),
  );
}

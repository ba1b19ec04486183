// Dependencies as labelled arcs over the words.

import { svg } from "./dom.js";

// In pixels.
const [WORD_SIZE, WORD_GAP, END_GAP, LEVEL, CORNER, TOP, BOTTOM] = [17, 20, 10, 21, 9, 10, 28];
const [LABEL_HEIGHT, LABEL_PADDING, CAPTION] = [15, 8, 17];
const WORD_FAMILY = 'Charter, "Charis SIL", Georgia, serif';
const LABEL_FONT = "600 11px system-ui, sans-serif"; // as in figures.css

const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** Short arcs first, each on the lowest level that clears those already over its words. */
function stacked(links, wordCount) {
  const skyline = new Array(wordCount).fill(0);
  const length = ({ head, argument }) => Math.abs(head - argument);
  return [...links]
    .sort((a, b) => length(a) - length(b))
    .map((link) => {
      const { head, argument } = link;
      const [left, right] = [Math.min(head, argument), Math.max(head, argument)];
      const level = 1 + Math.max(0, ...skyline.slice(left, right));
      skyline.fill(level, left, right);
      return {
        link,
        level,
        labelWidth: widthOf(link.label, LABEL_FONT) + LABEL_PADDING,
        ends: [
          { at: left, side: 1 },
          { at: right, side: -1 },
        ],
      };
    });
}

/** Gives each end of an arc its own x over its word, higher arcs nearer the middle so that they nest. */
function placeEnds(arcs, words, captions) {
  const ends = words.map(() => []);
  for (const arc of arcs) for (const end of arc.ends) ends[end.at].push({ end, arc, order: end.side / arc.level });
  let [width, middle] = [0, -Infinity];
  const middles = words.map((text, i) => {
    const own = ends[i].sort((a, b) => a.order - b.order);
    const shift = (rank) => END_GAP * (rank - (own.length - 1) / 2);
    const texts = [widthOf(text, `${WORD_SIZE}px ${WORD_FAMILY}`), widthOf(captions[i] ?? "", LABEL_FONT)];
    const column = Math.max(...texts, END_GAP * own.length) + WORD_GAP;
    // So that every end is nearer to its own word than to a narrow neighbour.
    const apart = END_GAP * Math.max(own.length, ends[i - 1]?.length ?? 0);
    const roomForLabels = own.map(({ end, arc }, rank) =>
      end.side < 0 ? arc.ends[0].x + arc.labelWidth + CORNER - shift(rank) : 0,
    );
    middle = Math.max(width + column / 2, middle + apart, ...roomForLabels);
    width = middle + column / 2;
    own.forEach(({ end }, rank) => (end.x = middle + shift(rank)));
    return middle;
  });
  return { middles, width };
}

function drawArc({ link, level, labelWidth, ends: [left, right] }, floor, isChanged) {
  const y = floor - LEVEL * level;
  const middle = (left.x + right.x) / 2;
  const tip = (link.argument === left.at ? left : right).x;
  const line =
    `M${left.x} ${floor - 1}V${y + CORNER}q0 ${-CORNER} ${CORNER} ${-CORNER}` +
    `H${right.x - CORNER}q${CORNER} 0 ${CORNER} ${CORNER}V${floor - 1}`;
  const plate = { x: middle - labelWidth / 2, y: y - LABEL_HEIGHT / 2, width: labelWidth, height: LABEL_HEIGHT };
  return svg(
    "g",
    { class: `arc${link.isDashed ? " dashed" : ""}${isChanged ? " changed" : ""}` },
    svg("title", {}, link.title),
    svg("path", { d: line, class: "line" }),
    svg("path", { d: `M${tip} ${floor + 1}l-3.5 -7h7z`, class: "tip" }),
    svg("rect", { ...plate, rx: LABEL_HEIGHT / 2 }),
    svg("text", { x: middle, y: y + 4 }, link.label),
  );
}

/** Arcs that the best parse lacks are marked. */
export function drawArcs(view, parse, best) {
  const { words } = parse;
  const captions = view.captionsOf(parse);
  const nameOf = ({ head, label, argument }) => `${head} ${label} ${argument}`;
  const usual = new Set(view.arcsOf(best).map(nameOf));
  const arcs = stacked(view.arcsOf(parse), words.length);
  const { middles, width } = placeEnds(arcs, words, captions);
  const floor = TOP + LEVEL * Math.max(0, ...arcs.map((arc) => arc.level));
  const drawn = arcs.map((arc) => drawArc(arc, floor, !usual.has(nameOf(arc.link))));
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
  const under = captions.map((text, i) => svg("text", { x: middles[i], y: floor + 20 + CAPTION, class: "caption" }, text));
  const size = { width, height: floor + BOTTOM + (captions.length ? CAPTION : 0) };
  const font = { "font-size": WORD_SIZE, "font-family": WORD_FAMILY };
  const description = { role: "img", "aria-label": "Dependency arcs; the table below lists them" };
  return svg("svg", { ...size, ...font, ...description }, ...drawn, ...labels, ...under);
}

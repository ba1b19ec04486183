// The user's work on each sentence: forced categories and a chosen parse. Edits give the changes to the state.

const within = (sentence, entries) => entries.filter((entry) => entry[0] === sentence);
const outside = (sentence, entries) => entries.filter((entry) => entry[0] !== sentence);

/** What holds now, as [word from 0, category]. A link can name a word or a category that does not exist. */
export function correctionsOf(state, sentence, words, categories) {
  const newest = new Map(within(sentence, state.forced).map(([, at, category]) => [at - 1, category]));
  const all = [...newest].filter(([, category]) => category);
  const usable = all.filter(([at, category]) => at in words && categories.includes(category));
  return {
    usable,
    unusable: all.filter((one) => !usable.includes(one)),
    canUndo: newest.size > 0,
  };
}

export const rankOf = (state, sentence) => within(sentence, state.chosen).at(-1)?.[1] ?? 1;

export const choose = (state, sentence, rank) => ({
  chosen: [...outside(sentence, state.chosen), ...(rank > 1 ? [[sentence, rank]] : [])],
});

// Other categories give other parses, so each of these goes back to the best.

export const force = (state, sentence, at, category) => ({
  forced: [...state.forced, [sentence, at + 1, category]],
  ...choose(state, sentence, 1),
});

export function undo(state, sentence) {
  const newest = within(sentence, state.forced).at(-1);
  return { forced: state.forced.filter((one) => one !== newest), ...choose(state, sentence, 1) };
}

export const clear = (state, sentence) => ({ forced: outside(sentence, state.forced), ...choose(state, sentence, 1) });

/** Work follows each sentence whose words are the same after an edit of the text. */
export function carryOver(state, before, after) {
  const spelled = ({ words }) => words.join(" ");
  const unclaimed = after.map(spelled);
  const numbers = before.map((sentence) => {
    const at = unclaimed.indexOf(spelled(sentence));
    if (at >= 0) unclaimed[at] = null;
    return at + 1;
  });
  const moved = (entries) => entries.map(([old, ...rest]) => [numbers[old - 1], ...rest]).filter(([now]) => now);
  const sentence = numbers[state.sentence - 1] || (numbers.some(Boolean) ? state.sentence : 1);
  return { sentence, forced: moved(state.forced), chosen: moved(state.chosen) };
}

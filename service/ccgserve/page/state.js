// What the page shows. It lives in the address's fragment, which browsers never send to a server.

const USUAL = { text: null, abbreviations: "", lineBreaks: 0, decoder: "", sentence: 1, view: "ccg", format: "auto" };
const FORCED = /^(\d{1,5}):(\d{1,3}):(.*)$/;
const CHOSEN = /^(?:(\d{1,5}):)?([1-9]\d?)$/;

/**
 * `forced` lists [sentence, word, category], oldest first, and an empty category frees its word.
 * `chosen` lists [sentence, rank of a parse]. Everything counts from 1.
 */
export function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  const state = { ...USUAL };
  for (const [name, usual] of Object.entries(USUAL)) {
    if (!given.has(name)) continue;
    const value = given.get(name);
    state[name] = typeof usual === "number" ? Math.max(usual, parseInt(value, 10) || 0) : value;
  }
  const matches = (name, pattern) => given.getAll(name).map((entry) => pattern.exec(entry)).filter(Boolean);
  state.forced = matches("force", FORCED).map(([, sentence, at, category]) => [+sentence, +at, category]);
  state.chosen = matches("parse", CHOSEN).map(([, sentence = state.sentence, rank]) => [+sentence, +rank]);
  return state;
}

/** Each new state is a step that Back undoes. */
export function writeState(state) {
  const entries = [
    ...Object.keys(USUAL).flatMap((name) => (state[name] === USUAL[name] ? [] : [[name, state[name]]])),
    ...state.forced.map((one) => ["force", one.join(":")]),
    ...state.chosen.map((one) => ["parse", one.join(":")]),
  ];
  const fragment = `#${new URLSearchParams(entries)}`;
  if (fragment !== location.hash) history.pushState(null, "", fragment);
}

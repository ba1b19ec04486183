// What the page shows. It lives in the address's fragment, which browsers never send to a server.

const USUAL = { text: null, abbreviations: "", lineBreaks: 0, decoder: "", sentence: 1, parse: 1, format: "auto" };
const FORCED = /^(\d{1,5}):(\d{1,3}):(.+)$/;

/** `forced` lists [sentence, word, category], oldest first. Everything counts from 1. */
export function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  const state = { ...USUAL };
  for (const [name, usual] of Object.entries(USUAL)) {
    if (!given.has(name)) continue;
    const value = given.get(name);
    state[name] = typeof usual === "number" ? Math.max(usual, parseInt(value, 10) || 0) : value;
  }
  const matches = given.getAll("force").map((entry) => FORCED.exec(entry));
  state.forced = matches.filter(Boolean).map(([, sentence, at, category]) => [+sentence, +at, category]);
  return state;
}

/** A step is one that Back undoes. */
export function writeState(state, { isStep }) {
  const own = Object.keys(USUAL).filter((name) => state[name] !== USUAL[name]);
  const entries = [...own.map((name) => [name, state[name]]), ...state.forced.map((one) => ["force", one.join(":")])];
  const fragment = `#${new URLSearchParams(entries)}`;
  if (fragment !== location.hash) history[isStep ? "pushState" : "replaceState"](null, "", fragment);
}

/** The server's constraints for one sentence. */
export function constraintsOf(state, sentence) {
  const own = state.forced.filter((one) => one[0] === sentence);
  return own.length ? { categories: Object.fromEntries(own.map(([, at, category]) => [at - 1, category])) } : null;
}

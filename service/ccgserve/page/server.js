// Calls to the server. Addresses are relative, so that a proxy can put the page under a prefix.

const RETRY_SECONDS = 2;
const PATIENCE_SECONDS = 60;
const GATEWAY_STATUSES = [502, 503, 504];
const headers = { "Content-Type": "application/json" };

export class Refusal extends Error {
  constructor(message, status, retrySeconds = 0) {
    super(message);
    Object.assign(this, { status, retrySeconds });
  }
}

/** The key is kept in memory only. A header holds bytes, so it goes as UTF-8. */
export function useKey(key) {
  headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(key.trim()))}`;
}

export const hasKey = () => "Authorization" in headers;

async function refusalOf(reply) {
  const own = (await reply.json().catch(() => null))?.error?.message; // a proxy's errors are not ours
  const isAbsent = !own && GATEWAY_STATUSES.includes(reply.status);
  const retrySeconds = Number(reply.headers.get("Retry-After")) || (isAbsent ? RETRY_SECONDS : 0);
  return new Refusal(own ?? `the server answered ${reply.status}`, reply.status, retrySeconds);
}

/** Gives the reply's text. */
async function call(path, signal, request = {}) {
  const patience = AbortSignal.timeout(1000 * PATIENCE_SECONDS);
  function lost() {
    const cause = patience.aborted ? `has not answered in ${PATIENCE_SECONDS} seconds` : "cannot be reached";
    throw new Refusal(`the server ${cause}`, 0, RETRY_SECONDS);
  }
  const reply = await fetch(path, { headers, signal: AbortSignal.any([signal, patience]), ...request }).catch(lost);
  if (!reply.ok) throw await refusalOf(reply);
  return reply.text().catch(lost);
}

export const describeModel = async (signal) => JSON.parse(await call("v1/model", signal));

export const parse = (body, signal) => call("v1/parse", signal, { method: "POST", body: JSON.stringify(body) });

export async function sentencesSoFar(signal) {
  const counts = [...(await call("metrics", signal)).matchAll(/^ccg_sentences_total\{.*\} (\S+)/gm)];
  return counts.reduce((sum, match) => sum + Number(match[1]), 0);
}

// Calls to the server. Addresses are relative, so that a proxy can put the page under a prefix.

const RETRY_SECONDS = 2;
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

async function call(path, request) {
  const reply = await fetch(path, { headers, ...request }).catch(() => {
    throw new Refusal("the server cannot be reached", 0, RETRY_SECONDS);
  });
  if (reply.ok) return reply;
  const body = await reply.json().catch(() => null); // a proxy's errors are not ours
  const message = body?.error?.message ?? `the server answered ${reply.status}`;
  throw new Refusal(message, reply.status, Number(reply.headers.get("Retry-After")));
}

export const describeModel = async (signal) => (await call("v1/model", { signal })).json();

export const parse = (body, signal) =>
  call("v1/parse", { method: "POST", body: JSON.stringify(body), signal });

export async function sentencesSoFar(signal) {
  const metrics = await (await call("metrics", { signal })).text();
  const counts = [...metrics.matchAll(/^ccg_sentences_total\{.*\} (\S+)/gm)];
  return counts.reduce((sum, match) => sum + Number(match[1]), 0);
}

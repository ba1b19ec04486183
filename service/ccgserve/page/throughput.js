// The server's sentences/s, from the growth of its counter.

import { byId } from "./dom.js";
import { sentencesSoFar } from "./server.js";

const INTERVAL_MS = 1000;
const TIMEOUT_MS = 5000;
const [POINTS, WIDTH, HEIGHT] = [30, 90, 20];

const rates = [];
let before = null;

function show(rate) {
  const figure = rate.toLocaleString("en", { notation: "compact" });
  byId("rate").textContent = rate ? `${figure} sentences/s` : "idle";
  if (rates.unshift(rate) > POINTS) rates.pop();
  const top = Math.max(...rates, 10);
  const points = rates.map((past, age) => [WIDTH * (1 - age / (POINTS - 1)), HEIGHT * (1 - past / top)]);
  byId("history").setAttribute("points", points.join(" "));
}

export async function watchThroughput() {
  const total = document.hidden
    ? null
    : await sentencesSoFar(AbortSignal.timeout(TIMEOUT_MS)).catch(() => null);
  const now = total === null ? null : { total, seconds: performance.now() / 1000 };
  // A counter that fell belongs to a server that was restarted.
  if (now && before && now.total >= before.total)
    show((now.total - before.total) / (now.seconds - before.seconds));
  else byId("rate").textContent = "–";
  before = now;
  setTimeout(watchThroughput, INTERVAL_MS);
}

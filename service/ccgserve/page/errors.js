// Runs the page's tasks, and shows why one failed until it succeeds.

import { byId } from "./dom.js";
import { hasKey } from "./server.js";

/** Makes a task whose new run cancels the last, and that waits out a busy, starting or absent server. */
export function latestOnly(task) {
  let controller = null;
  return async function run(...given) {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    try {
      await task(signal, ...given);
      byId("error").textContent = "";
    } catch (error) {
      if (signal.aborted) return;
      showError(error);
      if (error.retrySeconds) setTimeout(() => signal.aborted || run(...given), 1000 * error.retrySeconds);
    }
  };
}

function showError(error) {
  if (error.status === 401) {
    byId("error").textContent = hasKey() ? "The server did not accept that key." : "";
    byId("key-form").hidden = false;
    byId("key").select();
    return;
  }
  const sentence = error.message[0].toUpperCase() + error.message.slice(1);
  byId("error").textContent = `${sentence}.${error.retrySeconds ? " Trying again…" : ""}`;
}

// Starts the page on the native engine of `fivefold web`.

import { pack } from "./engine.js";
import { start } from "./page.js";

/** @returns {never} */
function gone() {
  throw new Error("The engine does not answer. Is “fivefold web” still running?");
}

/**
 * @param {string} path
 * @param {Uint8Array<ArrayBuffer>} body
 */
async function post(path, body) {
  const response = await fetch(path, { method: "POST", body }).catch(gone);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

start({
  async call(message) {
    return new Uint8Array(await (await post("call", message)).arrayBuffer());
  },

  // The request itself is never aborted: it might then arrive after the next one, and stop that.
  async run(job, onReply, signal) {
    const { body } = await post("search", pack(job));
    const reader = (body ?? gone()).pipeThrough(new TextDecoderStream()).getReader();
    if (signal.aborted) return reader.cancel();
    signal.addEventListener("abort", () => reader.cancel().catch(() => {}));
    for (let rest = ""; ; ) {
      const { done, value } = await reader.read().catch(gone);
      if (done) return;
      const lines = (rest + value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines.filter(Boolean)) onReply(JSON.parse(line));
    }
  },
});

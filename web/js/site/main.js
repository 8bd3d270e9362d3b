// Starts the page on the WebAssembly engine. One worker answers calls at once while others search.

import { call, pack } from "../engine.js";
import { start } from "../page.js";
import { EngineWorker } from "./engine-worker.js";

/** @import {About, Reply, Request} from "../types.js" */

/** A search that has not stopped by then loses its worker. */
const STOP_TIMEOUT_MS = 2000;

/** @param {string} path */
async function download(path) {
  const response = await fetch(path).catch(() => null);
  if (!response?.ok) throw new Error(`Cannot load ${path}. Check the connection, then reload.`);
  return response.arrayBuffer();
}

const module = download("engine/fivefold_bg.wasm").then((bytes) => WebAssembly.compile(bytes));
const referee = new EngineWorker(module);
/** @type {Map<unknown, EngineWorker>} By the id of the searcher. */
const searchers = new Map();
/** The first is started before it is needed. */
const spare = [new EngineWorker(module)];

/** @type {Promise<About> | undefined} */
let about;
let hasSearched = false;
let isKept = false;

/**
 * Each network is loaded when a search first needs it.
 * @param {EngineWorker} searcher
 * @param {Request} job
 */
async function supplyNetworks(searcher, job) {
  about ??= call({ do: "about" });
  const rule = job.rule ?? /** @type {{rule: string} | undefined} */ (job.line)?.rule;
  const needed = (await about).rules.filter(({ name }) => (rule ?? name) === name);
  for (const { name, network } of needed.filter(({ name }) => !searcher.supplied.has(name))) {
    const bytes = new Uint8Array(await download(`networks/${network}`));
    const reply = await searcher.send("network", pack({ do: "network", rule: name }, bytes));
    const { error } = JSON.parse(new TextDecoder().decode(reply));
    if (error) throw new Error(`Cannot load ${network}: ${error}`);
    searcher.supplied.add(name);
  }
}

/** It fetches the other networks too, so it waits for the first analysis. */
function keepForOffline() {
  if (!isKept) navigator.serviceWorker?.register("service-worker.js").catch(() => {});
  isKept = true;
}

await start({
  call: (message) => referee.send("call", message),

  async run(job, onReply, signal) {
    hasSearched = true;
    const searcher = searchers.get(job.searcher) ?? spare.pop() ?? new EngineWorker(module);
    searchers.set(job.searcher, searcher);
    await supplyNetworks(searcher, job);
    if (signal.aborted) return;
    // A busy worker hears no messages, but it can see that this address has been revoked.
    const token = URL.createObjectURL(new Blob([]));
    let timer = 0;
    const stop = () => {
      URL.revokeObjectURL(token);
      timer = setTimeout(() => searcher.restart("The search would not stop"), STOP_TIMEOUT_MS);
    };
    /** @param {Reply} reply */
    const pass = (reply) => {
      onReply(reply);
      keepForOffline();
    };
    signal.addEventListener("abort", stop);
    try {
      await searcher.send("search", pack(job), { token, onReply: pass });
    } finally {
      signal.removeEventListener("abort", stop);
      clearTimeout(timer);
      URL.revokeObjectURL(token);
    }
  },
});
setTimeout(() => hasSearched || keepForOffline());

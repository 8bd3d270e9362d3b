// Runs the WebAssembly engine. `src/web/wasm.rs` has the other side of these imports and exports.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => void} call
 * @property {(length: number) => void} network
 * @property {(length: number) => void} search
 */

const LEAST_POLL_MS = 20;
const MOST_POLL_MS = 100;
/** Polls are this many times further apart than one takes. */
const POLL_RATIO = 20;

/** @type {Promise<Exports> | undefined} */
let loading;
/** @type {Exports} */
let engine;
/** @type {{message: Uint8Array, token?: string}} */
let task;
let nextPoll = 0;
let isStopped = false;

/**
 * @param {number} address
 * @param {number} length
 */
function memory(address, length) {
  return new Uint8Array(engine.memory.buffer, address >>> 0, length >>> 0);
}

/** @param {string} url */
function isRevoked(url) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

/** @type {Record<string, (address: number, length: number) => unknown>} */
const page = {
  now: () => performance.now(),

  read_message: (address, length) => memory(address, length).set(task.message),

  answer(address, length) {
    const message = memory(address, length).slice();
    postMessage({ message }, [message.buffer]);
  },

  report: (address, length) => postMessage({ line: new TextDecoder().decode(memory(address, length)) }),

  should_stop() {
    const before = performance.now();
    if (task.token && !isStopped && before >= nextPoll) {
      isStopped = isRevoked(task.token);
      const after = performance.now();
      nextPoll = after + Math.min(Math.max(POLL_RATIO * (after - before), LEAST_POLL_MS), MOST_POLL_MS);
    }
    return isStopped;
  },
};

self.onmessage = async ({ data }) => {
  try {
    loading ??= WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (data.module), { page }).then(
      (instance) => /** @type {Exports} */ (/** @type {unknown} */ (instance.exports)),
    );
    engine = await loading;
    task = data;
    isStopped = false;
    nextPoll = performance.now() + LEAST_POLL_MS;
    engine[/** @type {"call" | "network" | "search"} */ (data.entry)](task.message.length);
  } catch (error) {
    postMessage({ crash: String(error) });
  }
};

// Runs the WebAssembly engine, whose exports are in `bindings/wasm`.

const LEAST_POLL_MS = 20;
const MOST_POLL_MS = 100;
/** Polls are this many times further apart than one takes. */
const POLL_RATIO = 20;

/** What `wasm-bindgen` writes when the site is built. */
const GLUE = "../../../engine/fivefold.js";
const loading = import(GLUE);

/** @type {Promise<unknown> | undefined} */
let starting;
/** @type {string | undefined} */
let token;
let nextPoll = 0;
let isStopped = false;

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

const page = {
  /** @param {Uint8Array} line */
  report: (line) => postMessage({ line: new TextDecoder().decode(line) }),

  shouldStop() {
    const before = performance.now();
    if (token && !isStopped && before >= nextPoll) {
      isStopped = isRevoked(token);
      const after = performance.now();
      nextPoll = after + Math.min(Math.max(POLL_RATIO * (after - before), LEAST_POLL_MS), MOST_POLL_MS);
    }
    return isStopped;
  },
};

self.onmessage = async ({ data }) => {
  try {
    const engine = await loading;
    starting ??= engine.default({ module_or_path: data.module });
    await starting;
    token = data.token;
    isStopped = false;
    nextPoll = performance.now() + LEAST_POLL_MS;
    const message = engine[data.entry](data.message, page) ?? new Uint8Array();
    postMessage({ message }, [message.buffer]);
  } catch (error) {
    postMessage({ crash: String(error) });
  }
};

// The page's side of the JSON interface: quick calls, and one search at a time.

/** @import {Backend, Reply, Request} from "./types.js" */

/** @type {Backend} */
let backend;
let current = new AbortController();
/** @type {Promise<unknown>} */
let previous = Promise.resolve();

/** @param {Backend} chosen */
export function connect(chosen) {
  backend = chosen;
}

/**
 * @param {Request} request
 * @param {Uint8Array} file
 */
export function pack(request, file = new Uint8Array()) {
  const head = new TextEncoder().encode(`${JSON.stringify(request)}\n`);
  const message = new Uint8Array(head.length + file.length);
  message.set(head);
  message.set(file, head.length);
  return message;
}

/**
 * @param {Request} request
 * @param {Uint8Array} [file]
 * @returns {Promise<{result: any, file: Uint8Array<ArrayBuffer>}>}
 */
export async function exchange(request, file) {
  const message = await backend.call(pack(request, file));
  const end = message.indexOf(10);
  /** @type {Reply} */
  const reply = JSON.parse(new TextDecoder().decode(message.subarray(0, end)));
  if (reply.error !== undefined) throw new Error(reply.error);
  return { result: reply.result, file: message.subarray(end + 1) };
}

/**
 * @param {Request} request
 * @param {Uint8Array} [file]
 */
export async function call(request, file) {
  return (await exchange(request, file)).result;
}

export function stop() {
  current.abort();
}

/**
 * Stops any other search first. Once this one is stopped, nothing more is heard of it and its result is null.
 * @param {Request} job
 * @param {(progress: any) => void} onProgress
 * @returns {Promise<any>}
 */
export function search(job, onProgress = () => {}) {
  stop();
  current = new AbortController();
  const { signal } = current;
  const seeded = { seed: Math.floor(Math.random() * 2 ** 32), ...job };
  const result = previous.then(async () => {
    /** @type {Reply} */
    let last = { error: "The engine stopped without an answer" };
    /** @param {Reply} reply */
    const onReply = (reply) => {
      if (reply.progress === undefined) last = reply;
      else if (!signal.aborted) onProgress(reply.progress);
    };
    if (!signal.aborted) {
      await backend.run(seeded, onReply, signal).catch((error) => onReply({ error: error.message }));
    }
    if (signal.aborted) return null;
    if (last.error !== undefined) throw new Error(last.error);
    return last.result;
  });
  previous = result.catch(() => {});
  return result;
}

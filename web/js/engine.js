// The page's side of the JSON interface: quick calls, and searches.

/** @import {Backend, Reply, Request} from "./types.js" */

/** @type {Backend} */
let backend;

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

/** Runs one search at a time, on an engine that no other searcher or tab disturbs. */
export class Searcher {
  #id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  #current = new AbortController();
  /** @type {Promise<unknown>} */
  #previous = Promise.resolve();

  stop() {
    this.#current.abort();
  }

  /**
   * Stops the search before. Once this one is stopped, nothing more is heard of it and its result is null.
   * @param {Request} job
   * @param {(progress: any) => void} onProgress
   * @returns {Promise<any>}
   */
  search(job, onProgress = () => {}) {
    this.stop();
    this.#current = new AbortController();
    const { signal } = this.#current;
    const request = { seed: Math.floor(Math.random() * 2 ** 32), searcher: this.#id, ...job };
    const result = this.#previous.then(async () => {
      /** @type {Reply} */
      let last = { error: "The engine stopped without an answer" };
      /** @param {Reply} reply */
      const onReply = (reply) => {
        if (reply.progress === undefined) last = reply;
        else if (!signal.aborted) onProgress(reply.progress);
      };
      if (!signal.aborted) {
        await backend.run(request, onReply, signal).catch((error) => onReply({ error: error.message }));
      }
      if (signal.aborted) return null;
      if (last.error !== undefined) throw new Error(last.error);
      return last.result;
    });
    this.#previous = result.catch(() => {});
    return result;
  }
}

/** For the position that is shown. */
const main = new Searcher();
export const search = main.search.bind(main);
export const stop = main.stop.bind(main);

// The page's handle on a worker that runs the engine. A panic ends a worker, and a fresh one takes its place.

/** @import {Reply} from "../types.js" */

/**
 * @typedef {object} Pending
 * @property {(message: Uint8Array<ArrayBuffer>) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {((reply: Reply) => void) | undefined} onReply
 */

export class EngineWorker {
  /** @type {Set<string>} The rules whose networks it has. */
  supplied = new Set();

  /** @type {Pending[]} It answers in order. */
  #pending = [];
  #module;
  #worker = this.#spawn();

  /** @param {Promise<WebAssembly.Module>} module */
  constructor(module) {
    this.#module = module;
  }

  #spawn() {
    const worker = new Worker(new URL("workers/engine.js", import.meta.url), { type: "module" });
    worker.onerror = () => this.#fail("The engine could not start");
    worker.onmessage = ({ data }) => {
      if (data.crash) this.restart(`The engine failed, and was restarted: ${data.crash}`);
      else if (data.line) this.#pending[0].onReply?.(JSON.parse(data.line));
      else this.#pending.shift()?.resolve(data.message);
    };
    return worker;
  }

  /** @param {string} reason */
  #fail(reason) {
    for (const { reject } of this.#pending.splice(0)) reject(new Error(reason));
  }

  /** @param {string} reason */
  restart(reason) {
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = this.#spawn();
    this.supplied.clear();
    this.#fail(reason);
  }

  /**
   * @param {"call" | "network" | "search"} entry
   * @param {Uint8Array<ArrayBuffer>} message
   * @param {{token?: string, onReply?: (reply: Reply) => void}} search It stops once the token is revoked.
   * @returns {Promise<Uint8Array<ArrayBuffer>>}
   */
  async send(entry, message, { token, onReply } = {}) {
    const module = await this.#module;
    return new Promise((resolve, reject) => {
      this.#pending.push({ resolve, reject, onReply });
      this.#worker.postMessage({ module, entry, message, token }, [message.buffer]);
    });
  }
}

// The collection of games and the one of puzzles. The engine reads them, and the browser keeps their files.

import { call } from "./engine.js";
import { outcome } from "./storage.js";
import { study } from "./study.js";

/** @import {Request} from "./types.js" */

/**
 * @typedef {object} Files
 * @property {string} name
 * @property {File[]} files
 * @property {{default_rule: string, rule?: string | null, size?: string | null, encoding?: string | null}} reading
 */

/**
 * @typedef {object} Contents
 * @property {string} id
 * @property {string} name
 * @property {number} games
 * @property {number} repeats
 * @property {number} skipped
 * @property {string | null} first_error
 * @property {boolean} has_puzzles
 * @property {string} rule The commonest.
 * @property {string[]} sizes The commonest first.
 */

export const MAX_FILE_MB = 200;
const VERSION = 1;

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 */
async function withStore(mode, work) {
  const request = indexedDB.open("fivefold-collections", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("files");
  const database = await outcome(request);
  return outcome(work(database.transaction("files", mode).objectStore("files"))).finally(() => database.close());
}

/**
 * @param {File[]} files
 * @param {Omit<Files["reading"], "default_rule">} overrides
 * @returns {Files}
 */
export function chosenFiles(files, overrides = {}) {
  const name = files.length === 1 ? files[0].name || "The text" : `${files.length} files`;
  return { name, files, reading: { ...overrides, default_rule: study.tree.rule } };
}

/**
 * @param {Files} source
 * @returns {Promise<Contents>}
 */
async function send({ name, files, reading }) {
  try {
    const all = new Blob(files);
    if (all.size > MAX_FILE_MB * 1e6) throw new Error(`the limit is ${MAX_FILE_MB} MB`);
    const request = { do: "collect", ...reading, name, files: files.map((file) => [file.name, file.size]) };
    return await call(request, new Uint8Array(await all.arrayBuffer()));
  } catch (error) {
    throw new Error(`Cannot open ${name}: ${/** @type {Error} */ (error).message}`);
  }
}

export class Collection {
  /** @type {Files | null} Null if the command line gave it. */
  #source;

  /**
   * @param {Contents} contents
   * @param {Files | null} source
   */
  constructor(contents, source = null) {
    this.contents = contents;
    this.#source = source;
  }

  /** @param {Files} source */
  static async open(source) {
    return new Collection(await send(source), source);
  }

  /**
   * The one that was last kept in that slot, if it can still be read.
   * @param {string} slot
   */
  static async reopen(slot) {
    const kept = await withStore("readonly", (store) => store.get(slot)).catch(() => null);
    return kept?.version === VERSION ? Collection.open(kept).catch(() => null) : null;
  }

  /**
   * Without room for it, it only has to be chosen again after a reload.
   * @param {string} slot
   */
  async keep(slot) {
    const source = this.#source;
    if (source)
      await withStore("readwrite", (store) => store.put({ version: VERSION, ...source }, slot)).catch(() => {});
  }

  /** @param {Request} request */
  async ask(request) {
    const answer = await call({ ...request, collection: this.contents.id });
    if (answer !== null) return answer;
    // The engine was restarted, or other tabs have taken its room.
    if (!this.#source) throw new Error(`The engine no longer has ${this.contents.name}`);
    this.contents = await send(this.#source);
    return call({ ...request, collection: this.contents.id });
  }
}

/**
 * Calls `handler` with the files that are chosen in that input.
 * @param {HTMLInputElement} input
 * @param {(files: File[]) => unknown} handler
 */
export function onFiles(input, handler) {
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // Emptied, so that the same files can be chosen again.
    input.value = "";
    if (files.length) handler(files);
  });
}

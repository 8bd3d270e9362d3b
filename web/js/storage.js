// The studies in the browser's database. `docs/web.md` describes the format, which every later release must open.

import { address, fromRecord, nodeAt, toRecord } from "./tree.js";

/** @import {Match, ModeName, Study} from "./study.js" */

const VERSION = 1;

/**
 * All of a study but its record, which is larger and changes less often.
 * @typedef {object} Entry
 * @property {number} version
 * @property {string} id
 * @property {number} time
 * @property {string} title
 * @property {string} link
 * @property {number[]} node
 * @property {ModeName} mode
 * @property {{state: Match, tip: number[]} | null} match
 * @property {{sgf: string, root: number[]} | null} proof
 * @property {Study["draft"]} draft
 */

/** @type {IDBDatabase} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export async function openStorage() {
  const request = indexedDB.open("fivefold", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("studies");
    request.result.createObjectStore("records");
  };
  database = await outcome(request);
}

/**
 * Commits at once, so that it also lands if the page is closing.
 * @param {(studies: IDBObjectStore, records: IDBObjectStore) => void} change
 * @returns {Promise<unknown>}
 */
function write(change) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(["studies", "records"], "readwrite");
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
    change(transaction.objectStore("studies"), transaction.objectStore("records"));
    transaction.commit();
  });
}

/**
 * @param {Study} study
 * @param {{title: string, link: string, withRecord: boolean}} details
 */
export function save({ id, tree, node, mode, match, proof, draft }, { title, link, withRecord }) {
  /** @type {Entry} */
  const entry = {
    version: VERSION,
    id,
    time: Date.now(),
    title,
    link,
    node: address(node),
    mode,
    match: match && { state: match.state, tip: address(match.tip) },
    proof: proof && { sgf: proof.sgf, root: address(proof.root) },
    draft,
  };
  return write((studies, records) => {
    studies.put(entry, id);
    if (withRecord) records.put(JSON.stringify(toRecord(tree)), id);
  });
}

/** @param {string} id */
export function forget(id) {
  return write((studies, records) => {
    studies.delete(id);
    records.delete(id);
  });
}

/** @returns {Promise<Entry[]>} The latest first. */
export async function entries() {
  const all = await outcome(database.transaction("studies").objectStore("studies").getAll());
  return all.sort((a, b) => b.time - a.time);
}

/**
 * @param {Entry} entry
 * @returns {Promise<Study>}
 */
export async function load({ version, id, node, mode, match, proof, draft }) {
  if (version !== VERSION) throw new Error("This game was stored by a later release of Fivefold");
  const text = await outcome(database.transaction("records").objectStore("records").get(id));
  const tree = fromRecord(JSON.parse(text));
  return {
    id,
    tree,
    node: nodeAt(tree, node),
    mode,
    match: match && { state: match.state, tip: nodeAt(tree, match.tip) },
    proof: proof && { sgf: proof.sgf, root: nodeAt(tree, proof.root) },
    draft,
  };
}

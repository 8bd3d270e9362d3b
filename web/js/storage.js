// The studies in the browser's database. `docs/web.md` describes the format, which every later release must open.

import { call } from "./engine.js";
import { fromVersion1 } from "./migration.js";
import { newStudy } from "./study.js";
import { address, contains, fromRecord, nodeAt, toRecord } from "./tree.js";

/** @import {Match, ModeName, Proof, Study} from "./study.js" */
/** @import {Opened} from "./types.js" */

const VERSION = 2;

/**
 * All of a study but its record, which is larger and changes less often.
 * @typedef {object} Entry
 * @property {number} version
 * @property {string} id
 * @property {string} name
 * @property {number} time When it was last used.
 * @property {number} [deleted] When it was deleted.
 * @property {string} revision
 * @property {string} rule
 * @property {string} size
 * @property {number} moves
 * @property {string} link
 * @property {number[]} node
 * @property {ModeName} mode
 * @property {{state: Match, tip: number[]} | null} match
 * @property {(Proof & {root: number[]}) | null} proof
 * @property {Study["draft"]} draft
 */

/** @type {IDBDatabase | undefined} */
let database;
let latestTime = 0;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function outcome(request) {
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
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(studies: IDBObjectStore, records: IDBObjectStore) => T | Promise<T>} work It may await only requests.
 */
async function transact(mode, work) {
  if (!database) throw new Error("its storage is switched off");
  const transaction = database.transaction(["studies", "records"], mode);
  const finished = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const working = async () => work(transaction.objectStore("studies"), transaction.objectStore("records"));
  return (await Promise.all([working(), finished]))[0];
}

/**
 * @param {Study} study
 * @param {{link: string, moves: number, withRecord: boolean}} details
 */
export function save({ id, name, revision, tree, node, mode, match, proof, draft }, { link, moves, withRecord }) {
  // Of two studies stored within a millisecond, the second is the one to open next.
  latestTime = Math.max(Date.now(), latestTime + 1);
  /** @type {Entry} */
  const entry = {
    version: VERSION,
    id,
    name,
    time: latestTime,
    revision,
    rule: tree.rule,
    size: tree.size,
    moves,
    link,
    node: address(node),
    mode,
    match: match && { state: match.state, tip: address(match.tip) },
    proof: proof && contains(tree, proof.root) ? { ...proof, root: address(proof.root) } : null,
    draft,
  };
  return transact("readwrite", (studies, records) => {
    if (withRecord) records.put(JSON.stringify(toRecord(tree)), id);
    studies.put(entry, id);
    // At once, so that it also lands if the page is closing.
    studies.transaction.commit();
  });
}

/**
 * @param {string} id
 * @param {Pick<Partial<Entry>, "name" | "deleted">} values
 */
export function amend(id, values) {
  return transact("readwrite", async (studies) => {
    const entry = await outcome(studies.get(id));
    if (entry) studies.put({ ...entry, ...values }, id);
  });
}

/** @param {number} time Studies that were deleted before it are removed for good. */
export function purge(time) {
  return transact("readwrite", async (studies, records) => {
    for (const { id, deleted } of await outcome(studies.getAll())) {
      if (deleted <= time) for (const store of [studies, records]) store.delete(id);
    }
  });
}

/**
 * A study in the present version. A tab of an older release may store one at any time.
 * @param {string} id
 * @returns {Promise<{entry: Entry, record: string | undefined} | null>}
 */
function read(id) {
  return transact("readonly", async (studies, records) => {
    const [entry, record] = await Promise.all([outcome(studies.get(id)), outcome(records.get(id))]);
    return entry?.version === 1 ? fromVersion1(entry, record) : entry ? { entry, record } : null;
  });
}

/** @param {string} id */
function upgrade(id) {
  return transact("readwrite", async (studies, records) => {
    const [old, text] = await Promise.all([outcome(studies.get(id)), outcome(records.get(id))]);
    if (old?.version !== 1) return;
    const { entry, record } = fromVersion1(old, text);
    if (record) records.put(record, id);
    studies.put(entry, id);
  });
}

/** @param {Entry} entry */
export function isKept({ deleted }) {
  return deleted === undefined;
}

/** @returns {Promise<Entry[]>} The latest first, and none if there is no storage. */
export async function entries() {
  if (!database) return [];
  const list = () => transact("readonly", (studies) => outcome(studies.getAll()));
  const stored = await list();
  const old = stored.filter(({ version }) => version === 1);
  // One that cannot be rewritten, as on a full disk, still opens.
  for (const { id } of old) await upgrade(id).catch(() => {});
  const upgraded = old.length ? await list() : stored;
  const all = upgraded.map((entry) => (entry.version === 1 ? fromVersion1(entry, undefined).entry : entry));
  return all.sort((a, b) => b.time - a.time);
}

/**
 * @param {string} id
 * @returns {Promise<Study>}
 */
export async function load(id) {
  const stored = await read(id);
  if (!stored) throw new Error("This study is no longer stored");
  const { version, name, revision, deleted, link, node, mode, match, proof, draft } = stored.entry;
  if (version !== VERSION) throw new Error("This study was stored by a later release of Fivefold");
  const identity = { id, name, revision, isDeleted: deleted !== undefined };
  if (stored.record === undefined) {
    /** @type {Opened} */
    const { record, at } = await call({ do: "link", link });
    return { ...newStudy(record, at), ...identity };
  }
  const tree = fromRecord(JSON.parse(stored.record));
  return {
    ...identity,
    tree,
    node: nodeAt(tree, node),
    mode,
    match: match && { state: match.state, tip: nodeAt(tree, match.tip) },
    proof: proof && { ...proof, root: nodeAt(tree, proof.root) },
    draft,
    history: { done: [], undone: [] },
  };
}

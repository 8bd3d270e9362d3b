// Stores each change, and keeps two tabs from writing to one study.

import { tell } from "./messages.js";
import { load, save } from "./storage.js";
import { newId, on, openStudy, position, study } from "./study.js";
import { lineEnd } from "./tree.js";
import { count, ruleTitle } from "./words.js";

/** @import {Entry} from "./storage.js" */
/** @import {Tree} from "./tree.js" */

/** After a reload, the page before may hold its lock for a moment. */
const LOCK_WAIT_MS = 500;
/** A record that takes longer than this to store waits for a pause in the edits. */
const SLOW_MS = 10;
const PAUSE_MS = 700;

/** @type {WeakSet<Tree>} Those that are stored as they are. */
const storedTrees = new WeakSet();
/** @type {WeakSet<Tree>} */
const everStored = new WeakSet();
/** @type {Map<string, () => void>} How to release each study that this tab holds. */
const held = new Map();
let hasNewRatings = false;
let isDue = false;
let isSlow = false;
let timer = 0;
let hasWarned = false;

/**
 * False if another tab has the study open.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
function hold(id) {
  // Locks need https or localhost.
  if (held.has(id) || !navigator.locks) return Promise.resolve(true);
  return new Promise((resolve) => {
    const keep = () =>
      new Promise((release) => {
        held.set(id, () => release(null));
        resolve(true);
      });
    const signal = AbortSignal.timeout(LOCK_WAIT_MS);
    navigator.locks.request(`fivefold-${id}`, { signal }, keep).catch(() => resolve(false));
  });
}

/**
 * Opens a stored study, or a copy of one that another tab has open.
 * @param {Entry} entry
 */
export async function resume(entry) {
  const isOurs = await hold(entry.id);
  const loaded = await load(entry);
  if (isOurs) {
    storedTrees.add(loaded.tree);
    everStored.add(loaded.tree);
  }
  await openStudy(isOurs ? loaded : { ...loaded, id: newId() });
}

function describe() {
  const { rule, size, root } = study.tree;
  const moves = count(lineEnd(root).ply, "move");
  return [position.title, `${ruleTitle(rule)} ${size}, ${moves}`].filter(Boolean).join(" · ");
}

/** @param {Error | null} error */
function warn(error) {
  if (!hasWarned) {
    tell(`The browser cannot store this game, so save it as a file: ${error?.message}`, { isError: true });
  }
  hasWarned = true;
}

function store() {
  isDue = false;
  const { tree, match, draft } = study;
  const { children, comment, properties } = tree.root;
  const isBlank = !(children.length || comment || properties || match || draft);
  if (isBlank && !everStored.has(tree)) return;
  const withRecord = !storedTrees.has(tree);
  if (withRecord) hasNewRatings = false;
  storedTrees.add(tree);
  everStored.add(tree);
  const before = performance.now();
  save(study, { title: describe(), link: position.link, withRecord }).catch((error) => {
    storedTrees.delete(tree);
    warn(error);
  });
  if (withRecord) isSlow = performance.now() - before > SLOW_MS;
}

/** Changes that come together are stored together. */
function storeSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => isDue && store(), isSlow && !storedTrees.has(study.tree) ? PAUSE_MS : 0);
  isDue = true;
}

/** Before the page or the study is left. Ratings change too often to store each. */
function flush() {
  if (hasNewRatings) storedTrees.delete(study.tree);
  if (isDue || hasNewRatings) store();
}

export function initAutosave() {
  on(["tree"], () => storedTrees.delete(study.tree));
  on(["tree", "position", "state"], storeSoon);
  on(["ratings"], () => {
    hasNewRatings = true;
  });
  on(["leave"], flush);
  on(["position"], () => {
    for (const [id, release] of held) if (id !== study.id && held.delete(id)) release();
    hold(study.id);
  });
  addEventListener("pagehide", flush);
  document.addEventListener("visibilitychange", flush);
}

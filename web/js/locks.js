// Only the tab that holds a study may store it.

/** @type {Map<string, () => void>} How to release each study that this tab holds. */
const held = new Map();
/** Locks need https or localhost. Without them, the tab that opens a study last takes it. */
const fallback = navigator.locks ? null : new BroadcastChannel("fivefold-locks");

let onLost = () => {};

/** @param {() => void} listener Called when another tab takes a study. */
export function whenLost(listener) {
  onLost = listener;
}

/** @param {string} id */
export function holds(id) {
  return held.has(id);
}

/** @param {string} id */
export function release(id) {
  held.get(id)?.();
  held.delete(id);
}

/** @param {string} kept */
export function releaseOthers(kept) {
  for (const id of held.keys()) if (id !== kept) release(id);
}

/** @param {string} id */
function lose(id) {
  if (held.delete(id)) onLost();
}

/**
 * False if another tab keeps the study.
 * @param {string} id
 * @param {LockOptions} options
 * @returns {Promise<boolean>}
 */
export async function acquire(id, options = { ifAvailable: true }) {
  if (held.has(id)) return true;
  if (fallback) {
    fallback.postMessage(id);
    held.set(id, () => {});
    return true;
  }
  return new Promise((resolve) => {
    /** @param {Lock | null} lock */
    const keep = (lock) => {
      resolve(lock !== null);
      return lock && new Promise((done) => held.set(id, () => done(null)));
    };
    navigator.locks.request(`fivefold-${id}`, options, keep).catch(() => {
      resolve(false);
      lose(id);
    });
  });
}

fallback?.addEventListener("message", ({ data }) => lose(data));

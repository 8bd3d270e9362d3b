// Which puzzles are solved, by the keys of their positions. All tabs share the list.

const KEY = "fivefold-puzzles";
const VERSION = 1;

/** @type {Set<string>} It lasts until a reload even where nothing can be stored. */
const solved = new Set();

/** @returns {{version?: number, solved?: unknown}} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

export function solvedKeys() {
  const keys = stored().solved;
  if (Array.isArray(keys)) for (const key of keys) solved.add(key);
  return solved;
}

/** @param {string} key */
export function markSolved(key) {
  solvedKeys().add(key);
  // What a later release has stored is left as it is.
  if ((stored().version ?? VERSION) > VERSION) return;
  localStorage.setItem(KEY, JSON.stringify({ version: VERSION, solved: [...solved] }));
}

// Stores each change to a study that this tab holds.

import { byId, setText } from "./dom.js";
import { holds } from "./locks.js";
import { save } from "./storage.js";
import { newId, on, position, study } from "./study.js";
import { moveCount } from "./tree.js";

/** @import {Study} from "./study.js" */
/** @import {Tree} from "./tree.js" */

/** A record of more moves is slow to store, and waits for a pause in the edits. */
const LARGE_RECORD = 5000;
const PAUSE_MS = 700;

/** @type {{id: string, tree: Tree, moves: number} | null} The record that is stored as it is. */
let stored = null;
/** @type {Study | null} */
let opened = null;
/** A tab that has just taken a study has yet to catch up with it. */
let isHolder = false;
let hasNewRatings = false;
let isDue = false;
let isSlow = false;
let timer = 0;
let hasAskedToPersist = false;

/** @param {Error | null} error */
function warn(error) {
  byId("storage-notice").hidden = false;
  const cause = error?.name === "QuotaExceededError" ? "its storage is full" : error?.message;
  setText("storage-notice", `The browser cannot store this study (${cause}), so save it as a file.`);
}

function isBlank() {
  const { tree, match, draft, revision } = study;
  const { children, comment, properties } = tree.root;
  return !(children.length || comment || properties || match || draft || revision);
}

function store() {
  isDue = false;
  if (!isHolder || !holds(study.id) || isBlank()) return;
  const { id, tree } = study;
  const known = stored?.id === id && stored.tree === tree ? stored : null;
  stored = known ?? { id, tree, moves: moveCount(tree.root) };
  study.revision ||= newId();
  save(study, { link: position.link, moves: stored.moves, withRecord: !known }).then(
    () => {
      byId("storage-notice").hidden = true;
    },
    (error) => {
      stored = null;
      warn(error);
    },
  );
  if (known) return;
  hasNewRatings = false;
  isSlow = stored.moves > LARGE_RECORD;
  // Else the browser may clear the site's data when it is short of room.
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
}

/** Changes that come together are stored together. */
function storeSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => isDue && store(), isSlow && !stored ? PAUSE_MS : 0);
  isDue = true;
}

/** Stores what waits. Ratings change too often to store each. */
export function flush() {
  if (hasNewRatings) stored = null;
  if (isDue || hasNewRatings) store();
}

function noteHolder() {
  opened = study;
  isHolder = holds(study.id);
}

export function initAutosave() {
  on(["holder"], noteHolder);
  on(["position"], () => opened === study || noteHolder());
  on(["tree"], () => {
    if (holds(study.id) && study.revision) study.revision = newId();
  });
  on(["tree", "holder"], () => {
    stored = null;
  });
  on(["tree", "position", "state"], storeSoon);
  on(["ratings"], () => {
    hasNewRatings = true;
  });
  on(["leave"], () => {
    isDue = true;
    flush();
    isSlow = false;
  });
  // WebKit drops what is written as late as `pagehide`, and a phone may give no earlier notice.
  for (const kind of ["beforeunload", "pagehide", "blur"]) addEventListener(kind, flush);
  document.addEventListener("visibilitychange", flush);
}

// The one history of edits, with undo and redo.

import { merged, record, toggle } from "./changes.js";
import { field, onClick } from "./dom.js";
import { stop } from "./engine.js";
import { holds } from "./locks.js";
import { dismiss } from "./messages.js";
import { act, announce, on, prepare, study } from "./study.js";

/** @import {Change} from "./changes.js" */
/** @import {Study} from "./study.js" */
/** @import {TreeNode} from "./tree.js" */

/** @typedef {{study: Study, node: TreeNode}} Place */

/**
 * @typedef {object} EditOptions
 * @property {unknown} [group] Edits that follow each other in one group are undone together.
 * @property {boolean} [isTry] It only adds tried moves, which a tab may do in a study that it does not hold.
 */

/** @typedef {EditOptions & {label: string, changes: Change[], before: Place, after: Place}} Edit */
/** @typedef {{done: Edit[], undone: Edit[]}} History */

/** @param {EditOptions} options */
function ensureAllowed({ isTry }) {
  if (isTry || holds(study.id)) return;
  throw new Error(
    study.isDeleted
      ? "This study is deleted. Choose “Restore” to change it."
      : "Another tab has this study. Choose “Edit here” to change it.",
  );
}

/** @param {Edit} next */
function push(next) {
  const { done, undone } = study.history;
  const last = done.at(-1);
  if (last && next.group && next.group === last.group && !undone.length) {
    Object.assign(last, { changes: merged(last.changes, next.changes), after: next.after });
  } else {
    done.push(next);
  }
  undone.length = 0;
}

/**
 * Makes one step of the history, or nothing if it fails. It must run within `act`.
 * @param {string} label Follows "Undo".
 * @param {() => TreeNode | Study | void | Promise<TreeNode | Study | void>} work Gives where to go, if the position changes.
 * @param {EditOptions} options
 */
export async function edit(label, work, options = {}) {
  ensureAllowed(options);
  const before = { study, node: study.node };
  let after = before;
  try {
    const [changes, arrive] = await record(async () => {
      const target = await work();
      if (!target) return null;
      after = "tree" in target ? { study: target, node: target.node } : { study, node: target };
      return prepare(after.study, after.node);
    });
    if (changes.length) push({ ...options, label, changes, before, after });
    dismiss();
    arrive?.();
  } finally {
    // Also after a failure, since the half-made edit may have been stored.
    announce("tree");
  }
}

/**
 * Takes on what another tab has stored. It is a step too, so that the steps before it still apply.
 * @param {() => TreeNode} work
 */
export async function adopt(work) {
  const before = { study, node: study.node };
  const [changes, { node, arrive }] = await record(async () => {
    const node = work();
    return { node, arrive: await prepare(study, node) };
  });
  const label = "the other tab's changes";
  if (study.history.done.length) push({ label, group: label, changes, before, after: { study, node } });
  else study.history.undone.length = 0;
  arrive();
}

/** @param {"undo" | "redo"} direction */
async function travel(direction) {
  const { done, undone } = study.history;
  const [from, to] = direction === "undo" ? [done, undone] : [undone, done];
  const step = from.at(-1);
  if (!step) return;
  ensureAllowed(step);
  const place = direction === "undo" ? step.before : step.after;
  stop();
  toggle(step.changes);
  const arrive = await prepare(place.study, place.node).catch((error) => {
    toggle(step.changes);
    throw error;
  });
  from.pop();
  to.push(step);
  dismiss();
  arrive();
  announce("tree");
}

function draw() {
  const { done, undone } = study.history;
  for (const [id, title, steps] of /** @type {const} */ ([
    ["undo", "Undo", done],
    ["redo", "Redo", undone],
  ])) {
    field(id).ariaDisabled = String(!steps.length);
    field(id).title = `${title} ${steps.at(-1)?.label ?? ""}`.trim();
  }
}

/** @param {KeyboardEvent} event */
function directionOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey) || altKey) return null;
  // A Cyrillic layout has no Z, and uses the key in its place.
  const letter = /^[a-z]$/i.test(key) ? key.toLowerCase() : code.replace("Key", "").toLowerCase();
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" && ctrlKey ? "redo" : null;
}

export function initHistory() {
  for (const direction of /** @type {const} */ (["undo", "redo"])) {
    onClick(direction, () => act(() => travel(direction)));
  }
  document.addEventListener("keydown", (event) => {
    const direction = directionOf(event);
    // A dialog's text fields have their own undo.
    if (!direction || study.mode === "puzzle" || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    act(() => travel(direction));
  });
  on(["position", "tree"], draw);
}

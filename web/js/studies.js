// The stored studies as all tabs share them: opening, taking over, renaming and deleting.

import { flush } from "./autosave.js";
import { set } from "./changes.js";
import { byId, onClick, setText } from "./dom.js";
import { adopt } from "./history.js";
import { acquire, holds, release, whenLost } from "./locks.js";
import { dismiss } from "./messages.js";
import { amend, entries, load, purge } from "./storage.js";
import { act, announce, newId, on, openStudy, study } from "./study.js";

/** After a reload, the page before may hold its lock for a moment. */
const LOCK_WAIT_MS = 500;
export const DELETED_DAYS = 30;
const DAY_MS = 86_400_000;

/** Carries the id of a study that was renamed, deleted or restored. */
const channel = new BroadcastChannel("fivefold-studies");

/**
 * Opens a stored study. If another tab holds it, this one only shows it.
 * @param {string} id
 */
export async function resume(id) {
  if (id === study?.id) return;
  await acquire(id, { signal: AbortSignal.timeout(LOCK_WAIT_MS) });
  try {
    await openStudy(await load(id));
  } catch (error) {
    release(id);
    throw error;
  }
}

async function ownEntry() {
  return (await entries()).find(({ id }) => id === study.id);
}

function announceHolder() {
  announce("holder");
  announce("position");
}

/**
 * Catches up with the tab that had the study, and takes its place if it has left or `steal` is set.
 * @param {boolean} steal
 */
async function catchUp(steal) {
  if (holds(study.id)) return;
  const isHeld = (steal || !study.isDeleted) && (await acquire(study.id, steal ? { steal } : undefined));
  try {
    const entry = await ownEntry();
    if (entry && entry.revision !== study.revision) {
      const { tree, node, mode, match, proof, draft, revision } = await load(study.id);
      await adopt(() => {
        set(study, { tree, match, proof, draft, mode: draft || study.draft ? mode : study.mode });
        return node;
      });
      study.revision = revision;
    }
  } catch (error) {
    // What this tab has is out of date, and must not be stored.
    release(study.id);
    throw error;
  }
  if (!isHeld) return;
  study.isDeleted = false;
  dismiss();
  announceHolder();
}

/** @param {string} id */
async function reread(id) {
  if (id !== study.id) return;
  const entry = await ownEntry();
  if (!entry) return;
  study.name = entry.name;
  const isDeleted = entry.deleted !== undefined;
  if (isDeleted === study.isDeleted) return announce("view");
  study.isDeleted = isDeleted;
  if (isDeleted) release(id);
  else await catchUp(false);
  announceHolder();
}

/**
 * @param {string} id
 * @param {Parameters<typeof amend>[1]} values
 */
async function share(id, values) {
  flush();
  await amend(id, values);
  channel.postMessage(id);
}

/**
 * @param {string} id
 * @param {string} name
 */
export async function rename(id, name) {
  if (id === study.id) {
    study.name = name;
    announce("state");
  }
  await share(id, { name });
}

/** @param {string} id Not the open study's. */
export async function discard(id) {
  release(id);
  await share(id, { deleted: Date.now() });
}

/** @param {string} id */
export async function restore(id) {
  await share(id, { deleted: undefined });
  await reread(id);
}

async function takeOver() {
  if (study.isDeleted) await share(study.id, { deleted: undefined });
  await catchUp(true);
}

function makeCopy() {
  const history = { done: [], undone: [] };
  return openStudy({ ...study, id: newId(), name: `${study.name} (copy)`, revision: "", isDeleted: false, history });
}

function draw() {
  document.title = `${study.name} – Fivefold`;
  setText("name", study.name);
  byId("holder-notice").hidden = holds(study.id);
  const text = study.isDeleted ? "This study is deleted." : "Another tab has this study.";
  setText("holder-text", `${text} Nothing is stored here.`);
  setText("take-over", study.isDeleted ? "Restore" : "Edit here");
}

export function initStudies() {
  on(["position", "state", "view"], draw);
  whenLost(() => act(announceHolder));
  channel.addEventListener("message", ({ data }) => act(() => reread(data)));
  addEventListener("focus", () => act(() => study && catchUp(false)));
  onClick("take-over", () => act(takeOver));
  onClick("make-copy", () => act(makeCopy));
  purge(Date.now() - DELETED_DAYS * DAY_MS).catch(() => {});
}

// What is open, and where in it the user stands. Changes take turns, and each is announced.

import { call } from "./engine.js";
import { fromFile } from "./file-record.js";
import { acquire, release, releaseOthers } from "./locks.js";
import { complain, dismiss } from "./messages.js";
import { contains, locate, mainChild } from "./tree.js";

/** @import {History} from "./history.js" */
/** @import {Tree, TreeNode} from "./tree.js" */
/** @import {Color, FlatRecord, Position, Seat, Step, Stone} from "./types.js" */

/** @typedef {"analysis" | "solve" | "review" | "explore" | "puzzle" | "play" | "setup"} ModeName */

/**
 * A game against the engine or a friend.
 * @typedef {object} Match
 * @property {Seat | null} engine Its seat, if it plays.
 * @property {number} level
 * @property {number} seconds
 * @property {string | null} openingRule
 * @property {string[]} choices Those made under the opening rule.
 * @property {Step | null} step
 * @property {Seat} blackSeat
 * @property {number} firstPly No earlier move can be taken back.
 * @property {Color | null} resigned
 * @property {boolean} isOver
 */

/**
 * @typedef {object} Proof
 * @property {string} sgf
 * @property {Record<string, string>} images Where its points lie, if the study has been turned since.
 */

/** @typedef {{stones: Stone[], toMove: Color}} Draft The position being set up. */

/**
 * @typedef {object} Study
 * @property {string} id
 * @property {string} name
 * @property {string} revision New after each edit, and empty until the study is first stored.
 * @property {boolean} isDeleted
 * @property {Tree} tree
 * @property {TreeNode} node
 * @property {ModeName} mode
 * @property {{state: Match, tip: TreeNode} | null} match
 * @property {(Proof & {root: TreeNode}) | null} proof
 * @property {Draft | null} draft
 * @property {History} history It is not stored.
 */

/**
 * - `position`: another position or mode, so any search is out of date.
 * - `tree`: the record was edited.
 * - `ratings`: the engine added to the record.
 * - `state`: something else that is stored has changed.
 * - `view`: only what is drawn has changed.
 * - `holder`: this tab has taken the study, or lost it.
 * - `leave`: another study is about to open.
 * @typedef {"position" | "tree" | "ratings" | "state" | "view" | "holder" | "leave"} Topic
 */

export const MAX_NAME = 120;

/** @type {Study} */
export let study;
/** @type {Position} */
export let position;

const changes = new EventTarget();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * @param {Topic[]} kinds
 * @param {() => void} listener
 */
export function on(kinds, listener) {
  for (const kind of kinds) changes.addEventListener(kind, listener);
}

/** @param {Topic} kind */
export function announce(kind) {
  changes.dispatchEvent(new Event(kind));
}

/**
 * Runs `action` after all earlier ones, so that quick clicks and keys all count. A failure is shown.
 * @param {() => unknown} action
 */
export function act(action) {
  queue = queue.then(action).catch(complain);
  return queue;
}

/**
 * @param {Tree} tree
 * @param {TreeNode} node
 * @returns {Promise<Position>}
 */
export function positionAt(tree, node) {
  return call({ do: "position", ...locate(tree, node) });
}

/**
 * Fails if the position is not legal. Else it gives the way to go there, which cannot fail.
 * @param {Study} next
 * @param {TreeNode} node
 */
export async function prepare(next, node) {
  const reached = await positionAt(next.tree, node);
  return () => {
    if (study && study !== next) {
      announce("leave");
      dismiss();
    }
    // Undo may lead back to a study with the same history.
    if (study?.history !== next.history) releaseOthers(next.id);
    study = next;
    study.node = node;
    position = reached;
    announce("position");
  };
}

/** @param {TreeNode} node */
export async function goTo(node) {
  // An edit that waited before this step may have removed its move.
  if (contains(study.tree, node)) (await prepare(study, node))();
}

/** @param {Study} next Replaces the present one only if its position is legal. */
export async function openStudy(next) {
  const arrive = await prepare(next, next.node);
  if (next.isDeleted) release(next.id);
  // A stored study must be held before it is read, or it might be out of date.
  else if (!next.revision) await acquire(next.id);
  arrive();
}

export function newId() {
  return `${Date.now().toString(36)}-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
}

/** @param {string} noun */
export function datedName(noun) {
  const local = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset());
  return `${noun} ${local.toISOString().slice(0, 16).replace("T", " ")}`;
}

/**
 * @param {FlatRecord} record
 * @param {number} at A place on the main line.
 * @returns {Study}
 */
export function newStudy(record, at, name = datedName("Study")) {
  const tree = fromFile(record);
  let node = tree.root;
  for (let step = 0; step < at; step += 1) node = mainChild(node) ?? node;
  const identity = { id: newId(), name: [...name].slice(0, MAX_NAME).join(""), revision: "", isDeleted: false };
  const history = { done: [], undone: [] };
  return { ...identity, tree, node, mode: "analysis", match: null, proof: null, draft: null, history };
}

// What is open, and where in it the user stands. Changes take turns, and each is announced.

import { call } from "./engine.js";
import { complain } from "./messages.js";
import { childWith, fromRecord, locate } from "./tree.js";

/** @import {Tree, TreeNode} from "./tree.js" */
/** @import {Color, FlatRecord, Position, Seat, Step, Stone} from "./types.js" */

/** @typedef {"analysis" | "solve" | "review" | "play" | "setup"} ModeName */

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
 * @property {number} firstPly Undo goes back no further.
 * @property {Color | null} resigned
 */

/**
 * @typedef {object} Study
 * @property {string} id
 * @property {Tree} tree
 * @property {TreeNode} node
 * @property {ModeName} mode
 * @property {{state: Match, tip: TreeNode} | null} match
 * @property {{sgf: string, root: TreeNode} | null} proof
 * @property {{stones: Stone[], toMove: Color} | null} draft The position being set up.
 */

/**
 * - `position`: another position or mode, so any search is out of date.
 * - `tree`: the record was edited.
 * - `ratings`: the engine added to the record.
 * - `state`: something else that is stored has changed.
 * - `view`: only what is drawn has changed.
 * - `leave`: another study is about to open.
 * @typedef {"position" | "tree" | "ratings" | "state" | "view" | "leave"} Change
 */

/** @type {Study} */
export let study;
/** @type {Position} */
export let position;

const changes = new EventTarget();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * @param {Change[]} kinds
 * @param {() => void} listener
 */
export function on(kinds, listener) {
  for (const kind of kinds) changes.addEventListener(kind, listener);
}

/** @param {Change} kind */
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

/** @param {TreeNode} node */
export async function goTo(node) {
  position = await positionAt(study.tree, node);
  study.node = node;
  announce("position");
}

/** @param {Study} next Replaces the present one only if its position is legal. */
export async function openStudy(next) {
  const reached = await positionAt(next.tree, next.node);
  if (study) announce("leave");
  study = next;
  position = reached;
  announce("position");
}

export function newId() {
  return `${Date.now().toString(36)}-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
}

/**
 * @param {FlatRecord} record
 * @param {number} at A place on the main line.
 * @returns {Study}
 */
export function newStudy(record, at) {
  const tree = fromRecord(record);
  let node = tree.root;
  for (let step = 0; step < at; step += 1) node = node.children[0];
  return { id: newId(), tree, node, mode: "analysis", match: null, proof: null, draft: null };
}

/**
 * Adds moves after `from`, if the rules allow them all, and gives the last. It does not go there.
 * @param {TreeNode} from
 * @param {string[]} moves
 */
export async function addMoves(from, moves) {
  /** @type {[Color, string][]} */
  const turns = await call({ do: "turns", ...locate(study.tree, from), moves });
  return turns.reduce((node, [color, move]) => childWith(node, color, move), from);
}

/**
 * @param {string[]} moves
 * @param {TreeNode} from
 */
export async function playMoves(moves, from = study.node) {
  const known = moves.length === 1 && from.children.find(({ turn }) => turn?.[1] === moves[0]);
  if (known) return goTo(known);
  const end = await addMoves(from, moves);
  await goTo(end).finally(() => announce("tree"));
}

// Playing moves outside a match. Those that would change what a record says are only tried.

import { call } from "./engine.js";
import { edit } from "./history.js";
import { holds } from "./locks.js";
import { mode } from "./modes/tabs.js";
import { goTo, study } from "./study.js";
import { childWith, contains, lineEnd, locate, rootValue, triedFrom } from "./tree.js";
import { count } from "./words.js";

/** @import {TreeNode} from "./tree.js" */
/** @import {Color} from "./types.js" */

/**
 * The moves with their colours. It fails unless the rules allow them all.
 * @param {TreeNode} from
 * @param {string[]} moves
 * @returns {Promise<[Color, string][]>}
 */
export function turnsAfter(from, moves) {
  return call({ do: "turns", ...locate(study.tree, from), moves });
}

/** Whether the main line is a game that someone played, and not a line that the user is writing. */
function isGame() {
  return study.match !== null || ["RE", "PB", "PW"].some((name) => rootValue(study.tree, name));
}

/** @param {TreeNode} parent */
function isTry(parent) {
  return !holds(study.id) || Boolean(mode().triesMoves?.()) || (isGame() && parent === lineEnd(study.tree.root));
}

/**
 * @param {string[]} moves
 * @param {TreeNode} from
 * @param {unknown} [group] Of the history.
 */
export async function playMoves(moves, from = study.node, group) {
  if (!contains(study.tree, from)) return;
  let known = from;
  let rest = moves;
  for (; rest.length; rest = rest.slice(1)) {
    const child = known.children.find(({ turn }) => turn?.[1] === rest[0]);
    if (!child) break;
    known = child;
  }
  if (!rest.length) return goTo(known);

  const [first, ...others] = (await turnsAfter(from, moves)).slice(-rest.length);
  const isWithinTry = Boolean(triedFrom(known));
  const aside = !isWithinTry && isTry(known) ? "tried" : undefined;
  const add = () => others.reduce((node, turn) => childWith(node, turn), childWith(known, first, aside));
  await edit(others.length ? count(rest.length, "move") : rest[0], add, { group, isTry: isWithinTry || !!aside });
}

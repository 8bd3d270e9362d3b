// Brings what version 1 stored up to date.

import { endAt, fromRecord, isMainLine, moveCount, nodeAt, setResult, toRecord } from "./tree.js";

/** @import {Entry} from "./storage.js" */
/** @import {Match} from "./study.js" */
/** @import {Color, FlatRecord} from "./types.js" */

/**
 * @typedef {Pick<Entry, "id" | "time" | "link" | "node" | "mode" | "draft"> & {
 *   title: string,
 *   match: {state: Omit<Match, "isOver">, tip: number[]} | null,
 *   proof: {sgf: string, root: number[]} | null,
 * }} EntryV1
 */

/**
 * @param {EntryV1} old
 * @param {string | undefined} text Its record. Version 1 lost that if another tab forgot the study.
 * @returns {{entry: Entry, record: string | undefined}}
 */
export function fromVersion1({ title, match, proof, ...same }, text) {
  const link = new URLSearchParams(same.link);
  const board = { rule: link.get("rule") ?? "", size: link.get("size") ?? "", moves: same.node.length };
  /** @type {Entry} */
  const entry = { ...same, ...board, version: 2, name: title, revision: "1", match: null, proof: null };
  if (text === undefined) return { entry, record: undefined };

  /** @type {FlatRecord & {winner?: Color | "draw" | null}} */
  const { winner, ...flat } = JSON.parse(text);
  const tree = fromRecord(flat);
  if (winner) setResult(tree, winner, Boolean(match?.state.resigned));
  if (match) {
    // Moves tried after the game's last had joined its main line.
    const tip = nodeAt(tree, match.tip);
    if (isMainLine(tip)) endAt(tip);
    entry.match = { state: { ...match.state, isOver: Boolean(winner) }, tip: match.tip };
  }
  entry.proof = proof && { ...proof, images: {} };
  entry.moves = moveCount(tree.root);
  return { entry, record: JSON.stringify(toRecord(tree)) };
}

// The course of a game against the engine or a friend: its opening, its moves, and taking them back.

import { call } from "../engine.js";
import { addMoves, announce, goTo, newStudy, openStudy, position, positionAt, study } from "../study.js";
import { childWith, fromRecord, lineEnd, lineThrough, promote, remove } from "../tree.js";

/** @import {Match} from "../study.js" */
/** @import {TreeNode} from "../tree.js" */
/** @import {Color, FlatRecord, Seat, Step} from "../types.js" */

/** @typedef {{state: Match, tip: TreeNode}} Running */
/** @typedef {Pick<Match, "engine" | "level" | "seconds" | "openingRule">} Terms */

/**
 * @param {Terms} terms
 * @param {object} start The rule and the size, with the opening's choices or a position to play from.
 * @returns {Promise<{record: FlatRecord, step: Step | null, black_seat: Seat}>}
 */
function begin({ engine, level, openingRule }, start) {
  const names = ["first", "second"].map((seat) => (seat === engine ? `Fivefold, level ${level}` : "You"));
  return call({ do: "begin", opening_rule: openingRule, names: engine ? names : ["", ""], ...start });
}

/**
 * @param {Terms} terms
 * @param {object} start
 */
export async function startMatch(terms, start) {
  const { record, step, black_seat } = await begin(terms, start);
  const next = newStudy(record, record.nodes.length - 1);
  const state = { ...terms, choices: [], step, blackSeat: black_seat, firstPly: next.node.ply, resigned: null };
  await openStudy({ ...next, mode: "play", match: { state, tip: next.node } });
}

/**
 * @param {Match} state
 * @param {Color} color
 * @returns {Seat}
 */
export function seatOf({ blackSeat }, color) {
  return (color === "black") === (blackSeat === "first") ? "first" : "second";
}

/**
 * @param {Match} state
 * @param {Color} mover
 */
export function isEnginesTurn(state, mover) {
  return state.engine === (state.step?.seat ?? seatOf(state, mover));
}

/**
 * @param {Running} match
 * @param {TreeNode} tip
 */
async function moveTip(match, tip) {
  // Moves that are taken back go, unless the user has added to them.
  for (let node = match.tip; node.parent && node.ply > tip.ply; node = node.parent) {
    if (!node.children.length && !node.comment) remove(node);
  }
  promote(tip);
  match.tip = tip;
  study.tree.winner = (await positionAt(study.tree, tip)).winner;
  await goTo(tip);
  announce("tree");
}

/**
 * @param {Running} match
 * @param {string[]} choices
 */
async function followOpening(match, choices) {
  const { rule, size, root } = study.tree;
  const { record, step, black_seat } = await begin(match.state, { rule, size, choices });
  const laid = lineThrough(fromRecord(record).root);
  root.properties = laid[0].properties;
  Object.assign(match.state, { choices, step, blackSeat: black_seat });
  await moveTip(
    match,
    laid.reduce((node, { turn }) => (turn ? childWith(node, ...turn) : node), root),
  );
}

/**
 * @param {Running} match
 * @param {string[]} choices Steps of the opening, or one move.
 */
export async function takeTurn(match, choices) {
  if (match.state.step) await followOpening(match, [...match.state.choices, ...choices]);
  else await moveTip(match, await addMoves(match.tip, choices));
}

/**
 * Goes back to before the last thing that a person did.
 * @param {Running} match
 */
export async function undo(match) {
  const { state } = match;
  const { rule, size } = study.tree;
  if (state.resigned) {
    state.resigned = null;
    return moveTip(match, match.tip);
  }
  const opened = state.openingRule && (await begin(state, { rule, size, choices: state.choices }));
  const firstPly = opened ? lineEnd(fromRecord(opened.record).root).ply : state.firstPly;
  for (let node = match.tip.parent; node && node.ply >= firstPly; node = node.parent) {
    if (!isEnginesTurn(state, (await positionAt(study.tree, node)).to_move)) return moveTip(match, node);
  }
  for (let length = state.choices.length - 1; length >= 0; length -= 1) {
    const choices = state.choices.slice(0, length);
    const { step } = await begin(state, { rule, size, choices });
    if (step?.seat !== state.engine) return followOpening(match, choices);
  }
  throw new Error("There is no move of yours to take back");
}

/** @param {Running} match */
export async function resign(match) {
  await goTo(match.tip);
  const { state } = match;
  const loser = state.engine ? (state.engine === "first" ? "second" : "first") : state.step?.seat;
  const held = loser === state.blackSeat ? "black" : "white";
  state.resigned = loser ? held : position.to_move;
  study.tree.winner = state.resigned === "black" ? "white" : "black";
  announce("tree");
  announce("position");
}

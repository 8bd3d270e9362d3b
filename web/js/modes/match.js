// The course of a game against the engine or a friend: its opening, its moves, and taking them back.

import { set } from "../changes.js";
import { call } from "../engine.js";
import { edit } from "../history.js";
import { turnsAfter } from "../moves.js";
import { datedName, newStudy, openStudy, positionAt, study } from "../study.js";
import { childWith, endAt, fromRecord, lineEnd, lineThrough, locate, pathTo, remove, setResult } from "../tree.js";
import { other } from "../words.js";

/** @import {Match} from "../study.js" */
/** @import {TreeNode} from "../tree.js" */
/** @import {Color, FlatRecord, OpeningSoFar, Seat, Step} from "../types.js" */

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
 * The choices that led to the position shown, if it lies within the opening that its record names.
 * @returns {Promise<OpeningSoFar | null>}
 */
export function openingSoFar() {
  return call({ do: "resume", ...locate(study.tree, study.node) });
}

/**
 * A game from the position shown, which goes on with its opening if that is unfinished.
 * @param {Terms} terms The engine's seat is `first` if it has Black now.
 */
export async function startMatchHere(terms) {
  const { rule, size } = study.tree;
  const opening = await openingSoFar();
  if (!opening)
    return startMatch({ ...terms, openingRule: null }, { rule, size, from: locate(study.tree, study.node) });
  const start = { rule, size, choices: opening.choices };
  const resumed = { ...terms, openingRule: opening.opening_rule };
  const { black_seat } = await begin(resumed, start);
  const engine = terms.engine && seatOf({ blackSeat: black_seat }, terms.engine === "first" ? "black" : "white");
  await startMatch({ ...resumed, engine }, start);
}

/**
 * @param {Terms} terms
 * @param {{rule: string, size: string, choices?: string[], from?: object}} start
 */
export async function startMatch(terms, start) {
  const { record, step, black_seat } = await begin(terms, start);
  const next = newStudy(record, record.nodes.length - 1, datedName("Game"));
  const { choices = [] } = start;
  const course = { choices, step, blackSeat: black_seat, firstPly: next.node.ply, resigned: null, isOver: false };
  const state = { ...terms, ...course };
  await openStudy({ ...next, mode: "play", match: { state, tip: next.node } });
}

/**
 * @param {Pick<Match, "blackSeat">} state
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
  const kept = pathTo(tip);
  for (let node = match.tip; node.parent && !kept.includes(node); node = node.parent) {
    if (!node.children.length && !node.comment) remove(node);
  }
  endAt(tip);
  const { winner } = await positionAt(study.tree, tip);
  set(match, { tip });
  set(match.state, { resigned: null, isOver: winner !== null });
  setResult(study.tree, winner);
  return tip;
}

/**
 * @param {Running} match
 * @param {string[]} choices
 */
async function followOpening(match, choices) {
  const { rule, size, root } = study.tree;
  const { record, step, black_seat } = await begin(match.state, { rule, size, choices });
  const laid = lineThrough(fromRecord(record).root);
  set(root, { properties: laid[0].properties });
  set(match.state, { choices, step, blackSeat: black_seat });
  const tip = laid.reduce((node, { turn }) => (turn ? childWith(node, turn) : node), root);
  return moveTip(match, tip);
}

/**
 * @param {Running} match
 * @param {string[]} choices Steps of the opening, or one move.
 * @param {unknown} group Of the history, where the engine's reply is undone with the turn before it.
 */
export async function takeTurn(match, choices, group) {
  const play = async () => {
    if (match.state.step) return followOpening(match, [...match.state.choices, ...choices]);
    const [turn] = await turnsAfter(match.tip, choices);
    return moveTip(match, childWith(match.tip, turn));
  };
  await edit(choices.join(" "), play, { group });
}

/**
 * Goes back to before the last thing that a person did.
 * @param {Running} match
 */
export function takeBack(match) {
  return edit("taking back", () => retreat(match));
}

/** @param {Running} match */
async function retreat(match) {
  const { state } = match;
  const { rule, size } = study.tree;
  if (state.resigned) return moveTip(match, match.tip);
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

/**
 * The person's colour, or between friends that of the one who is to act.
 * @param {Running} match
 * @returns {Promise<Color>}
 */
export async function resigningColor({ state, tip }) {
  const seat = state.engine ? (state.engine === "first" ? "second" : "first") : state.step?.seat;
  if (!seat) return (await positionAt(study.tree, tip)).to_move;
  return seat === state.blackSeat ? "black" : "white";
}

/** @param {Running} match */
export async function resign(match) {
  if (match.state.isOver) return;
  const resigned = await resigningColor(match);
  await edit("the resignation", () => {
    endAt(match.tip);
    set(match.state, { resigned, isOver: true });
    setResult(study.tree, other(resigned), true);
    return match.tip;
  });
}

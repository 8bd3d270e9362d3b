// Solving puzzles. One lies over the study on a tree of its own, so it changes nothing that is stored.

import { Collection, chosenFiles, onFiles } from "../collections.js";
import { byId, field, fill, html, onClick, setText } from "../dom.js";
import { search, stop } from "../engine.js";
import { complain } from "../messages.js";
import { numbered } from "../preview.js";
import { markSolved, solvedKeys } from "../solved.js";
import { act, announce, newStudy, openStudy, positionAt } from "../study.js";
import { fromRecord, lineEnd } from "../tree.js";
import { capital, other, ruleTitle } from "../words.js";
import { switchTo } from "./tabs.js";

/** @import {Files} from "../collections.js" */
/** @import {Color, FlatRecord, Position} from "../types.js" */
/** @import {Mode} from "./tabs.js" */

/**
 * @typedef {object} Puzzle
 * @property {FlatRecord} record The position alone.
 * @property {string} title
 * @property {boolean} is_defence
 * @property {string | null} kind
 * @property {string | null} missed What was played in the game, if that was wrong.
 * @property {string} source
 * @property {string} sgf
 */

/**
 * @typedef {object} Attempt
 * @property {number} at The puzzle's place in the list.
 * @property {Puzzle} puzzle
 * @property {Color} solver
 * @property {string[]} moves Of both sides.
 * @property {Position} position
 * @property {"open" | "checking" | "right" | "wrong" | "undecided" | "solved"} state
 * @property {string} text
 * @property {string[]} line The move that is being checked, or the wrong one with what refutes it.
 * @property {string | null} hint
 * @property {boolean} isHelped
 */

const SLOT = "puzzles";
const KINDS = { fours: "by fours", threes: "by threes and fours", foul: "by a foul" };

/** @type {{collection: Collection, list: [number, string][]} | null | undefined} Each puzzle has an index and a key. */
let set;
/** @type {Attempt | null} */
let attempt = null;

/**
 * The puzzle's position, and then the moves.
 * @param {Pick<Attempt, "puzzle" | "solver">} start
 * @param {string[]} moves
 * @returns {FlatRecord}
 */
function recordWith({ puzzle: { record }, solver }, moves) {
  const nodes = moves.map((move, at) => ({
    parent: at,
    turn: /** @type {[Color, string]} */ ([at % 2 ? other(solver) : solver, move]),
  }));
  return { ...record, nodes: [...record.nodes, ...nodes] };
}

/** @param {FlatRecord} record */
function positionAfter(record) {
  const tree = fromRecord(record);
  return positionAt(tree, lineEnd(tree.root));
}

/** @param {number} at */
async function begin(at) {
  if (!set) return;
  stop();
  /** @type {Puzzle} */
  const puzzle = await set.collection.ask({ do: "puzzle", index: set.list[at][0] });
  const position = await positionAfter(puzzle.record);
  const blank = { moves: [], text: "", line: [], hint: null, isHelped: false };
  attempt = { at, puzzle, position, solver: position.to_move, state: "open", ...blank };
  draw();
}

/** The first that is not solved from there on, round the end. If all are, it is that one. */
function nextUnsolved(from = 0) {
  const [list, solved] = [set?.list ?? [], solvedKeys()];
  const places = list.map((_, step) => (from + step) % list.length);
  return places.find((at) => !solved.has(list[at][1])) ?? places[0];
}

/** @param {Partial<Attempt>} values */
function update(values) {
  attempt = attempt && { ...attempt, ...values };
  draw();
}

/**
 * Asks the engine, and hands on its answer unless the attempt has changed since.
 * @param {string | null} move Null for a hint.
 * @param {(answer: any, asked: Attempt) => unknown} onAnswer
 */
function ask(move, onAnswer) {
  if (!attempt) return;
  update({ state: "checking", text: "Thinking…", line: move ? [move] : [], hint: null });
  const asked = attempt;
  const job = { do: "attempt", rule: asked.puzzle.record.rule, sgf: asked.puzzle.sgf, moves: asked.moves, move };
  /** @param {any} answer */
  const finish = (answer) => (answer ? onAnswer(answer, asked) : update({ state: "open", text: "", line: [] }));
  // Not awaited, so that the rest of the page stays free meanwhile.
  search(job)
    .catch((error) => void complain(error))
    .then((answer) => act(() => attempt === asked && finish(answer)));
}

/**
 * @param {{verdict: Attempt["state"], why?: string, line?: string[]}} answer
 * @param {Attempt} asked
 */
async function judge({ verdict: state, why, line = [] }, asked) {
  const [move] = asked.line;
  if (state === "wrong") return update({ state, text: `${move} ${why}. Try another move.`, line: [move, ...line] });
  if (state === "undecided") {
    return update({ state, text: `${move} may win, but no proof was found. Look for a surer way.`, line: [] });
  }
  const moves = [...asked.moves, move, ...line];
  const position = await positionAfter(recordWith(asked, moves));
  const solved = asked.isHelped ? "Done, with a hint. It stays among the unsolved." : "Solved.";
  update({ state, moves, position, line: [], text: state === "right" ? `Right. The reply is ${line[0]}.` : solved });
  if (state !== "solved" || asked.isHelped || !set) return;
  try {
    markSolved(set.list[asked.at][1]);
  } finally {
    draw();
  }
}

/** @param {{hint: string | null}} answer */
function showHint({ hint }) {
  update({ state: "open", hint, isHelped: true, text: hint ? `Play ${hint}.` : "No win was found from here." });
}

/** What is said of the puzzle. Its kind would be a hint, so that waits until the end. */
function details({ puzzle, state } = /** @type {Attempt} */ (attempt)) {
  const kind = KINDS[/** @type {keyof typeof KINDS} */ (puzzle.kind)];
  const ending = [
    kind && `${puzzle.is_defence ? "The threat" : "The win"} is ${kind}`,
    puzzle.missed && `The game went ${puzzle.missed}`,
  ];
  return [ruleTitle(puzzle.record.rule), puzzle.source, ...(state === "solved" ? ending : [])]
    .filter(Boolean)
    .join(" · ");
}

function drawList() {
  if (!set || !attempt) return;
  const solved = solvedKeys();
  const labels = set.list.map(([, key], at) => `Puzzle ${at + 1}${solved.has(key) ? " ✓" : ""}`);
  const menu = field("puzzle-list");
  if (menu.textContent !== labels.join(""))
    fill(menu, ...labels.map((label, value) => html("option", { value }, label)));
  menu.value = String(attempt.at);
  const done = set.list.filter(([, key]) => solved.has(key)).length;
  setText("puzzle-name", `${set.collection.contents.name}: ${done} of ${set.list.length} solved`);
}

function draw() {
  byId("puzzle-empty").hidden = set !== null;
  byId("puzzle").hidden = !attempt;
  if (attempt) {
    const { puzzle, state, text } = attempt;
    drawList();
    setText("puzzle-task", puzzle.title);
    setText("puzzle-details", details());
    setText("puzzle-verdict", text);
    byId("puzzle-verdict").className = state;
    field("puzzle-hint").disabled = state === "solved";
    byId("puzzle-next").classList.toggle("primary", state === "solved");
  }
  announce("view");
}

/** @param {Collection} collection */
export async function usePuzzles(collection) {
  set = { collection, list: await collection.ask({ do: "puzzles" }) };
  await begin(nextUnsolved());
}

/** @param {Files} files */
export async function openPuzzles(files) {
  const collection = await Collection.open(files);
  await usePuzzles(collection).catch((error) => {
    throw new Error(`Cannot open ${files.name}: ${error.message}`);
  });
  await collection.keep(SLOT);
  await switchTo("puzzle");
}

/** With the moves so far, and a wrong one's refutation. */
async function analyse() {
  if (!attempt) return;
  const { moves, line, at } = attempt;
  await openStudy(newStudy(recordWith(attempt, [...moves, ...line]), moves.length, `Puzzle ${at + 1}`));
}

function awaitsMove() {
  return attempt !== null && attempt.state !== "solved" && attempt.state !== "checking";
}

/** @type {Mode} */
export const puzzling = {
  async refresh() {
    if (set === undefined) {
      const kept = await Collection.reopen(SLOT);
      if (set === undefined) {
        set = null;
        if (kept) await usePuzzles(kept).catch(complain);
      }
    }
    draw();
  },

  choose(point) {
    if (awaitsMove() && !attempt?.position.stones.some((stone) => stone.point === point)) ask(point, judge);
  },

  position: () => attempt?.position,

  marks() {
    if (!attempt) return {};
    const { line, solver, hint } = attempt;
    // Seeing a foul is part of the puzzle.
    const hidden = { branches: [], forbidden: [] };
    return {
      ...hidden,
      preview: numbered(line, solver),
      badges: hint ? [{ point: hint, kind: "win", text: "✓" }] : [],
    };
  },

  nextStone: () => (attempt && awaitsMove() ? attempt.solver : null),
  status: () => (attempt?.state === "solved" ? "Solved" : attempt ? `${capital(attempt.solver)} to move` : undefined),
  hidesRatings: () => true,
};

export function initPuzzle() {
  for (const id of ["puzzle-open", "puzzle-change"]) onClick(id, () => byId("puzzle-files").click());
  onFiles(field("puzzle-files"), (files) => act(() => openPuzzles(chosenFiles(files))));
  byId("puzzle-list").addEventListener("change", () => {
    const at = Number(field("puzzle-list").value);
    act(() => begin(at));
  });
  onClick("puzzle-next", () => act(() => attempt && begin(nextUnsolved(attempt.at + 1))));
  onClick("puzzle-retry", () => act(() => attempt && begin(attempt.at)));
  onClick("puzzle-hint", () => act(() => ask(null, showHint)));
  onClick("puzzle-analyse", () => act(analyse));
}

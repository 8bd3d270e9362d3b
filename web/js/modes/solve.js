// Finding a win, all wins or all defences, and trying defences against a proof.

import { button, byId, fill, html, onClick } from "../dom.js";
import { call, search, stop } from "../engine.js";
import { complain } from "../messages.js";
import { LineView } from "../preview.js";
import { amount, isOn } from "../settings.js";
import { act, announce, goTo, playMoves, position, study } from "../study.js";
import { locate, pathTo } from "../tree.js";
import { capital, count, other } from "../words.js";

/** @import {Badge, BadgeKind} from "../board/pieces.js" */
/** @import {Child} from "../dom.js" */
/** @import {TreeNode} from "../tree.js" */
/** @import {Mode} from "./tabs.js" */

/**
 * `othersLose` says that any move outside `moves` and `undecided` has a refutation.
 * @typedef {{
 *   text: string, note?: string, line?: string[], moves?: string[], undecided?: string[], proof?: string,
 *   othersLose?: boolean,
 * }} Finding
 */
/** @typedef {{answer: string | null, defences: string[]}} ProofStep */

/** @type {WeakMap<TreeNode, Finding & {rule: string}>} */
const findings = new WeakMap();
/** @type {ProofStep | null} Present while the position lies within the proof. */
let proofStep = null;

function finding() {
  const found = findings.get(study.node);
  return found?.rule === study.tree.rule ? found : undefined;
}

/** @typedef {{mover: string, opponent: string, kind: string}} Terms */

/**
 * How to put each kind of answer.
 * @type {Record<string, (answer: any, terms: Terms) => Finding>}
 */
const WORDINGS = {
  win({ verdict, line, moves, shortest, proof_sgf }, { mover, opponent, kind }) {
    const length = moves ? ` in ${moves}${shortest === "proven" ? ", and no win is quicker" : ""}` : "";
    /** @type {Record<string, string>} */
    const texts = {
      win: `${mover} wins${length}.${proof_sgf ? "" : " The time was too short to build the proof."}`,
      loss: `${opponent} wins, whatever ${mover} plays.`,
      none: `${mover} has no win by ${kind}.${kind === "fours" ? "" : " One with quiet moves may still exist."}`,
      unknown: "Nothing was proven in the time. A win may still exist.",
    };
    return { text: texts[verdict], line, proof: proof_sgf, moves: verdict === "win" ? line.slice(0, 1) : [] };
  },

  wins({ wins, undecided }, { mover, kind }) {
    const none = undecided.length ? "No win was proven in the time." : `${mover} has no win by ${kind}.`;
    return { text: wins.length ? `${mover} has ${count(wins.length, "winning move")}.` : none, moves: wins, undecided };
  },

  defences({ own, threat, defences, undecided }, { mover, opponent, kind }) {
    const first = own.verdict === "win" ? `${mover} wins, and needs no defence: ${own.line.join(" ")}. ` : "";
    const threatText = threat.verdict === "win" ? `${opponent} threatens to win with ${threat.line.join(" ")}. ` : "";
    if (!threatText && own.verdict !== "loss") {
      const none = `${opponent} threatens no win by ${kind}.`;
      return { text: first + (threat.verdict === "unknown" ? "No threat was proven in the time." : none) };
    }
    const none = undecided.length ? "No defence was proven in the time." : `${mover} has no defence.`;
    const win = kind === "fours" ? "win by fours" : "win";
    const some = `${mover} has ${count(defences.length, "defence")}, against which no ${win} was found.`;
    const other = defences.length + undecided.length ? " other" : "";
    return {
      text: first + threatText + (defences.length ? some : none),
      note: `Play any${other} move to see how it loses.`,
      moves: defences,
      undecided,
      othersLose: true,
    };
  },
};

/** @param {string} goal */
async function solve(goal) {
  const { tree, node } = study;
  const fours = isOn("fours-only");
  const mover = position.to_move;
  const terms = { mover: capital(mover), opponent: capital(other(mover)), kind: fours ? "fours" : "threats" };
  const options = { goal, fours_only: fours, shortest: isOn("shortest"), ms: 1000 * amount("solve-seconds") };
  const giveUp = button("Stop", () => {
    stop();
    draw();
  });
  const status = html("span", {}, "Solving… ");
  /** @param {any} answer */
  const keep = (answer) => findings.set(node, { ...WORDINGS[goal](answer, terms), rule: tree.rule });
  // Each defence takes the whole time, so the list is shown as it grows, and outlasts a stop.
  /** @param {{so_far: any, waiting: number}} progress */
  const onProgress = ({ so_far, waiting }) => {
    keep(so_far);
    status.textContent = `${count(waiting, "move")} left to try… `;
    announce("view");
  };
  fill(byId("finding"), html("p", { class: "busy" }, status, giveUp));
  const answer = await search({ do: "solve", ...locate(tree, node), ...options }, onProgress).catch((error) => {
    complain(error);
    draw();
  });
  if (!answer) return;
  keep(answer);
  draw();
}

/** @param {string} move */
function isRefuted(move) {
  const { othersLose, moves = [], undecided = [] } = finding() ?? {};
  return Boolean(othersLose) && !moves.includes(move) && !undecided.includes(move);
}

/**
 * What the proof says at the present node, or null outside it.
 * @returns {Promise<ProofStep | null>}
 */
async function askProof() {
  const path = pathTo(study.node);
  const at = study.proof ? path.indexOf(study.proof.root) : -1;
  if (at < 0) return null;
  const moves = path.slice(at + 1).flatMap(({ turn }) => turn?.[1] ?? []);
  return call({ do: "proof", sgf: study.proof?.sgf, moves });
}

async function answerFromProof() {
  const answer = (await askProof())?.answer;
  if (answer) await playMoves([answer]);
}

/**
 * @param {string} sgf
 * @param {TreeNode} root
 */
async function tryProof(sgf, root) {
  study.proof = { sgf, root };
  await goTo(root);
  await answerFromProof();
}

/** @param {string[]} moves */
function moveButtons(moves) {
  const buttons = moves.map((move) => button(move, () => act(() => solving.choose(move))));
  return moves.length > 0 && html("p", { class: "line wraps" }, ...buttons);
}

/**
 * @param {ProofStep} step
 * @param {{sgf: string, root: TreeNode}} proof
 * @returns {Child[]}
 */
function proofView({ answer, defences }, { sgf, root }) {
  const defender = capital(position.to_move);
  const advice = defences.length ? "The serious tries are marked." : "None of them holds out.";
  const invitation = `Try any defence for ${defender}, and the proof answers. ${advice}`;
  const text = position.winner ? "The proof held." : answer ? `The proof plays ${answer}.` : invitation;
  const leave = () => {
    study.proof = null;
    return goTo(root);
  };
  const restart = button("Start again", () => act(() => tryProof(sgf, root)));
  const actions = html(
    "p",
    { class: "buttons" },
    restart,
    button("Leave the proof", () => act(leave)),
  );
  return [html("p", {}, text), moveButtons(answer ? [answer] : defences), actions];
}

/**
 * @param {Finding} found
 * @returns {Child[]}
 */
function findingView({ text, note, line, moves = [], undecided = [], proof }) {
  const { node } = study;
  const view = line?.length ? new LineView().set(line, node).element : null;
  view?.classList.add("wraps");
  const open = undecided.length ? ` ${count(undecided.length, "move")} stayed undecided (grey).` : "";
  return [
    html("p", {}, html("strong", {}, text), open),
    view ?? moveButtons(moves),
    note && html("p", {}, note),
    proof && button("Try to defend", () => act(() => tryProof(proof, node)), { class: "primary" }),
  ];
}

function draw() {
  const found = finding();
  const isAtRoot = study.node === study.proof?.root;
  if (found && (isAtRoot || !proofStep)) fill(byId("finding"), ...findingView(found));
  else if (proofStep && study.proof) fill(byId("finding"), ...proofView(proofStep, study.proof));
  else fill(byId("finding"));
  announce("view");
}

/**
 * @param {string[] | undefined} points
 * @param {BadgeKind} kind
 * @param {string} [text]
 * @returns {Badge[]}
 */
function badges(points, kind, text) {
  return (points ?? []).map((point) => ({ point, kind, text }));
}

/** @type {Mode} */
export const solving = {
  async refresh() {
    const { node } = study;
    for (const control of byId("goals").querySelectorAll("button")) control.disabled = position.winner !== null;
    proofStep = null;
    if (!study.proof) return draw();
    const step = await askProof();
    if (node !== study.node) return;
    proofStep = step;
    draw();
  },

  async choose(move) {
    const { node } = study;
    const needsRefutation = !proofStep && isRefuted(move);
    await playMoves([move]);
    if (needsRefutation && study.node !== node && position.winner === null) solve("win");
    else await answerFromProof();
  },

  marks() {
    if (proofStep) {
      const { answer, defences } = proofStep;
      return { badges: answer ? badges([answer], "win", "✓") : badges(defences, "best", "?") };
    }
    return { badges: [...badges(finding()?.moves, "win", "✓"), ...badges(finding()?.undecided, "unknown")] };
  },

  hidesRatings: () => true,
};

export function initSolve() {
  for (const goal of Object.keys(WORDINGS)) {
    onClick(`solve-${goal}`, () =>
      act(() => {
        study.proof = null;
        proofStep = null;
        announce("state");
        solve(goal);
      }),
    );
  }
}

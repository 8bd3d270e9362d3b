// Finding a win, all wins or all defences, and trying defences against a proof.

import { BackgroundSearch } from "../background.js";
import { set } from "../changes.js";
import { button, byId, fill, html, onClick, setText } from "../dom.js";
import { call } from "../engine.js";
import { edit } from "../history.js";
import { playMoves } from "../moves.js";
import { LineView } from "../preview.js";
import { amount, isOn } from "../settings.js";
import { act, announce, goTo, position, study } from "../study.js";
import { contains, locate, pathTo, remove } from "../tree.js";
import { capital, count, other } from "../words.js";
import { WORDINGS } from "./findings.js";

/** @import {Badge, BadgeKind} from "../board/pieces.js" */
/** @import {Child} from "../dom.js" */
/** @import {Proof} from "../study.js" */
/** @import {TreeNode} from "../tree.js" */
/** @import {Finding} from "./findings.js" */
/** @import {Mode} from "./tabs.js" */

/** @typedef {{answer: string | null, defences: string[]}} ProofStep */

/** @type {ProofStep | null} Present while the position lies within the proof. */
let proofStep = null;
/** @type {BackgroundSearch} */
let search;

function finding() {
  return study.node.finding;
}

/** The proof that is being tried, if it starts here or earlier in this line. */
function activeProof() {
  return study.proof && pathTo(study.node).includes(study.proof.root) ? study.proof : null;
}

/** @param {string} goal */
function solve(goal) {
  const { tree, node } = study;
  const fours = isOn("fours-only");
  const mover = position.to_move;
  const terms = { mover: capital(mover), opponent: capital(other(mover)), kind: fours ? "fours" : "threats" };
  const options = { goal, fours_only: fours, shortest: isOn("shortest"), ms: 1000 * amount("solve-seconds") };
  /** @param {any} answer */
  const onResult = (answer) => {
    node.finding = WORDINGS[goal](answer, terms);
  };
  // Each defence takes the whole time, so the list is shown as it grows, and outlasts a stop.
  /** @param {{so_far: any, waiting: number}} progress */
  const onProgress = ({ so_far, waiting }) => {
    onResult(so_far);
    setText("solve-status", `${count(waiting, "move")} left to try…`);
    announce("view");
  };
  setText("solve-status", node.ply ? `Solving after move ${node.ply}…` : "Solving…");
  search.run(node, { do: "solve", ...locate(tree, node), ...options }, { onProgress, onResult });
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
  const proof = activeProof();
  if (!proof) return null;
  const { sgf, images, root } = proof;
  const origins = Object.fromEntries(Object.entries(images).map(([from, to]) => [to, from]));
  const path = pathTo(study.node);
  const moves = path.slice(path.indexOf(root) + 1).flatMap(({ turn }) => (turn ? (origins[turn[1]] ?? turn[1]) : []));
  /** @type {ProofStep | null} */
  const step = await call({ do: "proof", sgf, moves });
  /** @param {string} point */
  const image = (point) => images[point] ?? point;
  return step && { answer: step.answer && image(step.answer), defences: step.defences.map(image) };
}

/**
 * @param {Proof} proof
 * @param {TreeNode} root
 */
async function tryProof({ sgf, images }, root) {
  if (!contains(study.tree, root)) return;
  study.proof = { sgf, images, root };
  await goTo(root);
  const answer = (await askProof())?.answer;
  if (answer) await playMoves([answer]);
}

/** @param {TreeNode} root */
async function leaveProof(root) {
  const tries = root.children.filter(({ aside }) => aside === "tried");
  const work = () => {
    set(study, { proof: null });
    tries.forEach(remove);
    return root;
  };
  await edit("leaving the proof", work, { isTry: true });
}

/** @param {string[]} moves */
function moveButtons(moves) {
  const buttons = moves.map((move) => button(move, () => act(() => solving.choose(move))));
  return moves.length > 0 && html("p", { class: "line wraps" }, ...buttons);
}

/**
 * @param {ProofStep} step
 * @returns {Child[]}
 */
function proofView({ answer, defences }) {
  const defender = capital(position.to_move);
  const advice = defences.length ? "The serious tries are marked." : "None of them holds out.";
  const invitation = `Try any defence for ${defender}, and the proof answers. ${advice}`;
  const text = position.winner ? "The proof held." : answer ? `The proof plays ${answer}.` : invitation;
  return [html("p", {}, text), moveButtons(answer ? [answer] : defences)];
}

/** @param {Proof & {root: TreeNode}} proof */
function proofActions(proof) {
  return html(
    "p",
    { class: "buttons" },
    button("Start again", () => act(() => tryProof(proof, proof.root))),
    button("Leave the proof", () => act(() => leaveProof(proof.root))),
  );
}

/** @returns {Child[]} What was found earlier in this line, and the way back to it. */
function earlierView() {
  const node = pathTo(study.node).findLast((step) => step.finding);
  if (!node) return [];
  const place = node.ply ? `After move ${node.ply}` : "At the start";
  return [html("p", {}, `${place}: ${node.finding?.text}`), button("Go back there", () => act(() => goTo(node)))];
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

/** @returns {Child[]} */
function panel() {
  const [found, proof] = [finding(), activeProof()];
  if (found && (!proof || proof.root === study.node)) return findingView(found);
  if (!proof) return earlierView();
  if (proofStep) return [...proofView(proofStep), proofActions(proof)];
  return [
    ...(found ? findingView(found) : [html("p", {}, "The proof does not cover this line.")]),
    proofActions(proof),
  ];
}

function draw() {
  byId("solve-progress").hidden = !search.isRunning;
  fill(byId("finding"), ...(search.isRunning ? [] : panel()));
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
    const asked = position;
    for (const control of byId("goals").querySelectorAll("button")) control.disabled = position.winner !== null;
    proofStep = null;
    if (!study.proof) return draw();
    const step = await askProof();
    if (asked !== position) return;
    proofStep = step;
    draw();
  },

  async choose(move) {
    // A proof lists only stones, so the solver answers a pass.
    const needsRefutation = activeProof() ? move === "pass" && proofStep?.answer === null : isRefuted(move);
    // The proof's answer is undone with the move that it answers.
    const group = {};
    await playMoves([move], study.node, group);
    if (position.winner) return;
    const answer = (await askProof())?.answer;
    if (answer) await playMoves([answer], study.node, group);
    else if (needsRefutation) solve("win");
  },

  triesMoves: () => activeProof() !== null || pathTo(study.node).some((node) => node.finding),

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
  search = new BackgroundSearch("solve-tab", "The solver", () => study.mode === "solve" && draw());
  onClick("solve-stop", () => search.stop());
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

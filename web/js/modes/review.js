// Reviewing the line that is shown, with an explanation of each mistake.

import { button, byId, field, fill, html, onClick, setText } from "../dom.js";
import { search, stop } from "../engine.js";
import { complain, tell } from "../messages.js";
import { farEnd } from "../navigation.js";
import { LineView } from "../preview.js";
import { amount } from "../settings.js";
import { act, addMoves, announce, goTo, playMoves, study } from "../study.js";
import { locate, pathTo } from "../tree.js";
import { blackRate, capital, count, criticism, REMARK_SIGNS } from "../words.js";

/** @import {TreeNode} from "../tree.js" */
/** @import {ReviewedMove} from "../types.js" */
/** @import {Mode} from "./tabs.js" */

/** @typedef {{at: number, reviewed: ReviewedMove}} Rated */

/** @type {{done: number, total: number} | null} */
let progress = null;

function criticised() {
  return pathTo(farEnd()).flatMap((node) => (node.review?.remark ? [{ node, review: node.review }] : []));
}

async function run() {
  const end = farEnd();
  const line = pathTo(end);
  /** @param {Rated} rated */
  const take = ({ at, reviewed }) => {
    Object.assign(line[at], { review: reviewed, rate: blackRate(reviewed.color, reviewed.win_rate) });
    if (at > 0) line[at - 1].rate ??= blackRate(reviewed.color, reviewed.best_win_rate);
  };
  const own = { done: 0, total: end.ply };
  progress = own;
  draw();
  const job = { do: "review", ...locate(study.tree, end), ms: amount("review-ms") };
  /** @type {Rated[] | null | void} */
  const all = await search(job, (rated) => {
    take(rated);
    own.done += 1;
    announce("ratings");
    drawProgress();
  }).catch(complain);
  if (progress === own) progress = null;
  all?.forEach(take);
  announce("tree");
  draw();
  const loser = all?.find(({ reviewed }) => reviewed.remark === "losing move");
  if (loser && study.node === end) await act(() => goTo(line[loser.at]));
}

/** Comments and variations are what a saved file keeps. */
async function keep() {
  const remarks = criticised();
  const end = farEnd();
  for (const { node, review } of remarks) {
    const text = `${capital(review.remark ?? "")}: ${criticism(review)}`;
    if (!node.comment?.includes(text)) node.comment = [node.comment, text].filter(Boolean).join("\n");
    if (node.parent) await addMoves(node.parent, review.best_line);
    // Moves after the last would lengthen the game itself.
    const rest = pathTo(end).filter(({ ply }) => ply > node.ply);
    const followsGame = rest.every(({ turn }, at) => turn?.[1] === review.refutation[at]);
    if (!followsGame) await addMoves(node, review.refutation);
    announce("tree");
  }
  tell(`Added ${count(remarks.length, "comment")}, with the better lines`);
}

/**
 * @param {string} title
 * @param {string[]} moves
 * @param {TreeNode | null} from
 */
function titledLine(title, moves, from) {
  if (!from || !moves.length) return null;
  return html("div", { class: "titled" }, html("span", {}, title), new LineView().set(moves, from).element);
}

/** @param {{node: TreeNode, review: ReviewedMove}} remark */
function remarkCard({ node, review }) {
  const isCurrent = node === study.node;
  const heading = button(null, () => act(() => goTo(node)), { class: "heading" });
  fill(
    heading,
    html("span", { class: `disc ${review.color}` }, String(node.ply)),
    ` ${review.move}`,
    html("b", { class: "sign" }, REMARK_SIGNS[review.remark ?? ""]),
    ` ${capital(review.remark ?? "")}`,
  );
  return html(
    "li",
    { "aria-current": isCurrent && "true" },
    heading,
    html("p", {}, criticism(review)),
    isCurrent && titledLine("Better", review.best_line, node.parent),
    isCurrent && titledLine("Refutation", review.refutation, node),
  );
}

function drawProgress() {
  byId("review-progress").hidden = !progress;
  byId("review-progress").setAttribute("value", String(progress ? progress.done / progress.total : 0));
  setText("review-start", progress ? "Stop" : "Review the game");
}

function summary() {
  const moves = pathTo(farEnd()).filter(({ turn }) => turn);
  const reviewed = moves.filter(({ review }) => review).length;
  if (!moves.length) return "Open or play a game first.";
  if (progress || !reviewed) return "";
  const faults = ["black", "white"].map((color) => criticised().filter(({ review }) => review.color === color));
  const part = reviewed < moves.length ? `${reviewed} of ${moves.length} moves are reviewed. ` : "";
  return `${part}Black made ${count(faults[0].length, "mistake")}, White ${faults[1].length}.`;
}

function draw() {
  const list = byId("remarks");
  const hadFocus = list.contains(document.activeElement);
  drawProgress();
  field("review-start").disabled = farEnd().ply === 0;
  byId("review-keep").hidden = progress !== null || !criticised().length;
  setText("review-summary", summary());
  fill(list, ...criticised().map(remarkCard));
  const current = list.querySelector("[aria-current]");
  current?.scrollIntoView({ block: "nearest" });
  if (hadFocus) current?.querySelector("button")?.focus({ preventScroll: true });
}

/** @type {Mode} */
export const reviewing = {
  refresh: draw,

  keepsSearch: () => progress !== null,

  choose: (move) => playMoves([move]),

  marks() {
    const { review } = study.node;
    const isMarked = review?.remark && review.best !== "pass";
    return { badges: isMarked ? [{ point: review.best, kind: "win", text: "✓" }] : [] };
  },
};

export function initReview() {
  onClick("review-start", () => (progress ? stop() : run()));
  onClick("review-keep", () => act(keep));
}

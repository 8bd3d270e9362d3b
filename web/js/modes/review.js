// Reviewing the line that is shown, with an explanation of each mistake.

import { annotate, unannotated } from "../annotations.js";
import { BackgroundSearch } from "../background.js";
import { button, byId, field, fill, html, onClick, setText } from "../dom.js";
import { edit } from "../history.js";
import { tell } from "../messages.js";
import { playMoves } from "../moves.js";
import { farEnd } from "../navigation.js";
import { LineView } from "../preview.js";
import { amount } from "../settings.js";
import { act, announce, goTo, on, study } from "../study.js";
import { keep, locate, pathTo } from "../tree.js";
import { blackRate, capital, count, criticism, REMARK_SIGNS } from "../words.js";

/** @import {TreeNode} from "../tree.js" */
/** @import {ReviewedMove} from "../types.js" */
/** @import {Mode} from "./tabs.js" */

/** @typedef {{at: number, reviewed: ReviewedMove}} Rated */

/** @type {BackgroundSearch} */
let search;
/** The part of the moves that are reviewed. */
let progress = 0;

function criticised() {
  return pathTo(farEnd()).flatMap((node) => (node.review?.remark ? [{ node, review: node.review }] : []));
}

function run() {
  const end = farEnd();
  const line = pathTo(end);
  /** @param {Rated} rated */
  const take = ({ at, reviewed }) => {
    Object.assign(line[at], { review: reviewed, rate: blackRate(reviewed.color, reviewed.win_rate) });
    if (at > 0) line[at - 1].rate ??= blackRate(reviewed.color, reviewed.best_win_rate);
  };
  /** @param {Rated} rated */
  const onProgress = (rated) => {
    take(rated);
    progress += 1 / end.ply;
    announce("ratings");
    drawProgress();
  };
  /** @param {Rated[]} all */
  const onResult = async (all) => {
    all.forEach(take);
    announce("tree");
    const loser = all.find(({ reviewed }) => reviewed.remark === "losing move");
    if (loser && study.mode === "review" && study.node === end) await goTo(line[loser.at]);
  };
  progress = 0;
  search.run(end, { do: "review", ...locate(study.tree, end), ms: amount("review-ms") }, { onProgress, onResult });
}

function unkept() {
  return unannotated(pathTo(farEnd()));
}

/** Comments and variations are what a saved file keeps. */
async function keepReview() {
  const nodes = unkept();
  const remarks = nodes.filter(({ review }) => review?.remark).length;
  await edit("keeping the review", () => {
    for (const node of nodes) {
      keep(node);
      annotate(node);
    }
  });
  tell(`Kept ${count(remarks, "comment")}, with the better lines`);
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
  byId("review-progress").hidden = !search.isRunning;
  byId("review-progress").setAttribute("value", String(progress));
  setText("review-start", search.isRunning ? "Stop" : "Review the game");
}

function summary() {
  const moves = pathTo(farEnd()).filter(({ turn }) => turn);
  const reviewed = moves.filter(({ review }) => review).length;
  if (!moves.length) return "Open or play a game first.";
  if (search.isRunning || !reviewed) return "";
  const faults = ["black", "white"].map((color) => criticised().filter(({ review }) => review.color === color));
  const part = reviewed < moves.length ? `${reviewed} of ${moves.length} moves are reviewed. ` : "";
  return `${part}Black made ${count(faults[0].length, "mistake")}, White ${faults[1].length}.`;
}

function draw() {
  const list = byId("remarks");
  const hadFocus = list.contains(document.activeElement);
  drawProgress();
  field("review-start").disabled = !search.isRunning && farEnd().ply === 0;
  byId("review-keep").hidden = search.isRunning || !unkept().length;
  setText("review-summary", summary());
  fill(list, ...criticised().map(remarkCard));
  const current = list.querySelector("[aria-current]");
  current?.scrollIntoView({ block: "nearest" });
  if (hadFocus) current?.querySelector("button")?.focus({ preventScroll: true });
}

/** @type {Mode} */
export const reviewing = {
  refresh: draw,

  choose: (move) => playMoves([move]),

  triesMoves: () => pathTo(farEnd()).some(({ review }) => review),

  marks() {
    const { review } = study.node;
    const isMarked = review?.remark && review.best !== "pass";
    return { badges: isMarked ? [{ point: review.best, kind: "win", text: "✓" }] : [] };
  },
};

export function initReview() {
  const drawIfShown = () => study.mode === "review" && draw();
  search = new BackgroundSearch("review-tab", "The review", drawIfShown);
  onClick("review-start", () => act(() => (search.isRunning ? search.stop() : run())));
  onClick("review-keep", () => act(keepReview));
  on(["tree"], drawIfShown);
}

// The page that `fivefold review --html` writes. `crates/report/src/page.rs` joins it with what it imports.

import { Board } from "./board/board.js";
import { extent } from "./board/geometry.js";
import { button, byId, fill, html, onClick, reveal, setText } from "./dom.js";
import { Graph } from "./graph.js";
import { blackRate, capital, criticism, percent, REMARK_SIGNS } from "./words.js";

/** @import {ReviewedMove, Stone} from "./types.js" */

/**
 * @type {{
 *   review: {black: string, white: string, status: string, rule: string, moves: ReviewedMove[], losing_move: ReviewedMove | null},
 *   board: {width: number, height: number, stones: Stone[], row: string[]},
 * }}
 */
const { review, board: last } = JSON.parse(byId("review").textContent ?? "");
const { moves } = review;
/** Those before `--from`. */
const skipped = (moves[0]?.number ?? Math.max(0, ...last.stones.map((stone) => stone.number ?? 0)) + 1) - 1;
const reviewBoard = new Board(byId("board"));
const reviewGraph = new Graph(byId("graph"), showMove);
let shownMove = 0;

/** @param {ReviewedMove} move */
function moveItem(move) {
  const heading = button(null, () => showMove(move.number - skipped), { class: "heading" });
  fill(
    heading,
    html("span", { class: `disc ${move.color}` }, String(move.number)),
    ` ${move.move}`,
    move.remark && html("b", { class: "sign" }, REMARK_SIGNS[move.remark]),
    move.remark && ` ${capital(move.remark)}`,
    html("small", {}, percent(move.win_rate)),
  );
  const lines = Object.entries({ Better: move.best_line, Refutation: move.refutation });
  const spelled = lines.flatMap(([title, line]) => (line.length ? [`${title}: ${line.join(" ")}`] : []));
  const details = move.remark ? [criticism(move), ...spelled] : [];
  return html("li", {}, heading, ...details.map((text) => html("p", {}, text)));
}

/** @param {number} number */
function showMove(number) {
  shownMove = Math.min(Math.max(number, 0), moves.length);
  const move = moves[shownMove - 1];
  reviewBoard.draw({
    size: { width: last.width, height: last.height },
    stones: last.stones.filter((stone) => (stone.number ?? 0) <= skipped + shownMove),
    numbers: true,
    last: move?.move,
    row: shownMove === moves.length ? last.row : [],
    badges: move?.remark && move.best !== "pass" ? [{ point: move.best, kind: "win", text: "✓" }] : [],
  });
  const samples = moves.map(({ color, win_rate, remark }) => ({ rate: blackRate(color, win_rate), remark }));
  const start = moves[0] && blackRate(moves[0].color, moves[0].best_win_rate);
  reviewGraph.draw([{ rate: start }, ...samples], shownMove);
  setText("status", move ? `Move ${move.number} of ${skipped + moves.length}` : "The start");
  [...byId("remarks").children].forEach((item, at) => {
    item.ariaCurrent = at + 1 === shownMove ? "true" : null;
    if (at + 1 === shownMove) reveal(byId("remarks"), item);
  });
}

/** @type {[string, string, () => number][]} */
const STEPS = [
  ["first", "Home", () => 0],
  ["back", "ArrowLeft", () => shownMove - 1],
  ["forward", "ArrowRight", () => shownMove + 1],
  ["last", "End", () => moves.length],
];
for (const [id, key, target] of STEPS) {
  onClick(id, () => showMove(target()));
  document.addEventListener("keydown", (event) => event.key === key && !event.altKey && showMove(target()));
}

document.title = `${review.black || "Black"} – ${review.white || "White"}`;
setText("players", document.title);
setText("title", `${capital(review.status)}; reviewed under ${review.rule}`);
document.body.style.setProperty("--ratio", String(extent(last)[0] / extent(last)[1]));
fill(byId("remarks"), ...moves.map(moveItem));
showMove(review.losing_move ? review.losing_move.number - skipped : moves.length);

// Live analysis: the engine's candidates on the board, and their lines beside it.

import { button, byId, field, fill, html, onClick, setText } from "../dom.js";
import { stop } from "../engine.js";
import { complain } from "../messages.js";
import { playMoves } from "../moves.js";
import { isShortcut } from "../navigation.js";
import { LineView } from "../preview.js";
import { amount, isOn } from "../settings.js";
import { act, on, position, study } from "../study.js";
import { capital, other, percent } from "../words.js";
import { chosenMoves, drawFilter, isChoosing, toggleMove } from "./move-filter.js";
import { analyse } from "./ratings.js";

/** @import {Badge, BadgeKind} from "../board/pieces.js" */
/** @import {Analysis, BookMove, Line} from "../types.js" */
/** @import {Limits} from "./ratings.js" */
/** @import {Mode} from "./tabs.js" */

/** A move within this much of the best win rate is shown as good. */
const GOOD_MARGIN = 0.06;
const MOST_LINES = 8;
/** An empty board is not worth a battery, and its first depths are noise. */
const EMPTY_BOARD = { nodes: 50_000, depth: 5 };

/** @type {Analysis | null} */
let latest = null;
let isThinking = false;
/** @type {{score: HTMLElement, view: LineView, row: HTMLElement}[]} */
const rows = [];

/** @param {number} mate In plies. */
function movesTo(mate) {
  return Math.ceil(Math.abs(mate) / 2);
}

/**
 * @param {Line} line
 * @param {Line} best
 * @returns {BadgeKind}
 */
function kindOf(line, best) {
  if (line.mate !== null) return line.mate > 0 ? "win" : "loss";
  if (line === best) return "best";
  return best.win_rate - line.win_rate <= GOOD_MARGIN ? "good" : "weak";
}

/** @param {Line} line */
function shortScore({ mate, win_rate }) {
  if (mate !== null) return `${mate > 0 ? "W" : "L"}${movesTo(mate)}`;
  // Only a proof is certain.
  return percent(Math.min(0.99, Math.max(0.01, win_rate)));
}

/** @param {Line} best */
function verdict(best) {
  const mover = position.to_move;
  // That the chosen moves lose does not say who wins.
  const isPartial = best.mate !== null && best.mate < 0 && Object.keys(chosenMoves()).length > 0;
  if (best.mate === null || isPartial) return `${capital(mover)} ${shortScore(best)}`;
  return `${capital(best.mate > 0 ? mover : other(mover))} wins in ${movesTo(best.mate)}`;
}

function details() {
  if (position.winner) return "The game is over";
  if (!isOn("engine")) return "Switch it on to see the best moves";
  if (!latest) return isThinking ? "Thinking…" : "";
  const speed = Math.round(latest.nodes / Math.max(latest.time_ms, 1));
  return `Depth ${latest.depth}${isThinking ? ` · ${speed.toLocaleString("en")}k nodes/s` : ""}`;
}

/** Each chosen move gets its line. */
function lineCount() {
  const { only } = chosenMoves();
  return only ? Math.min(only.length, MOST_LINES) : amount("lines");
}

function drawLines() {
  if (rows.some(({ view }) => view.isPreviewed)) return;
  const wanted = isOn("engine") && !position.winner ? lineCount() : 0;
  while (rows.length > wanted) rows.pop()?.row.remove();
  while (rows.length < wanted) {
    const score = html("span");
    const view = new LineView();
    rows.push({ score, view, row: byId("candidates").appendChild(html("li", {}, score, view.element)) });
  }
  rows.forEach(({ score, view }, at) => {
    const line = latest?.lines[at];
    score.className = latest && line ? `score ${kindOf(line, latest.lines[0])}` : "score";
    score.textContent = line ? shortScore(line) : "";
    score.title = line ? `For ${capital(position.to_move)}, after ${line.move}` : "";
    view.set(line?.pv ?? [], study.node);
  });
}

function draw() {
  setText("verdict", latest ? verdict(latest.lines[0]) : "Engine");
  setText("search-details", details());
  byId("deeper").hidden = isThinking || !latest || latest.lines[0].mate !== null;
  byId("pause").hidden = !isThinking || position.winner !== null;
  drawLines();
}

/** @param {BookMove} known */
function bookRow({ move, win_rate, text, comment }) {
  const facts = [win_rate === null ? "" : percent(win_rate), text, comment].filter(Boolean).join(" · ");
  return html(
    "li",
    {},
    button(move, () => act(() => playMoves([move]))),
    html("span", {}, facts),
  );
}

function drawBook() {
  const { book } = position;
  byId("book").hidden = !book;
  setText("book-comment", book?.comment || (book?.moves.length ? "" : "This position is not in the database."));
  fill(byId("book-moves"), ...(book?.moves ?? []).map(bookRow));
}

/** @param {Limits} limits */
async function think(limits) {
  isThinking = true;
  draw();
  const search = { lines: lineCount(), depth: latest?.depth, ...chosenMoves(), ...limits };
  const isFinished = await analyse(search, (analysis) => {
    latest = analysis;
    draw();
  }).catch((error) => complain(error) ?? true);
  if (isFinished) rest();
}

function rest() {
  isThinking = false;
  draw();
}

/** @type {Mode} */
export const analysis = {
  refresh() {
    const isBlank = !position.stones.length && !study.tree.root.children.length;
    byId("welcome").hidden = !isBlank;
    latest = null;
    drawBook();
    drawFilter();
    if (!isOn("engine")) return rest();
    return think(isBlank ? EMPTY_BOARD : { ms: 1000 * amount("search-seconds") || undefined });
  },

  choose: (move) => (isChoosing() ? toggleMove(move) : playMoves([move])),

  marksPoints: isChoosing,
  nextStone: () => (isChoosing() || position.winner ? null : position.to_move),
  status: () => (isChoosing() ? "Choose points, then Done" : undefined),

  marks() {
    const { lines = [], refuted = [] } = latest ?? {};
    const { only, except } = chosenMoves();
    /** @type {Badge[]} */
    const candidates = lines.flatMap((line) => {
      const kind = kindOf(line, lines[0]);
      const mirrors = only ? [] : line.mirrors.filter((point) => !except?.includes(point));
      return [{ point: line.move, kind, text: shortScore(line) }, ...mirrors.map((point) => ({ point, kind }))];
    });
    // Against a threat nearly every point loses, and the candidates say more without a board full of dots.
    const isRare = 2 * refuted.length < position.width * position.height - position.stones.length;
    const losing = refuted.filter((point) => isRare && !candidates.some((badge) => badge.point === point));
    const badges = [...losing.map((point) => /** @type {Badge} */ ({ point, kind: "loss" })), ...candidates];
    return { badges, allowed: only, excluded: except };
  },

  lineFrom: (point) => (isChoosing() ? undefined : latest?.lines.find((line) => line.move === point)?.pv),

  hidesRatings: () => !isOn("engine"),
};

export function initAnalysis() {
  // The lines catch up when their preview ends.
  on(["view"], () => study.mode === "analysis" && drawLines());
  onClick("deeper", () => {
    think({});
    byId("pause").focus();
  });
  onClick("pause", () => {
    stop();
    rest();
    byId("deeper").focus();
  });
  document.addEventListener("keydown", (event) => {
    if (study.mode !== "analysis" || event.repeat || !isShortcut(event)) return;
    if (event.key === "e") field("engine").click();
    if (event.key === "b") act(() => latest && playMoves([latest.lines[0].move]));
  });
}

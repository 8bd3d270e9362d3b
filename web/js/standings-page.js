// The page that `--html` writes for a tournament. `crates/report/src/page.rs` joins it with what it imports.

import { Board } from "./board/board.js";
import { button, byId, fill, html, onClick, setText } from "./dom.js";
import { capital } from "./words.js";

/** @import {Size} from "./board/geometry.js" */
/** @import {Stone} from "./types.js" */

/**
 * @typedef {{games: number, wins: number, draws: number, losses: number, score: number}} Score
 * @typedef {Score & {
 *   name: string, elo: number, elo_high: number, forfeits: number | null,
 *   peak_memory: number | null, kept_memory_limit: boolean | null, against: (Score | null)[],
 * }} Standing
 * @typedef {{players: number[], black_half_points: number, moves: string, ending: string}} ListedGame
 * @typedef {{title: string, size: Size, engines: Standing[], games: ListedGame[]}} Table
 */

const RESULTS = ["0–1", "½–½", "1–0"];
const HEADINGS = ["", "Engine", "Elo", "95%", "Games", "Score", "Forfeits", "Memory"];

const replayBoard = new Board(byId("board"));
let shownGame = { size: { width: 15, height: 15 }, moves: /** @type {string[]} */ ([]), ending: "" };
let shownMove = 0;

/** @param {Table} table */
function tableSection(table) {
  const headings = [...HEADINGS, ...table.engines.map((_, rank) => String(rank + 1))];
  const head = html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text)));
  const rows = table.engines.map((_, rank) => engineRow(table, rank));
  const scroller = html("div", { class: "scroller" }, html("table", {}, head, ...rows));
  return html("section", {}, html("h2", {}, capital(table.title)), scroller);
}

/**
 * @param {Table} table
 * @param {number} rank
 */
function engineRow(table, rank) {
  const engine = table.engines[rank];
  const isExcess = engine.kept_memory_limit === false;
  const memory = engine.peak_memory ? `${Math.ceil(engine.peak_memory / 2 ** 20)} MB` : "";
  const figures = [
    engine.elo.toFixed(0),
    `±${(engine.elo_high - engine.elo).toFixed(0)}`,
    String(engine.games),
    `${(100 * engine.score).toFixed(1)}%`,
    String(engine.forfeits ?? ""),
  ];
  return html(
    "tr",
    {},
    html("td", {}, String(rank + 1)),
    html("th", { scope: "row" }, engine.name),
    ...figures.map((text) => html("td", {}, text)),
    html("td", { class: isExcess && "excess" }, memory, isExcess && ", over its limit"),
    ...engine.against.map((score, other) => html("td", {}, score && scoreButton(table, score, [rank, other]))),
  );
}

/**
 * @param {Table} table
 * @param {Score} score
 * @param {number[]} ranks
 */
function scoreButton(table, { wins, draws, losses }, ranks) {
  const title = `${wins} won, ${draws} drawn and ${losses} lost against ${table.engines[ranks[1]].name}`;
  const element = button(`${wins}-${draws}-${losses}`, () => listGames(table, ranks, element), { title });
  return element;
}

/**
 * @param {Table} table
 * @param {number[]} ranks
 * @param {Element} chosen
 */
function listGames(table, ranks, chosen) {
  markCurrent(byId("tables"), chosen);
  const games = table.games.filter((game) => ranks.every((rank) => game.players.includes(rank)));
  const list = byId("games");
  fill(list, games.length === 0 && html("li", {}, "These results hold no moves."));
  for (const game of games) list.append(html("li", {}, gameButton(table, game)));
  byId("replay").hidden = false;
  showGame({ size: table.size, moves: [], ending: "" }, "");
  list.querySelector("button")?.click();
  byId("replay").scrollIntoView({ block: "nearest" });
}

/**
 * @param {Table} table
 * @param {ListedGame} game
 */
function gameButton(table, { players, black_half_points, moves, ending }) {
  const [black, white] = players.map((rank) => table.engines[rank].name);
  const title = `${black} ${RESULTS[black_half_points]} ${white}`;
  const element = button(title, () => {
    markCurrent(byId("games"), element);
    showGame({ size: table.size, moves: moves.split(" ").filter(Boolean), ending }, title);
  });
  element.append(html("small", {}, capital(ending)));
  return element;
}

/**
 * @param {Element} group
 * @param {Element} chosen
 */
function markCurrent(group, chosen) {
  group.querySelector("[aria-current]")?.removeAttribute("aria-current");
  chosen.ariaCurrent = "true";
}

/**
 * @param {typeof shownGame} game
 * @param {string} title
 */
function showGame(game, title) {
  shownGame = game;
  setText("players", title);
  showMove(game.moves.length);
}

/** @param {number} number */
function showMove(number) {
  const { size, moves, ending } = shownGame;
  shownMove = Math.min(Math.max(number, 0), moves.length);
  /** @type {Stone[]} */
  const played = moves
    .slice(0, shownMove)
    .map((point, at) => ({ point, color: at % 2 ? "white" : "black", number: at + 1 }));
  const stones = played.filter(({ point }) => /^[a-v]\d\d?$/.test(point));
  replayBoard.draw({ size, stones, numbers: true, last: stones.at(-1)?.point });
  const end = shownMove === moves.length && ending ? `: ${ending}` : "";
  setText("status", `Move ${shownMove} of ${moves.length}${end}`);
}

/** @type {[string, string, () => number][]} */
const STEPS = [
  ["first", "Home", () => 0],
  ["back", "ArrowLeft", () => shownMove - 1],
  ["forward", "ArrowRight", () => shownMove + 1],
  ["last", "End", () => shownGame.moves.length],
];
for (const [id, key, target] of STEPS) {
  onClick(id, () => showMove(target()));
  document.addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey || byId("replay").hidden) return;
    event.preventDefault();
    showMove(target());
  });
}

fill(byId("tables"), ...JSON.parse(byId("standings").textContent ?? "").map(tableSection));

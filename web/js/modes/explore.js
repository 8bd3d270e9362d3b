// What the games of a collection did in the position, and the way to each of them.

import { Collection, chosenFiles, onFiles } from "../collections.js";
import { openEmptyBoard } from "../dialogs/starting.js";
import { button, byId, field, fill, html, onClick, setText } from "../dom.js";
import { tell } from "../messages.js";
import { playMoves } from "../moves.js";
import { act, announce, newStudy, openStudy, position, study } from "../study.js";
import { locate, moveCount } from "../tree.js";
import { capital, count } from "../words.js";
import { switchTo } from "./tabs.js";

/** @import {Files} from "../collections.js" */
/** @import {Color, Opened} from "../types.js" */
/** @import {Mode} from "./tabs.js" */

/** @typedef {{games: number, black: number, white: number, draws: number}} Results */
/**
 * @typedef {object} ListedGame
 * @property {number} index
 * @property {number} ply
 * @property {number} symmetry
 * @property {string | null} next
 * @property {[string, string]} players
 * @property {string} event
 * @property {string} date
 * @property {string} source
 * @property {Color | "draw" | null} result
 */
/** @typedef {{results: Results, moves: {move: string, results: Results}[], games: ListedGame[], players: string[]}} Found */

const SLOT = "games";
const PAGE = 20;
const MARKED_MOVES = 5;
const SCORES = { black: "1–0", white: "0–1", draw: "½–½" };
/** A narrower part of a bar has no room for its number. */
const LABELLED_SHARE = 0.14;

/** @type {Collection | null | undefined} Undefined until the browser has been asked for the last one. */
let collection;
/** @type {Found | null} */
let found = null;
/** @type {string | null} The move whose row is pointed at. */
let pointed = null;
let limit = PAGE;
let latestQuestion = 0;

/** @param {Results} results */
function resultBar({ black, draws, white }) {
  const known = black + draws + white;
  const parts = Object.entries({ black, draws, white }).filter(([, games]) => games > 0);
  const title = `Black won ${black}, White ${white}, ${draws} drawn`;
  const spans = parts.map(([kind, games]) => {
    const share = games / known;
    const span = html("span", { class: kind }, share >= LABELLED_SHARE && `${Math.round(100 * share)}%`);
    span.style.flexGrow = String(games);
    return span;
  });
  return html("span", { class: "result-bar", role: "img", "aria-label": title, title }, ...spans);
}

/** @param {string | null} move */
function pointAt(move) {
  pointed = move;
  announce("view");
}

/** @param {Found["moves"][number]} next */
function moveRow({ move, results }) {
  const { node } = study;
  const row = button(html("b", {}, move), () => act(() => playMoves([move], node)));
  row.append(html("span", { class: "games" }, results.games.toLocaleString("en")), resultBar(results));
  row.addEventListener("pointerenter", () => pointAt(move));
  row.addEventListener("pointerleave", () => pointAt(null));
  return html("li", {}, row);
}

/** @param {ListedGame} game */
function gameRow(game) {
  const [black, white] = game.players.map((name) => name || "?");
  const details = [game.event, game.date].filter(Boolean).join(", ") || game.source;
  const title = `${black} ${game.result ? SCORES[game.result] : "–"} ${white}`;
  const from = collection;
  const row = button(html("span", {}, title, html("small", {}, details)), () =>
    act(() => from && openGame(from, game)),
  );
  row.append(html("b", {}, game.next));
  return html("li", {}, row);
}

/**
 * @param {Collection} from
 * @param {ListedGame} game
 */
async function openGame(from, { index, ply, symmetry, players, source }) {
  /** @type {Opened} */
  const { record, at } = await from.ask({ do: "collected", index, ply, symmetry });
  const name = players.some(Boolean) ? players.map((player) => player || "?").join(" – ") : source;
  await openStudy({ ...newStudy(record, at, name), mode: "explore" });
}

/** @param {Collection} open */
function summary({ contents }) {
  if (!found) return "";
  if (!contents.sizes.includes(study.tree.size)) return `Its games are on ${contents.sizes[0].replace("x", "×")}.`;
  const { results, players } = found;
  if (field("explore-player").value.trim() && !players.length) return "No player has that name.";
  const names = players.length ? ` of ${players.slice(0, 3).join(", ")}${players.length > 3 ? " and others" : ""}` : "";
  return results.games ? `${capital(count(results.games, "game"))}${names}` : `No game${names} reaches this position.`;
}

/** @param {string} [problem] */
function draw(problem) {
  byId("explore-empty").hidden = collection !== null;
  byId("explorer").hidden = !collection;
  if (!collection) return;
  setText("explore-name", `${collection.contents.name}: ${count(collection.contents.games, "game")}`);
  setText("explore-summary", problem ?? summary(collection));
  const { results, moves = [], games = [] } = found ?? {};
  fill(byId("explore-total"), Boolean(results?.games) && results && resultBar(results));
  fill(byId("explore-moves"), ...moves.map(moveRow));
  fill(byId("explore-games"), ...games.map(gameRow));
  byId("explore-more").hidden = games.length >= (results?.games ?? 0);
  announce("view");
}

async function explore() {
  latestQuestion += 1;
  const question = latestQuestion;
  if (collection === undefined) {
    const kept = await whileReading(() => Collection.reopen(SLOT));
    if (collection === undefined) collection = kept;
  }
  const filter = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (byId("explore-filter"))));
  /** @type {Found | Error | undefined} */
  const answer = await collection
    ?.ask({ do: "explore", ...locate(study.tree, study.node), filter, limit })
    .catch((error) => error);
  if (question !== latestQuestion) return;
  found = answer instanceof Error ? null : (answer ?? null);
  draw(answer instanceof Error ? capital(answer.message) : undefined);
}

/**
 * @template T
 * @param {() => Promise<T>} read
 */
function whileReading(read) {
  byId("explore-reading").hidden = false;
  return read().finally(() => {
    byId("explore-reading").hidden = true;
  });
}

/** @param {Collection} next */
export function useGames(next) {
  collection = next;
  /** @type {HTMLFormElement} */ (byId("explore-filter")).reset();
}

/** Shows the collection, on an empty board of its own kind unless there is a position to look up. */
export async function showGames() {
  if (!collection) return;
  const { rule, sizes, skipped, first_error, repeats } = collection.contents;
  const isBlank = !study || (!position.stones.length && !moveCount(study.tree.root));
  if (isBlank || !sizes.includes(study.tree.size)) await openEmptyBoard(rule, sizes[0]);
  await switchTo("explore");
  const notes = [
    skipped > 0 && `${count(skipped, "game")} could not be read (${first_error})`,
    repeats > 0 && `${count(repeats, "repeated game")} left out`,
  ];
  if (skipped || repeats) tell(notes.filter(Boolean).join("; "));
}

/** @param {Files} files */
export async function openGames(files) {
  const next = await whileReading(() => Collection.open(files));
  useGames(next);
  await next.keep(SLOT);
  await showGames();
}

/** @type {Mode} */
export const exploring = {
  refresh() {
    found = null;
    pointed = null;
    limit = PAGE;
    return explore();
  },

  choose: (move) => playMoves([move]),

  marks() {
    const { results, moves = [] } = found ?? {};
    const marked = moves.filter(({ move }, rank) => move !== "pass" && (rank < MARKED_MOVES || move === pointed));
    const badges = marked.map(({ move, results: own }) => ({
      point: move,
      kind: move === (pointed ?? moves[0].move) ? /** @type {const} */ ("best") : /** @type {const} */ ("weak"),
      text: `${Math.round((100 * own.games) / (results?.games ?? 1))}%`,
    }));
    return { badges };
  },

  hidesRatings: () => true,
};

export function initExplore() {
  for (const id of ["explore-open", "explore-change"]) onClick(id, () => byId("explore-files").click());
  onFiles(field("explore-files"), (files) => act(() => openGames(chosenFiles(files))));
  byId("explore-filter").addEventListener("input", () => act(exploring.refresh));
  byId("explore-filter").addEventListener("submit", (event) => event.preventDefault());
  onClick("explore-more", () => {
    limit *= 3;
    act(explore);
  });
}

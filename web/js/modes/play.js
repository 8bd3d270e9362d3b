// The panel of a game in progress, the engine's turns, and hints.

import { button, byId, dialog, field, fill, html, onClick, setText } from "../dom.js";
import { search } from "../engine.js";
import { complain, tell } from "../messages.js";
import { isOn } from "../settings.js";
import { act, announce, goTo, playMoves, position, study } from "../study.js";
import { locate } from "../tree.js";
import { capital, other } from "../words.js";
import { isEnginesTurn, resign, seatOf, takeTurn, undo } from "./match.js";
import { analyse } from "./ratings.js";
import { switchTo } from "./tabs.js";

/** @import {Badge} from "../board/pieces.js" */
/** @import {Running} from "./match.js" */
/** @import {Mode} from "./tabs.js" */

/** A move that comes sooner is easily missed. */
const LEAST_PAUSE_MS = 250;
const HINT_MS = 700;
const RATING_MS = 1000;
/** With more, the allowed points are all but the whole board, and tinting them tells nothing. */
const MOST_TINTED = 0.9;

/** @type {Record<string, string>} */
const CHOICE_TITLES = { swap: "Swap colours", stay: "Stay", add: "Add two stones" };

/** @type {string[]} */
let hint = [];

/** The match, if it goes on and its latest position is shown. */
function live() {
  const { match, node } = study;
  return match && match.tip === node && !match.state.resigned && !position.winner ? match : null;
}

/** The same, if a person is to act. */
function awaiting() {
  const match = live();
  return match && !isEnginesTurn(match.state, position.to_move) ? match : null;
}

/**
 * @param {Running} match
 * @param {{level?: number, ms: number}} strength
 * @returns {Promise<string[] | null>}
 */
function chooseFor({ state, tip }, strength) {
  const { rule, size } = study.tree;
  const opening = { rule, size, opening_rule: state.openingRule, choices: state.choices };
  const job = state.step ? { do: "advise", ...opening } : { do: "move", ...locate(study.tree, tip) };
  return search({ ...job, ...strength });
}

/** @param {Running} match */
async function engineTurn(match) {
  const { state } = match;
  const before = position;
  const pause = new Promise((resolve) => setTimeout(resolve, LEAST_PAUSE_MS));
  const [choices] = await Promise.all([chooseFor(match, { level: state.level, ms: 1000 * state.seconds }), pause]);
  await act(async () => {
    if (!choices || position !== before || study.mode !== "play") return;
    await takeTurn(match, choices);
    if (choices.includes("swap")) tell("The engine swaps colours");
    else if (choices.includes("stay")) tell("The engine keeps its colour");
  });
}

async function giveHint() {
  const match = awaiting();
  if (!match) return;
  setText("hint-text", "Thinking…");
  const choices = await chooseFor(match, { ms: HINT_MS }).catch(complain);
  if (!choices) return;
  hint = choices;
  setText("hint-text", `Hint: ${choices.join(" ")}`);
  announce("view");
}

/** @param {Running} match */
function stepButtons({ state }) {
  const words = awaiting() ? (state.step?.words ?? []) : [];
  /** @param {string} word */
  const choose = (word) => act(() => playing.choose(word));
  /** @param {string} word */
  const title = (word) => CHOICE_TITLES[word] ?? (words.includes("stay") ? `Offer ${word}` : word);
  return words.map((word) => button(title(word), () => choose(word), { class: "primary" }));
}

/** @param {Running} match */
function players({ state }) {
  return /** @type {const} */ (["black", "white"]).map((color) => {
    const seat = seatOf(state, color);
    const person = state.engine ? "You" : `${capital(seat)} player`;
    const name = seat === state.engine ? `Fivefold, level ${state.level}` : person;
    const acts = live() && seat === (state.step?.seat ?? seatOf(state, position.to_move));
    const disc = html("span", { class: `disc ${color}`, role: "img", "aria-label": capital(color) });
    return html("span", { class: acts ? "player acts" : "player" }, disc, name);
  });
}

function draw() {
  const { match } = study;
  byId("no-match").hidden = match !== null;
  byId("match").hidden = match === null;
  if (!match) return;
  const isOver = Boolean(study.tree.winner);
  const hadFocus = byId("step").contains(document.activeElement);
  fill(byId("players"), ...players(match));
  fill(byId("step"), ...stepButtons(match));
  if (hadFocus) byId("step").focus();
  setText("hint-text", "");
  field("hint").disabled = !awaiting();
  byId("hint").hidden = byId("resign").hidden = isOver;
  byId("review-match").hidden = !isOver;
}

/** @type {Mode} */
export const playing = {
  async refresh() {
    hint = [];
    draw();
    const match = live();
    if (match && !awaiting()) await engineTurn(match);
    else if (isOn("show-rating")) await analyse({ lines: 1, ms: RATING_MS }, () => {});
  },

  async choose(move) {
    const { match, node } = study;
    if (!match) return playMoves([move]);
    if (node !== match.tip) return goTo(match.tip);
    if (awaiting()) await takeTurn(match, [move]);
  },

  marks() {
    const { offers = [], points = [] } = live()?.state.step ?? {};
    const isFew = points.length < MOST_TINTED * position.width * position.height;
    /** @type {Badge[]} */
    const hinted = hint.filter((word) => /^[a-z]\d/.test(word)).map((point) => ({ point, kind: "win", text: "✓" }));
    return {
      allowed: awaiting() && isFew ? points : [],
      offers: offers.filter((point) => !hint.includes(point)),
      badges: hinted,
    };
  },

  nextStone: () => (!study.match || awaiting() ? position.to_move : null),

  status() {
    const { match, node } = study;
    if (!match) return undefined;
    const { resigned, step, engine } = match.state;
    if (node !== match.tip) return "An earlier position; the board leads back";
    if (resigned) return `${capital(resigned)} resigned; ${capital(other(resigned))} wins`;
    if (!live()) return undefined;
    if (!awaiting()) return "The engine is thinking…";
    return step?.prompt ?? (engine ? "Your move" : undefined);
  },

  hidesRatings: () => !isOn("show-rating"),
};

export function initPlay() {
  onClick("hint", giveHint);
  onClick("undo", () => act(() => study.match && undo(study.match)));
  onClick("resign", () => act(() => study.match && resign(study.match)));
  onClick("review-match", () => act(() => switchTo("review").then(() => byId("review-start").click())));
  for (const id of ["start-match", "rematch", "welcome-play"]) onClick(id, () => dialog("match-dialog").showModal());
}

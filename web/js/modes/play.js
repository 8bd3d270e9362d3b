// The panel of a game in progress, the engine's turns, and hints.

import { button, byId, dialog, field, fill, html, onClick, setText } from "../dom.js";
import { search } from "../engine.js";
import { holds } from "../locks.js";
import { complain, tell } from "../messages.js";
import { playMoves } from "../moves.js";
import { isOn } from "../settings.js";
import { act, announce, goTo, position, study } from "../study.js";
import { locate } from "../tree.js";
import { capital, count, other } from "../words.js";
import { isEnginesTurn, openingSoFar, resign, resigningColor, seatOf, takeBack, takeTurn } from "./match.js";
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
/** @type {string | null} Why the engine does not take its turn. */
let halt = null;
/** A person's latest turn, as a group of the history. */
let exchange = {};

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

/** @param {string[]} choices */
function announceChoices(choices) {
  if (choices.includes("swap")) tell("The engine swaps colours");
  else if (choices.includes("stay")) tell("The engine keeps its colour");
  else if (choices.includes("pass")) tell("The engine passes");
}

/** @param {string | null} reason */
function setHalt(reason) {
  halt = reason;
  draw();
  announce("view");
}

/** @param {Running} match */
async function engineTurn(match) {
  const { level, seconds } = match.state;
  const before = position;
  const isDue = () => position === before && study.mode === "play";
  /** @param {unknown} error */
  const fail = (error) => {
    if (isDue()) setHalt("The engine could not move");
    complain(error);
  };
  setHalt(null);
  const pause = new Promise((resolve) => setTimeout(resolve, LEAST_PAUSE_MS));
  const [choices] = await Promise.all([chooseFor(match, { level, ms: 1000 * seconds }).catch(fail), pause]);
  if (!choices) return;
  await act(() => isDue() && takeTurn(match, choices, exchange).then(() => announceChoices(choices), fail));
}

async function giveHint() {
  const match = awaiting();
  if (!match) return;
  setText("hint-text", "Thinking…");
  const choices = await chooseFor(match, { ms: HINT_MS }).catch((error) => {
    setText("hint-text", "");
    complain(error);
  });
  if (!choices) return;
  hint = choices;
  setText("hint-text", `Hint: ${choices.join(" ")}`);
  announce("view");
}

/** @param {Running} match */
function stepButtons(match) {
  const { step } = match.state;
  if (halt && holds(study.id)) return [button("Let the engine move", () => engineTurn(match), { class: "primary" })];
  const words = awaiting() ? (step?.words ?? []) : [];
  /** @param {string} word */
  const choose = (word) => act(() => match.state.step === step && playing.choose(word));
  /** @param {string} word */
  const title = (word) => CHOICE_TITLES[word] ?? (words.includes("stay") ? `Offer ${word}` : word);
  return words.map((word) => button(title(word), () => choose(word), { class: "primary" }));
}

/**
 * Whether to swap depends on it.
 * @param {Running} match
 */
function declaration({ state }) {
  const declared = state.step && state.choices.find((choice) => /^\d+$/.test(choice));
  return declared ? `Declared: ${count(Number(declared), "offer")} for the fifth move` : "";
}

async function askToResign() {
  if (!study.match) return;
  setText("resign-heading", `Resign as ${capital(await resigningColor(study.match))}?`);
  dialog("resign-dialog").showModal();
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
  const { isOver, step } = match.state;
  fill(byId("players"), ...players(match));
  fill(byId("step"), ...stepButtons(match));
  setText("declaration", declaration(match));
  setText("hint-text", "");
  // Not `disabled`, which would drop the focus at each turn of the engine.
  field("hint").ariaDisabled = field("play-pass").ariaDisabled = String(!awaiting());
  byId("play-pass").hidden = isOver || step !== null;
  byId("hint").hidden = byId("resign").hidden = isOver;
  byId("review-match").hidden = !isOver;
}

async function offerToResume() {
  const asked = position;
  byId("resume-match").hidden = true;
  const opening = position.stones.length > 0 && (await openingSoFar());
  if (asked === position) byId("resume-match").hidden = !opening;
}

/** @type {Mode} */
export const playing = {
  async refresh() {
    hint = [];
    halt = null;
    draw();
    if (!study.match) offerToResume().catch(complain);
    const match = live();
    if (!match || awaiting()) return isOn("show-rating") && analyse({ lines: 1, ms: RATING_MS }, () => {});
    // A move would end what can be redone.
    if (!holds(study.id) || study.history.undone.length) return setHalt("The game is paused");
    await engineTurn(match);
  },

  async choose(move) {
    const { match, node } = study;
    if (!match) return playMoves([move]);
    if (node !== match.tip) return goTo(match.tip);
    if (!awaiting()) return;
    const group = {};
    await takeTurn(match, [move], group);
    exchange = group;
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
    if (!awaiting()) return halt ?? "The engine is thinking…";
    return step?.prompt ?? (engine ? "Your move" : undefined);
  },

  hidesRatings: () => !isOn("show-rating"),
};

export function initPlay() {
  onClick("hint", giveHint);
  onClick("play-pass", () => act(() => awaiting() && playing.choose("pass")));
  onClick("take-back", () => act(() => study.match && takeBack(study.match)));
  onClick("resign", () => act(askToResign));
  onClick("resign-confirm", () => act(() => study.match && resign(study.match)));
  onClick("review-match", () => act(() => switchTo("review").then(() => byId("review-start").click())));
}

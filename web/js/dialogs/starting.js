// The dialogs that start an empty board or a game.

import { byId, dialog, field, html, onClick } from "../dom.js";
import { call } from "../engine.js";
import { startMatch, startMatchHere } from "../modes/match.js";
import { amount, isOn } from "../settings.js";
import { act, newStudy, on, openStudy, position, study } from "../study.js";
import { ruleTitle } from "../words.js";

/** @import {About, Seat} from "../types.js" */

/** @type {Record<number, string>} */
const LEVEL_NOTES = { 1: "beginner", 3: "casual", 6: "strong", 10: "full strength" };

/**
 * @param {string} id
 * @param {[string | number, string][]} options A value and a title each.
 */
function addOptions(id, options) {
  byId(id).append(...options.map(([value, title]) => html("option", { value }, title)));
}

/**
 * @param {string} rule
 * @param {string} size
 */
export async function openEmptyBoard(rule, size) {
  await openStudy(newStudy(await call({ do: "compose", rule, size, stones: [] }), 0));
}

/** @param {string} prefix */
function chosenBoard(prefix) {
  const size = `${field(`${prefix}-width`).value}x${field(`${prefix}-height`).value}`;
  return { rule: field(`${prefix}-rule`).value, size };
}

function beginMatch() {
  const side = field("first-side").value;
  const isFirst = side === "random" ? Math.random() < 0.5 : side === "first";
  const terms = {
    engine: field("opponent").value === "engine" ? /** @type {Seat} */ (isFirst ? "second" : "first") : null,
    level: amount("level"),
    seconds: amount("move-seconds"),
    openingRule: field("opening-rule").value || null,
  };
  return isOn("from-here") ? startMatchHere(terms) : startMatch(terms, chosenBoard("match"));
}

function showRelevantFields() {
  byId("engine-fields").hidden = field("opponent").value !== "engine";
  byId("board-fields").hidden = isOn("from-here");
}

/**
 * The dialog stays open if `action` fails.
 * @param {string} name
 * @param {() => Promise<void>} action
 */
function onSubmit(name, action) {
  byId(`${name}-form`).addEventListener("submit", (event) => {
    event.preventDefault();
    act(() => action().then(() => dialog(`${name}-dialog`).close()));
  });
}

/** @param {About} about */
function fillLists({ rules, opening_rules, sides: [least, most], levels }) {
  for (const id of ["rule", "new-rule", "match-rule", "open-rule"]) {
    addOptions(
      id,
      rules.map(({ name }) => [name, ruleTitle(name)]),
    );
  }
  const sides = Array.from({ length: most - least + 1 }, (_, at) => least + at);
  for (const id of ["new-width", "new-height", "match-width", "match-height"]) {
    addOptions(
      id,
      sides.map((side) => [side, String(side)]),
    );
  }
  addOptions(
    "open-size",
    sides.map((side) => [side, `${side}×${side}`]),
  );
  addOptions(
    "opening-rule",
    opening_rules.map(({ name, title }) => [name, title]),
  );
  const numbers = Array.from({ length: levels }, (_, at) => at + 1);
  addOptions(
    "level",
    numbers.map((level) => [level, [level, LEVEL_NOTES[level]].filter(Boolean).join(", ")]),
  );
  field("level").value = "3";
}

/** @param {About} about */
export function initStarting(about) {
  fillLists(about);
  onClick("new", () => dialog("new-dialog").showModal());
  for (const id of ["start-match", "rematch", "welcome-play", "resume-match"]) {
    onClick(id, () => {
      field("from-here").checked = id === "resume-match";
      showRelevantFields();
      dialog("match-dialog").showModal();
    });
  }
  onSubmit("new", () => openEmptyBoard(chosenBoard("new").rule, chosenBoard("new").size));
  onSubmit("match", beginMatch);
  byId("match-dialog").addEventListener("change", showRelevantFields);
  byId("opening-rule").addEventListener("change", () => {
    const chosen = about.opening_rules.find(({ name }) => name === field("opening-rule").value);
    if (chosen) field("match-rule").value = chosen.usual_rule;
  });
  for (const prefix of ["new", "match"]) {
    // Most boards are square.
    byId(`${prefix}-width`).addEventListener("change", () => {
      field(`${prefix}-height`).value = field(`${prefix}-width`).value;
    });
    on(["position"], () => {
      if (dialog(`${prefix}-dialog`).open) return;
      field(`${prefix}-rule`).value = study.tree.rule;
      field(`${prefix}-width`).value = String(position.width);
      field(`${prefix}-height`).value = String(position.height);
    });
  }
  on(["position"], () => {
    if (dialog("match-dialog").open) return;
    field("from-here").disabled = !position.stones.length || position.winner !== null;
  });
}

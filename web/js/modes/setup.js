// Composing a position stone by stone.

import { set } from "../changes.js";
import { byId, field, onClick } from "../dom.js";
import { call } from "../engine.js";
import { edit } from "../history.js";
import { acquire } from "../locks.js";
import { act, datedName, newStudy, position, study } from "../study.js";

/** @import {Draft} from "../study.js" */
/** @import {Color} from "../types.js" */
/** @import {Mode} from "./tabs.js" */

/** The study has one for as long as it is in this mode. */
function draft() {
  return /** @type {Draft} */ (study.draft);
}

/** @returns {Color | null} Null for the eraser. */
function tool() {
  if (field("tool-erase").checked) return null;
  return field("tool-black").checked ? "black" : "white";
}

async function begin() {
  const stones = position.stones.map(({ point, color }) => ({ point, color }));
  await edit("starting the set-up", () => {
    set(study, { mode: "setup", draft: { stones, toMove: position.to_move } });
    return study.node;
  });
  byId("tool-black").focus();
}

/**
 * @param {string} label
 * @param {Partial<Draft>} values
 */
function change(label, values) {
  return study.draft && edit(label, () => set(draft(), values));
}

function leave() {
  set(study, { mode: "analysis", draft: null });
  return study.node;
}

/** Moves and comments would not fit the new position, so it becomes a study of its own unless there are none. */
async function finish() {
  if (!study.draft) return;
  const { rule, size, root } = study.tree;
  const record = await call({ do: "compose", rule, size, stones: draft().stones, to_move: draft().toMove });
  const next = { ...newStudy(record, 0, datedName("Position")), history: study.history };
  await edit("the set-up", async () => {
    leave();
    if (root.children.length || root.comment || study.match) return acquire(next.id).then(() => next);
    set(study, { tree: next.tree });
    return next.node;
  });
}

/** @type {Mode} */
export const settingUp = {
  refresh() {
    field(`${draft().toMove}-moves`).checked = true;
  },

  choose(point) {
    const color = tool();
    const there = draft().stones.find((stone) => stone.point === point);
    const stones = draft().stones.filter((stone) => stone !== there);
    if (color && there?.color !== color) stones.push({ point, color });
    return (color || there) && change(`the change at ${point}`, { stones });
  },

  marks: () => ({ stones: draft().stones, last: null, row: [], forbidden: [], labels: [], branches: [] }),
  nextStone: tool,
  marksPoints: () => true,
  status: () => "Setting up a position",
  hidesRatings: () => true,
};

export function initSetup() {
  onClick("set-up", () => act(begin));
  onClick("setup-done", () => act(finish));
  onClick("setup-cancel", () => act(() => study.draft && edit("cancelling the set-up", leave)));
  onClick("setup-clear", () => act(() => change("clearing the board", { stones: [] })));
  for (const toMove of /** @type {const} */ (["black", "white"])) {
    byId(`${toMove}-moves`).addEventListener("change", () => act(() => change("the change of turn", { toMove })));
  }
}

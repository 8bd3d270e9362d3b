// Composing a position stone by stone.

import { byId, field, onClick } from "../dom.js";
import { call } from "../engine.js";
import { act, announce, newStudy, openStudy, position, study } from "../study.js";
import { switchTo } from "./tabs.js";

/** @import {Color} from "../types.js" */
/** @import {Mode} from "./tabs.js" */

function draft() {
  study.draft ??= { stones: position.stones.map(({ point, color }) => ({ point, color })), toMove: position.to_move };
  return study.draft;
}

/** @returns {Color | null} Null for the eraser. */
function tool() {
  if (field("tool-erase").checked) return null;
  return field("tool-black").checked ? "black" : "white";
}

async function finish() {
  const { rule, size } = study.tree;
  const { stones, toMove } = draft();
  const record = await call({ do: "compose", rule, size, stones, to_move: toMove });
  await cancel();
  await openStudy(newStudy(record, 0));
}

function cancel() {
  study.draft = null;
  return switchTo("analysis");
}

/** @type {Mode} */
export const settingUp = {
  refresh() {
    field(`${draft().toMove}-moves`).checked = true;
  },

  choose(point) {
    const color = tool();
    const { stones } = draft();
    const there = stones.find((stone) => stone.point === point);
    draft().stones = stones.filter((stone) => stone !== there);
    if (color && there?.color !== color) draft().stones.push({ point, color });
    announce("state");
  },

  marks: () => ({ stones: draft().stones, last: null, row: [], forbidden: [], labels: [], branches: [] }),
  nextStone: tool,
  status: () => "Setting up a position",
  hidesRatings: () => true,
};

export function initSetup() {
  onClick("set-up", () => act(() => switchTo("setup").then(() => byId("tool-black").focus())));
  onClick("setup-done", () => act(finish));
  onClick("setup-cancel", () => act(cancel));
  onClick("setup-clear", () => {
    draft().stones = [];
    announce("state");
  });
  for (const color of /** @type {const} */ (["black", "white"])) {
    byId(`${color}-moves`).addEventListener("change", () => {
      draft().toMove = color;
      announce("state");
    });
  }
}

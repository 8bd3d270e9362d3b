// The moves that the analysis is limited to, or leaves out. They belong to one position.

import { byId, field, onClick, setText } from "../dom.js";
import { turnsAfter } from "../moves.js";
import { act, announce, position, study } from "../study.js";
import { switchTo } from "./tabs.js";

/** @type {{link: string, points: string[], isChoosing: boolean} | null} */
let filter = null;

function present() {
  if (filter?.link !== position.link) filter = null;
  return filter;
}

/** Whether a click on the board chooses a point, and plays no move. */
export function isChoosing() {
  return present()?.isChoosing ?? false;
}

/** @returns {{only?: string[], except?: string[]}} */
export function chosenMoves() {
  const points = present()?.points ?? [];
  return points.length ? { [field("filter-kind").value]: points } : {};
}

/** @param {string} point */
export async function toggleMove(point) {
  if (!filter || point === "pass") return;
  const others = filter.points.filter((other) => other !== point);
  const isNew = others.length === filter.points.length;
  // Refuses an occupied or a forbidden point, and says why.
  if (isNew) await turnsAfter(study.node, [point]);
  filter.points = isNew ? [...others, point] : others;
  announce("position");
}

export function drawFilter() {
  const shown = present();
  byId("filter").hidden = !shown;
  setText("filter-points", shown?.points.join(" ") || "Choose on the board");
  setText("filter-done", shown?.isChoosing ? "Done" : "Change");
}

async function beginChoosing() {
  filter = { link: position.link, points: present()?.points ?? [], isChoosing: true };
  if (!field("engine").checked) field("engine").click();
  await switchTo("analysis");
  byId("filter-done").focus();
}

function toggleChoosing() {
  if (filter?.points.length) filter.isChoosing = !filter.isChoosing;
  else filter = null;
  drawFilter();
  announce("view");
}

function clear() {
  filter = null;
  announce("position");
}

export function initMoveFilter() {
  onClick("choose-moves", () => act(beginChoosing));
  onClick("filter-done", () => act(toggleChoosing));
  onClick("filter-clear", () => act(clear));
  byId("filter-kind").addEventListener("change", () => act(() => announce("position")));
}

// The board as the position, the mode and the pointer together make it, with its status line and gauge.

import { Board } from "./board/board.js";
import { extent } from "./board/geometry.js";
import { BoardInput } from "./board/input.js";
import { byId, setText } from "./dom.js";
import { mode } from "./modes/tabs.js";
import { hidePreview, numbered, preview } from "./preview.js";
import { isOn } from "./settings.js";
import { act, on, position, study } from "./study.js";
import { capital, count, percent } from "./words.js";

/** @import {Scene} from "./board/board.js" */
/** @import {Position} from "./types.js" */

const board = new Board(byId("board"));
/** @type {BoardInput} */
let input;

/**
 * A position with nothing of the engine's.
 * @param {Position} shown
 * @returns {Scene}
 */
export function plainScene({ width, height, stones, last, row, forbidden, labels }) {
  const look = { numbers: isOn("numbers"), coordinates: isOn("coordinates") };
  return { size: { width, height }, stones, last, row, forbidden: Object.keys(forbidden), labels, ...look };
}

function shownPosition() {
  return mode().position?.() ?? position;
}

function branches() {
  const turns = study.node.children.flatMap(({ turn }) => (turn && turn[1] !== "pass" ? [turn] : []));
  return turns.length > 1 ? turns.map(([color, point]) => ({ point, color })) : [];
}

/** @returns {Scene} */
function scene() {
  const { aim } = input;
  const cursor = aim && aim.by !== "mouse" ? aim.point : null;
  const line = preview?.moves ?? (aim && mode().lineFrom?.(aim.point));
  if (line) {
    const base = preview?.base ?? position;
    const bare = { numbers: false, forbidden: [], labels: [] };
    return { ...plainScene(base), ...bare, preview: numbered(line, base.to_move), cursor };
  }
  const shown = { ...plainScene(shownPosition()), branches: branches(), ...mode().marks?.() };
  const color = mode().nextStone ? mode().nextStone?.() : !position.winner && position.to_move;
  const isFree = aim && !shown.stones.some((stone) => stone.point === aim.point);
  return { ...shown, cursor, ghost: isFree && color ? { point: aim.point, color } : null };
}

/** @param {Scene} shown */
function describeAim({ stones, forbidden }) {
  const point = input.aim?.by === "keys" && input.aim.point;
  const stone = stones.find((each) => each.point === point)?.color;
  return point ? `${point}, ${stone ?? (forbidden?.includes(point) ? "forbidden" : "empty")}` : "";
}

function drawGauge() {
  const { rate } = study.node;
  const gauge = byId("gauge");
  // Until the next position has a rate, the bar rests where it was.
  if (rate !== undefined) gauge.style.setProperty("--rate", String(rate));
  gauge.classList.toggle("unknown", rate === undefined);
  gauge.ariaLabel = gauge.title = `Black's win rate: ${rate === undefined ? "not known" : percent(rate)}`;
}

/**
 * What a second tap would play.
 * @param {Scene} shown
 */
function tapped({ ghost, preview: line }) {
  if (!preview) return input.aim?.by === "touch" && (ghost || line) ? `Tap ${input.aim.point} again to play` : null;
  const { tap, chosen } = preview;
  return tap && `Tap ${chosen.at(-1)} again to play${chosen.length > 1 ? ` ${count(chosen.length, "move")}` : ""}`;
}

function draw() {
  // A point that the preview hides must not be one tap from being played.
  if (preview) input.reset();
  const shown = scene();
  const [width, height] = extent(shown.size);
  document.body.style.setProperty("--ratio", String(width / height));
  document.body.classList.toggle("unrated", mode().hidesRatings?.() ?? false);
  board.draw(shown);
  drawGauge();
  setText("status", tapped(shown) ?? capital(mode().status?.() ?? position.status));
  const { winner, to_move } = shownPosition();
  byId("turn").className = `disc ${winner ?? to_move}`;
  setText("aim", describeAim(shown));
  setText("title", [position.title, position.opening && `Opening ${position.opening}`].filter(Boolean).join(" · "));
}

export function initView() {
  input = new BoardInput(byId("board"), board.element, {
    size: shownPosition,
    confirmsTaps: () => isOn("confirm-taps") && !mode().marksPoints?.(),
    onAim: hidePreview,
    onChoose: (point) => act(() => mode().choose(point)),
  });
  on(["position"], () => input.reset());
  on(["position", "tree", "ratings", "state", "view"], draw);
}

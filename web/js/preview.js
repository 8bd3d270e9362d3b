// Lines of moves to read. Pointing at a move shows the line up to it on the board, and choosing it plays that far.

import { fill, html } from "./dom.js";
import { playMoves } from "./moves.js";
import { act, announce, on, positionAt, study } from "./study.js";
import { other } from "./words.js";

/** @import {TreeNode} from "./tree.js" */
/** @import {Color, Position, Stone} from "./types.js" */

/**
 * @typedef {object} Preview
 * @property {Element} item The move that is pointed at.
 * @property {TreeNode} from
 * @property {string[]} moves Those that are drawn.
 * @property {string[]} chosen Those that a click plays.
 * @property {{x: number, y: number} | null} tap Where the tap fell that a second one would confirm.
 * @property {Position | null} base Given if it is not the present position.
 */

/** A second tap this near the first confirms it, even over the edge of the next move. */
const SLIP_PX = 10;

/** @type {Preview | null} */
export let preview = null;

/** @type {{item: Element} | null} The latest wish, which may wait for its position. */
let wanted = null;
let isTouch = false;

on(["position"], () => {
  preview = null;
  wanted = null;
});

addEventListener(
  "pointerdown",
  (event) => {
    isTouch = event.pointerType === "touch";
    const isOnLine = /** @type {Element} */ (event.target).closest("span.line");
    if (preview?.tap && !isOnLine && !isSlip(event)) hidePreview();
  },
  { capture: true },
);
addEventListener("keydown", () => {
  isTouch = false;
});

/** @param {MouseEvent} event */
function isSlip({ x, y }) {
  return preview?.tap ? Math.hypot(x - preview.tap.x, y - preview.tap.y) <= SLIP_PX : false;
}

/**
 * @param {string[]} moves
 * @param {Color} first
 * @returns {Stone[]}
 */
export function numbered(moves, first) {
  return moves.map((point, at) => ({ point, color: at % 2 ? other(first) : first, number: at + 1 }));
}

export function hidePreview() {
  preview = null;
  wanted = null;
  announce("view");
}

/** @param {Omit<Preview, "base">} wish */
async function showPreview(wish) {
  wanted = wish;
  const base = wish.from === study.node ? null : await positionAt(study.tree, wish.from).catch(() => undefined);
  if (wanted !== wish || base === undefined) return;
  preview = { ...wish, base };
  announce("view");
}

/** @param {Pick<Preview, "from" | "chosen">} line */
function play({ from, chosen }) {
  hidePreview();
  act(() => playMoves(chosen, from));
}

export class LineView {
  element = html("span", { class: "line" });

  /** @type {string[]} */
  #moves = [];
  /** @type {TreeNode | null} */
  #from = null;

  constructor() {
    const { element } = this;
    element.addEventListener("pointermove", (event) => event.pointerType !== "touch" && this.#point(event));
    element.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && this.#leave());
    element.addEventListener("focusin", (event) => isTouch || this.#point(event));
    element.addEventListener("focusout", () => isTouch || this.#leave());
    element.addEventListener("click", (event) => this.#click(event));
  }

  /** Its moves must then stay as they are, or a click would play other moves than the board shows. */
  get isPreviewed() {
    return this.element.contains(preview?.item ?? null);
  }

  /**
   * Keeps the elements that it has, so that a click or the focus survives new analysis.
   * @param {string[]} moves
   * @param {TreeNode} from
   */
  set(moves, from) {
    this.#moves = moves;
    this.#from = from;
    const items = this.element.children;
    while (items.length > moves.length) items[moves.length].remove();
    moves.forEach((move, at) => {
      const item = items[at] ?? this.element.appendChild(html(at ? "span" : "button"));
      if (item.textContent !== move) fill(item, move);
    });
    return this;
  }

  /**
   * Null on the blank end of the row.
   * @param {Event} event
   */
  #lineAt({ target }) {
    const item = /** @type {Element} */ (target);
    const chosen = this.#moves.slice(0, [...this.element.children].indexOf(item) + 1);
    if (!chosen.length || !this.#from) return null;
    // One stone tells little, so the first move stands for its whole line.
    return { item, from: this.#from, chosen, moves: chosen.length > 1 ? chosen : this.#moves, tap: null };
  }

  /** @param {Event} event */
  #point(event) {
    const line = this.#lineAt(event);
    if (!line) this.#leave();
    else if (line.item !== preview?.item) showPreview(line);
  }

  #leave() {
    if (this.element.contains(wanted?.item ?? null)) hidePreview();
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const line = this.#lineAt(event);
    if (isTouch && preview?.tap && (preview.item === line?.item || isSlip(event))) play(preview);
    else if (!line) hidePreview();
    else if (isTouch) showPreview({ ...line, tap: { x: event.x, y: event.y } });
    else play(line);
  }
}

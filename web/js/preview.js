// Lines of moves to read. Pointing at a move shows the line up to it on the board, and choosing it plays that far.

import { fill, html } from "./dom.js";
import { act, announce, on, playMoves, positionAt, study } from "./study.js";
import { other } from "./words.js";

/** @import {TreeNode} from "./tree.js" */
/** @import {Color, Position, Stone} from "./types.js" */

/** @type {{moves: string[], base: Position | null} | null} The base is given if it is not the present position. */
export let preview = null;

/** @type {object | null} Stands for the latest wish, which may wait for its position. */
let wanted = null;

on(["position"], () => {
  preview = null;
  wanted = null;
});

/**
 * @param {string[]} moves
 * @param {Color} first
 * @returns {Stone[]}
 */
export function numbered(moves, first) {
  return moves.map((point, at) => ({ point, color: at % 2 ? other(first) : first, number: at + 1 }));
}

/**
 * @param {string[] | null} moves
 * @param {TreeNode} from
 */
export async function showPreview(moves, from = study.node) {
  const wish = {};
  wanted = wish;
  const base = moves && from !== study.node ? await positionAt(study.tree, from) : null;
  if (wanted !== wish) return;
  preview = moves && { moves, base };
  announce("view");
}

export class LineView {
  element = html("span", { class: "line" });

  /** @type {string[]} */
  #moves = [];
  /** @type {TreeNode | null} */
  #from = null;
  /** @type {string[] | null} What a first tap has shown, and a second plays. */
  #tapped = null;

  constructor() {
    const { element } = this;
    let isTouch = false;
    element.addEventListener("pointerdown", (event) => {
      isTouch = event.pointerType === "touch";
    });
    element.addEventListener("pointermove", (event) => event.pointerType !== "touch" && this.#show(event));
    element.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && showPreview(null));
    element.addEventListener("focusin", (event) => isTouch || this.#show(event));
    element.addEventListener("focusout", () => isTouch || showPreview(null));
    element.addEventListener("click", (event) => (isTouch ? this.#tap(event) : this.#play(this.#upTo(event))));
  }

  /**
   * Keeps the buttons that it has, so that a click or the focus survives new analysis.
   * @param {string[]} moves
   * @param {TreeNode} from
   */
  set(moves, from) {
    this.#moves = moves;
    this.#from = from;
    const buttons = this.element.children;
    while (buttons.length > moves.length) buttons[moves.length].remove();
    moves.forEach((move, at) => {
      const item = buttons[at] ?? this.element.appendChild(html("button", { tabindex: at ? -1 : 0 }));
      if (item.textContent !== move) fill(item, move);
    });
    return this;
  }

  /** @param {Event} event */
  #upTo({ target }) {
    const at = [...this.element.children].indexOf(/** @type {Element} */ (target));
    return at < 0 ? this.#moves : this.#moves.slice(0, at + 1);
  }

  /** @param {Event} event */
  #show(event) {
    const moves = this.#upTo(event);
    // One stone tells little, so the first move stands for its whole line.
    if (this.#from) showPreview(moves.length > 1 ? moves : this.#moves, this.#from);
  }

  /** @param {Event} event */
  #tap(event) {
    const moves = this.#upTo(event);
    if (preview && this.#tapped?.length === moves.length) return this.#play(this.#tapped);
    this.#tapped = moves;
    this.#show(event);
  }

  /** @param {string[]} moves */
  #play(moves) {
    const from = this.#from;
    this.#tapped = null;
    if (from && moves.length) act(() => playMoves(moves, from));
  }
}

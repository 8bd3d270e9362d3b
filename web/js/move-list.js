// The tree as text to click. Of a large one, only the lines around the present move are spelled out.

import { byId, fill, html, reveal } from "./dom.js";
import { mode } from "./modes/tabs.js";
import { act, goTo, on, study } from "./study.js";
import { descendants, mainChild, pathTo } from "./tree.js";
import { REMARK_SIGNS } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {TreeNode} from "./tree.js" */

/** A tree of up to this many nodes is shown whole. */
const SMALL_TREE = 250;
/** Of a variation that is not entered. */
const FOLDED_MOVES = 3;
const COMMENT_CHARS = 48;

/** @type {WeakMap<EventTarget, TreeNode>} */
const nodeOf = new WeakMap();

function isSmall() {
  let size = 0;
  for (const _ of descendants(study.tree.root)) if (++size > SMALL_TREE) return false;
  return true;
}

/** @param {TreeNode} node */
function moveButton(node) {
  const isCurrent = node === study.node;
  const remark = !mode().hidesRatings?.() && node.review?.remark;
  const item = html(
    "button",
    { class: "move", tabindex: isCurrent ? 0 : -1, "aria-current": isCurrent && "true", title: remark },
    node.turn && html("span", { class: `disc ${node.turn[0]}` }, String(node.ply)),
    node.turn ? ` ${node.turn[1]}` : node.parent ? "…" : "Start",
    remark && html("b", { class: "sign" }, REMARK_SIGNS[remark] ?? "?"),
  );
  nodeOf.set(item, node);
  return item;
}

/** @param {TreeNode} node */
function withComment(node) {
  const { comment = "" } = node;
  const text = comment.length > COMMENT_CHARS ? `${comment.slice(0, COMMENT_CHARS)}…` : comment;
  return text ? [moveButton(node), html("span", { class: "comment" }, text)] : [moveButton(node)];
}

/**
 * @param {TreeNode} first
 * @param {Child[]} items
 */
function variation(first, items) {
  const isTried = first.aside === "tried";
  const label = isTried && html("span", { class: "tried-label", title: "Not part of the record until kept" }, "Tried");
  return html("div", { class: isTried ? "variation tried" : "variation" }, label, ...items);
}

/** @param {TreeNode} first */
function folded(first) {
  const shown = [first];
  while (shown.length < FOLDED_MOVES && shown[0].children.length === 1) shown.unshift(shown[0].children[0]);
  const more = shown[0].children.length > 0 && html("span", { class: "more" }, "…");
  return variation(first, [...shown.reverse().map(moveButton), more]);
}

/**
 * @param {TreeNode} first
 * @param {(node: TreeNode) => boolean} isOpen Whether to spell out the variations that start from a node.
 * @returns {HTMLElement[]}
 */
function spelledOut(first, isOpen) {
  const items = withComment(first);
  for (let node = first; node.children.length; node = node.children[0]) {
    const main = mainChild(node);
    const others = node.children.filter((child) => child !== main);
    if (main) items.push(...withComment(main));
    const shown = others.filter((other) => isOpen(other) || node === study.node || node === study.node.parent);
    const variations = shown.map((other) =>
      isOpen(other) ? variation(other, spelledOut(other, isOpen)) : folded(other),
    );
    if (shown.length < others.length) {
      const label = `${others.length - shown.length} more at move ${node.ply + 1}`;
      const fork = html("button", { class: "fork", tabindex: -1, title: label, "aria-label": label });
      fork.textContent = `+${others.length - shown.length}`;
      nodeOf.set(fork, node);
      items.push(fork);
    }
    if (variations.length) items.push(html("div", { class: "variations" }, ...variations));
    // The rest of a line that was left would only push the present one out of sight.
    if (!main || (!isOpen(main) && others.some(isOpen))) break;
  }
  return items;
}

function draw() {
  const list = byId("moves");
  const hadFocus = list.contains(document.activeElement);
  const path = new Set(pathTo(study.node));
  const isOpen = isSmall() ? () => true : (/** @type {TreeNode} */ node) => path.has(node);
  fill(list, ...spelledOut(study.tree.root, isOpen));
  const current = /** @type {HTMLElement} */ (list.querySelector("[aria-current]"));
  reveal(list, current);
  if (hadFocus) current.focus({ preventScroll: true });
}

export function initMoveList() {
  byId("moves").addEventListener("click", ({ target }) => {
    const node = nodeOf.get(/** @type {Element} */ (target).closest("button") ?? document);
    if (node) act(() => goTo(node));
  });
  on(["position", "tree"], draw);
}

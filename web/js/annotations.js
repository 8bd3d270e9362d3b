// A review as comments and variations, which is what a file can hold.

import { set } from "./changes.js";
import { childWith } from "./tree.js";
import { capital, criticism, other } from "./words.js";

/** @import {TreeNode} from "./tree.js" */
/** @import {Color, ReviewedMove} from "./types.js" */

/** Known by its wording, which also survives a file. */
export const REVIEW_NOTE = /^(?:Mistake|Missed win|Losing move): .* was better \(\d+%\)\.$/gm;

/** @param {ReviewedMove} review */
function note(review) {
  return review.remark ? `${capital(review.remark)}: ${criticism(review)}` : "";
}

/**
 * The comment with the note of its review, in place of that of any earlier one.
 * @param {TreeNode} node
 */
function annotatedComment({ comment, review }) {
  if (!review || (comment?.match(REVIEW_NOTE) ?? []).join("\n") === note(review)) return comment;
  const own = (comment ?? "").split("\n").filter((line) => !line.match(REVIEW_NOTE));
  return [own.join("\n"), note(review)].filter(Boolean).join("\n") || undefined;
}

/**
 * The reviewed moves whose comments do not say what the review does.
 * @param {Iterable<TreeNode>} nodes
 */
export function unannotated(nodes) {
  return [...nodes].filter((node) => annotatedComment(node) !== node.comment);
}

/**
 * @param {TreeNode} from
 * @param {string[]} moves
 * @param {Color} first
 */
function addVariation(from, moves, first) {
  let node = from;
  let isNew = false;
  for (const [at, move] of moves.entries()) {
    const known = node.children;
    node = childWith(node, [at % 2 ? other(first) : first, move], isNew ? undefined : "kept");
    isNew = !known.includes(node);
    if (node.aside === "tried") set(node, { aside: "kept" });
  }
}

/** @param {TreeNode} node */
export function annotate(node) {
  const { review, parent } = node;
  set(node, { comment: annotatedComment(node) });
  if (!review?.remark || !parent) return;
  addVariation(parent, review.best_line, review.color);
  addVariation(node, review.refutation, other(review.color));
}

// A tree as a file holds it. In a file the first move after another is the main line, so an empty node ends a line
// that has only variations after it.

import { annotate, unannotated } from "./annotations.js";
import { descendants, fromRecord, moveCount, toRecord } from "./tree.js";

/** @import {Tree, TreeNode} from "./tree.js" */
/** @import {FlatRecord} from "./types.js" */

/** @param {TreeNode} node */
function isEmpty({ turn, comment, properties, children }) {
  return !(turn || comment || properties || children.length);
}

/** @param {FlatRecord} record */
export function fromFile(record) {
  const tree = fromRecord(record);
  for (const node of descendants(tree.root)) {
    if (node.children.length < 2 || !isEmpty(node.children[0])) continue;
    node.children.shift();
    for (const child of node.children) child.aside = "kept";
  }
  return tree;
}

/**
 * @param {Tree} original
 * @param {{withReview: boolean, withTries: boolean}} parts
 */
export function toFile(original, { withReview, withTries }) {
  const tree = fromRecord(toRecord(original));
  if (!withTries) {
    for (const node of descendants(tree.root)) node.children = node.children.filter(({ aside }) => aside !== "tried");
  }
  if (withReview) unannotated(descendants(tree.root)).forEach(annotate);
  for (const node of descendants(tree.root)) {
    if (node.children[0]?.aside) node.children.unshift({ parent: node, children: [], ply: node.ply });
  }
  return toRecord(tree);
}

/** @param {Tree} tree */
export function triedCount({ root }) {
  let total = 0;
  for (const node of descendants(root)) if (node.aside === "tried") total += moveCount(node);
  return total;
}

// The tree of variations. It knows no rules: the engine says what each line leads to.

/** @import {Color, FlatNode, FlatRecord, ReviewedMove} from "./types.js" */

/**
 * @typedef {object} TreeNode
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children The first is the main line.
 * @property {number} ply Moves from the root.
 * @property {[Color, string]} [turn]
 * @property {string} [comment]
 * @property {[string, string][]} [properties]
 * @property {number} [rate] Black's win rate.
 * @property {ReviewedMove} [review]
 */

/** @typedef {{rule: string, size: string, winner?: Color | "draw" | null, root: TreeNode}} Tree */

/**
 * @param {TreeNode | null} parent
 * @param {FlatNode} content
 * @returns {TreeNode}
 */
function attach(parent, { turn, comment, properties, rate, review }) {
  const ply = (parent?.ply ?? 0) + (turn ? 1 : 0);
  const node = { parent, children: [], ply, turn, comment, properties, rate, review };
  parent?.children.push(node);
  return node;
}

/**
 * @param {FlatRecord} record
 * @returns {Tree}
 */
export function fromRecord({ rule, size, winner, nodes }) {
  /** @type {TreeNode[]} */
  const made = [];
  for (const node of nodes) made.push(attach(node.parent === undefined ? null : made[node.parent], node));
  return { rule, size, winner, root: made[0] };
}

/**
 * @param {Tree} tree
 * @returns {FlatRecord}
 */
export function toRecord({ rule, size, winner, root }) {
  /** @type {FlatNode[]} */
  const nodes = [];
  /** @type {[TreeNode, number | undefined][]} */
  const waiting = [[root, undefined]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [{ turn, comment, properties, rate, review, children }, parent] = next;
    for (let at = children.length - 1; at >= 0; at -= 1) waiting.push([children[at], nodes.length]);
    nodes.push({ parent, turn, comment, properties, rate, review });
  }
  return { rule, size, winner, nodes };
}

/**
 * From the root to `node`.
 * @param {TreeNode} node
 */
export function pathTo(node) {
  const path = [node];
  for (let above = node.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}

/**
 * From the root through `node` to the end of its main line.
 * @param {TreeNode} node
 */
export function lineThrough(node) {
  const line = pathTo(node);
  for (let below = node.children[0]; below; below = below.children[0]) line.push(below);
  return line;
}

/** @param {TreeNode} node */
export function lineEnd(node) {
  return lineThrough(node).at(-1) ?? node;
}

/**
 * What the engine needs to know a position: the line through it, and its place there.
 * @param {Tree} tree
 * @param {TreeNode} node
 */
export function locate({ rule, size }, node) {
  const line = lineThrough(node);
  const nodes = line.map(({ turn, properties }, at) => ({ parent: at ? at - 1 : undefined, turn, properties }));
  return { line: { rule, size, nodes }, at: line.indexOf(node) };
}

/**
 * Which child to take at each step from the root.
 * @param {TreeNode} node
 */
export function address(node) {
  return pathTo(node).flatMap((step) => (step.parent ? [step.parent.children.indexOf(step)] : []));
}

/**
 * @param {Tree} tree
 * @param {number[]} steps
 */
export function nodeAt({ root }, steps) {
  return steps.reduce((node, step) => node.children[step] ?? node, root);
}

/**
 * The child with that move, which is added if it is not there.
 * @param {TreeNode} parent
 * @param {Color} color
 * @param {string} move
 */
export function childWith(parent, color, move) {
  const known = parent.children.find(({ turn }) => turn?.[0] === color && turn[1] === move);
  return known ?? attach(parent, { turn: [color, move] });
}

/**
 * Makes the line through `node` the main line.
 * @param {TreeNode} node
 */
export function promote(node) {
  for (const step of pathTo(node)) {
    step.parent?.children.unshift(...step.parent.children.splice(step.parent.children.indexOf(step), 1));
  }
}

/**
 * Takes `node` and all below it out of the tree, and gives a way to put them back.
 * @param {TreeNode} node
 */
export function remove(node) {
  const siblings = node.parent?.children ?? [];
  const at = siblings.indexOf(node);
  siblings.splice(at, 1);
  return () => void siblings.splice(at, 0, node);
}

/**
 * @param {TreeNode} node
 * @returns {Generator<TreeNode>}
 */
export function* descendants(node) {
  const waiting = [node];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    for (const child of next.children) waiting.push(child);
    yield next;
  }
}

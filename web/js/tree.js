// The tree of variations. It knows no rules: the engine says what each line leads to.

import { set } from "./changes.js";

/** @import {Finding} from "./modes/findings.js" */
/** @import {Aside, Color, FlatNode, FlatRecord, ReviewedMove} from "./types.js" */

/**
 * @typedef {object} TreeNode
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children The first is the main line, unless it is aside. Those that are aside come last.
 * @property {number} ply Moves from the root.
 * @property {[Color, string]} [turn]
 * @property {Aside} [aside]
 * @property {string} [comment]
 * @property {[string, string][]} [properties]
 * @property {number} [rate] Black's win rate.
 * @property {ReviewedMove} [review]
 * @property {Finding} [finding] It is not stored.
 */

/** @typedef {{rule: string, size: string, root: TreeNode}} Tree */

/**
 * @param {TreeNode | null} parent
 * @param {FlatNode} content
 * @returns {TreeNode}
 */
function newNode(parent, { turn, aside, comment, properties, rate, review }) {
  const ply = (parent?.ply ?? 0) + (turn ? 1 : 0);
  return { parent, children: [], ply, turn, aside, comment, properties, rate, review };
}

/**
 * @param {FlatRecord} record
 * @returns {Tree}
 */
export function fromRecord({ rule, size, nodes }) {
  /** @type {TreeNode[]} */
  const made = [];
  for (const content of nodes) {
    const node = newNode(content.parent === undefined ? null : made[content.parent], content);
    node.parent?.children.push(node);
    made.push(node);
  }
  return { rule, size, root: made[0] };
}

/**
 * In the order of `descendants`.
 * @param {Tree} tree
 * @returns {FlatRecord}
 */
export function toRecord({ rule, size, root }) {
  /** @type {FlatNode[]} */
  const nodes = [];
  /** @type {[TreeNode, number | undefined][]} */
  const waiting = [[root, undefined]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [{ turn, aside, comment, properties, rate, review, children }, parent] = next;
    for (let at = children.length - 1; at >= 0; at -= 1) waiting.push([children[at], nodes.length]);
    nodes.push({ parent, turn, aside, comment, properties, rate, review });
  }
  return { rule, size, nodes };
}

/** @param {TreeNode} node */
export function mainChild({ children: [first] }) {
  return first?.aside ? undefined : first;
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
  for (let below = mainChild(node); below; below = mainChild(below)) line.push(below);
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
 * False once it is deleted, or its move is undone.
 * @param {Tree} tree
 * @param {TreeNode} node
 */
export function contains({ root }, node) {
  return pathTo(node).every((step) => (step.parent ? step.parent.children.includes(step) : step === root));
}

/** @param {TreeNode} node */
export function isMainLine(node) {
  return pathTo(node).every((step) => !step.parent || mainChild(step.parent) === step);
}

/**
 * The first of the tried moves that lead to `node`, if it is one.
 * @param {TreeNode} node
 */
export function triedFrom(node) {
  return pathTo(node).find(({ aside }) => aside === "tried");
}

/**
 * The child with that turn, which is added if it is not there.
 * @param {TreeNode} parent
 * @param {[Color, string]} turn
 * @param {Aside} [aside]
 */
export function childWith(parent, turn, aside) {
  const { children } = parent;
  const known = children.find((child) => child.turn?.[0] === turn[0] && child.turn[1] === turn[1]);
  if (known) return known;
  const child = newNode(parent, { turn, aside });
  const at = aside ? children.length : children.filter((other) => !other.aside).length;
  set(parent, { children: children.toSpliced(at, 0, child) });
  return child;
}

/**
 * Makes a variation of the tried moves that `node` is among.
 * @param {TreeNode} node
 */
export function keep(node) {
  for (const step of pathTo(node)) if (step.aside === "tried") set(step, { aside: "kept" });
}

/**
 * Makes the line through `node` the main line.
 * @param {TreeNode} node
 */
export function promote(node) {
  for (const step of pathTo(node)) {
    const { parent } = step;
    if (!parent || mainChild(parent) === step) continue;
    set(parent, { children: [step, ...parent.children.filter((other) => other !== step)] });
    set(step, { aside: undefined });
  }
}

/**
 * Makes the main line end at `node`. Other moves that were only tried stay so.
 * @param {TreeNode} node
 */
export function endAt(node) {
  const path = pathTo(node);
  const firstTried = path.findIndex(({ aside }) => aside === "tried");
  promote(node);
  for (const step of firstTried < 0 ? [] : path.slice(firstTried)) {
    for (const child of step.children) if (!path.includes(child)) set(child, { aside: "tried" });
  }
  for (const child of node.children) if (!child.aside) set(child, { aside: "kept" });
}

/**
 * Takes `node` and all below it out of the tree.
 * @param {TreeNode} node
 */
export function remove(node) {
  if (node.parent) set(node.parent, { children: node.parent.children.filter((other) => other !== node) });
}

/**
 * Each node before its children, which are read after it is yielded.
 * @param {TreeNode} node
 * @returns {Generator<TreeNode>}
 */
export function* descendants(node) {
  const waiting = [node];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    yield next;
    for (let at = next.children.length - 1; at >= 0; at -= 1) waiting.push(next.children[at]);
  }
}

/**
 * Its own move and all below it.
 * @param {TreeNode} node
 */
export function moveCount(node) {
  let total = 0;
  for (const { turn } of descendants(node)) if (turn) total += 1;
  return total;
}

/**
 * @param {Tree} tree
 * @param {string} name That of an SGF property.
 */
export function rootValue({ root }, name) {
  return root.properties?.find((property) => property[0] === name)?.[1];
}

/**
 * @param {Tree} tree
 * @param {string} name
 * @param {string | undefined} value
 */
export function setRootValue(tree, name, value) {
  if (rootValue(tree, name) === value) return;
  const properties = (tree.root.properties ?? []).filter((property) => property[0] !== name);
  if (value) properties.push([name, value]);
  set(tree.root, { properties: properties.length ? properties : undefined });
}

/**
 * @param {Tree} tree
 * @param {Color | "draw" | null} winner
 */
export function setResult(tree, winner, isResignation = false) {
  const text = winner && { black: "B+", white: "W+", draw: "0" }[winner] + (isResignation ? "R" : "");
  setRootValue(tree, "RE", text ?? undefined);
}

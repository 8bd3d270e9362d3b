// Stepping through the tree by buttons, keys and the graph.

import { byId, field, onClick } from "./dom.js";
import { Graph } from "./graph.js";
import { act, goTo, on, study } from "./study.js";
import { mainChild, pathTo } from "./tree.js";

/** @import {TreeNode} from "./tree.js" */

/** @type {WeakMap<TreeNode, TreeNode>} The child last visited, so that back and forward undo each other. */
const visited = new WeakMap();

/** @param {TreeNode} node */
function onward(node) {
  const child = visited.get(node);
  return child && node.children.includes(child) ? child : node.children[0];
}

/**
 * Only a single step enters tried moves, or goes past the end of a line.
 * @param {TreeNode} node
 */
function along(node) {
  const [main, next] = [mainChild(node), onward(node)];
  return main && next.aside !== "tried" ? next : main;
}

/** The end of the line that going forward leads along. */
export function farEnd() {
  let node = study.node;
  for (let next = along(node); next; next = along(node)) node = next;
  return node;
}

/**
 * The next or the last variation at the nearest fork above.
 * @param {number} step
 */
function sibling(step) {
  const fork = pathTo(study.node).findLast(({ parent }) => parent && parent.children.length > 1);
  return fork?.parent?.children[fork.parent.children.indexOf(fork) + step];
}

/** @type {Record<string, () => TreeNode | null | undefined>} */
const TARGETS = {
  Home: () => study.tree.root,
  ArrowLeft: () => study.node.parent,
  ArrowRight: () => onward(study.node),
  End: farEnd,
  ArrowUp: () => sibling(-1),
  ArrowDown: () => sibling(1),
};
const BUTTONS = { first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End" };

/** @param {() => TreeNode | null | undefined} target Asked once earlier actions are done. */
function step(target) {
  act(() => {
    const node = target();
    return node && node !== study.node && study.mode !== "setup" && goTo(node);
  });
}

/** @param {KeyboardEvent} event */
export function isShortcut({ key, target, ctrlKey, metaKey, altKey, defaultPrevented }) {
  // Up and Down are enough to work a menu.
  const menus = /^(ArrowLeft|ArrowRight|Home|End)$/.test(key) ? "" : ", select";
  const typing = `dialog, textarea, input:not([type=checkbox])${menus}`;
  const isTyping = target instanceof Element && target.closest(typing);
  // A puzzle hides the study that the keys would change.
  return !(study?.mode === "puzzle" || isTyping || ctrlKey || metaKey || altKey || defaultPrevented);
}

export function initNavigation() {
  for (const [id, key] of Object.entries(BUTTONS)) onClick(id, () => step(TARGETS[key]));
  document.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(TARGETS, event.key) || !isShortcut(event)) return;
    event.preventDefault();
    step(TARGETS[event.key]);
  });
  on(["position", "tree"], () => {
    for (const node of pathTo(study.node)) if (node.parent) visited.set(node.parent, node);
    for (const [id, key] of Object.entries(BUTTONS)) {
      // Not `disabled`, which would drop the focus at the end of a line.
      field(id).ariaDisabled = String((TARGETS[key]() ?? study.node) === study.node);
    }
  });

  const graph = new Graph(byId("graph"), (index) => step(() => pathTo(farEnd())[index] ?? farEnd()));
  on(["position", "tree", "ratings"], () => {
    const line = pathTo(farEnd());
    const samples = line.map(({ rate, review }) => ({ rate, remark: review?.remark }));
    byId("graph").hidden = line.length < 2;
    graph.draw(samples, line.indexOf(study.node));
  });
}

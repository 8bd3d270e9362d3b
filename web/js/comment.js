// The box for the comment on the present position.

import { set } from "./changes.js";
import { byId } from "./dom.js";
import { edit } from "./history.js";
import { holds } from "./locks.js";
import { act, on, study } from "./study.js";
import { contains, keep } from "./tree.js";

/** @import {TreeNode} from "./tree.js" */

const box = /** @type {HTMLTextAreaElement} */ (byId("comment"));

/** A run of typing, or of erasing, is undone as one. */
let run = { inputType: "" };
/** Keystrokes that wait for their turn. Until then the box is ahead of the record. */
let waiting = 0;
/** @type {TreeNode} */
let shownNode;

/** The style sheet limits it to the room there is. */
function fitText() {
  const { scrollTop } = byId("side");
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  byId("side").scrollTop = scrollTop;
}

function draw() {
  const text = study.node.comment ?? "";
  box.readOnly = !holds(study.id);
  if (box.value !== text && (!waiting || shownNode !== study.node)) box.value = text;
  shownNode = study.node;
}

/**
 * @param {TreeNode} node
 * @param {string} text
 */
function write(node, text) {
  set(node, { comment: text || undefined });
  // A move that is worth a comment is worth a place in the file.
  keep(node);
}

export function initComment() {
  box.addEventListener("beforeinput", ({ inputType }) => {
    const replaces = box.selectionStart !== box.selectionEnd && inputType !== "insertCompositionText";
    if (inputType !== run.inputType || replaces) run = { inputType };
  });
  box.addEventListener("input", () => {
    const [node, text, group] = [shownNode, box.value, run];
    fitText();
    waiting += 1;
    act(() => {
      waiting -= 1;
      return contains(study.tree, node) && edit("the comment", () => write(node, text), { group });
    });
  });
  on(["position"], () => {
    run = { inputType: "" };
  });
  on(["position", "tree"], () => {
    const before = box.value;
    draw();
    if (box.value !== before) fitText();
  });
  // Its text wraps anew when the window changes, and has no height while the box is hidden.
  let width = 0;
  new ResizeObserver(() => {
    if (box.offsetWidth !== width) requestAnimationFrame(fitText);
    width = box.offsetWidth;
  }).observe(box);
}

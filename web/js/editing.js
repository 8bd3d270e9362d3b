// The tools that change the record: its variations, its rule, and which way up it lies.

import { set } from "./changes.js";
import { byId, field, onClick, setText } from "./dom.js";
import { stop } from "./engine.js";
import { edit } from "./history.js";
import { tell } from "./messages.js";
import { mode } from "./modes/tabs.js";
import { isShortcut } from "./navigation.js";
import { act, announce, on, position, study } from "./study.js";
import {
  descendants,
  isMainLine,
  keep,
  lineEnd,
  moveCount,
  pathTo,
  promote,
  remove,
  rootValue,
  setResult,
  triedFrom,
} from "./tree.js";
import { turnStudy } from "./turning.js";
import { count, ruleTitle } from "./words.js";

/** @import {TreeNode} from "./tree.js" */

/**
 * An edit that may change the main line, which a recorded result would then no longer describe.
 * @param {string} label
 * @param {() => TreeNode | void} work
 * @param {string[]} notes
 */
async function rearrange(label, work, notes = []) {
  const { tree } = study;
  const end = lineEnd(tree.root);
  await edit(label, () => {
    const target = work();
    if (lineEnd(tree.root) !== end && rootValue(tree, "RE")) {
      setResult(tree, null);
      notes.push("The main line has changed, so its result is removed.");
    }
    return target;
  });
  if (notes.length) tell(notes.join(" "));
}

async function deleteMove() {
  const { node, match } = study;
  const { parent } = node;
  if (!parent || study.mode === "play" || study.mode === "setup") return;
  const moves = count(moveCount(node), "move");
  const work = () => {
    if (match && pathTo(match.tip).includes(node)) set(study, { match: null });
    remove(node);
    return parent;
  };
  await rearrange(`deleting ${moves}`, work, [`Deleted ${moves}.`]);
}

/** @param {string} rule */
async function changeRule(rule) {
  const work = () => {
    stop();
    set(study.tree, { rule });
    set(study, { proof: null });
    for (const node of descendants(study.tree.root)) {
      set(node, { rate: undefined, review: undefined, finding: undefined });
    }
    return study.node;
  };
  if (rule === study.tree.rule) return;
  const wasReviewed = [...descendants(study.tree.root)].some(({ review }) => review);
  await edit("the change of rule", work).catch((error) => {
    announce("position");
    throw new Error(`Cannot change to ${ruleTitle(rule)}: ${error.message}`);
  });
  if (wasReviewed) tell("The review was for the other rule. Undo brings both back.");
}

function update() {
  const { node, tree, match } = study;
  const isTried = Boolean(triedFrom(node));
  field("rule").value = tree.rule;
  field("rule").disabled = match !== null && (study.mode === "play" || match.state.step !== null);
  setText("size", tree.size.replace("x", "×"));
  byId("keep").hidden = !isTried;
  byId("promote").hidden = isMainLine(node);
  field("delete").disabled = !node.parent;
  field("pass").disabled = position.winner !== null;
  // The centre of an even board is not its own image, so an opening would no longer keep its rule.
  field("rotate").disabled = field("mirror").disabled = Boolean(match?.state.step);
}

function toggleMoreTools() {
  const tools = byId("more-tools");
  tools.hidden = !tools.hidden;
  byId("more").ariaExpanded = String(!tools.hidden);
  tools.scrollIntoView({ block: "nearest" });
}

export function initEditing() {
  onClick("delete", () => act(deleteMove));
  onClick("keep", () => act(() => edit("keeping the moves", () => keep(study.node))));
  onClick("promote", () => act(() => rearrange("the promotion", () => promote(study.node))));
  onClick("more", toggleMoreTools);
  onClick("rotate", () => act(() => turnStudy("rotate")));
  onClick("mirror", () => act(() => turnStudy("mirror")));
  onClick("pass", () => act(() => mode().choose("pass")));
  byId("rule").addEventListener("change", () => {
    const rule = field("rule").value;
    act(() => changeRule(rule));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Delete" && !event.repeat && isShortcut(event)) act(deleteMove);
  });
  on(["position", "tree"], update);
}

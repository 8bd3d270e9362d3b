// Changes to the record as a whole, and to its variations and comments.

import { byId, field, onClick, setText } from "./dom.js";
import { call, stop } from "./engine.js";
import { tell } from "./messages.js";
import { mode } from "./modes/tabs.js";
import { isShortcut } from "./navigation.js";
import { act, announce, goTo, on, openStudy, position, positionAt, study } from "./study.js";
import { address, descendants, fromRecord, nodeAt, pathTo, promote, remove, toRecord } from "./tree.js";
import { count } from "./words.js";

/** @import {FlatRecord, ReviewedMove} from "./types.js" */

async function deleteMove() {
  const { node, match, proof, tree } = study;
  const { parent } = node;
  if (!parent || study.mode === "play" || study.mode === "setup") return;
  await goTo(parent);
  if (match && pathTo(match.tip).includes(node)) study.match = null;
  if (proof && pathTo(proof.root).includes(node)) study.proof = null;
  const restore = remove(node);
  announce("tree");
  const undo = async () => {
    if (study.tree !== tree || address(parent).includes(-1)) return;
    restore();
    study.match ??= match;
    announce("tree");
    await goTo(node);
  };
  tell(`Deleted ${count([...descendants(node)].length, "move")}`, { undo: () => act(undo) });
}

function promoteLine() {
  promote(study.node);
  announce("tree");
}

/**
 * @param {ReviewedMove} review
 * @param {Record<string, string>} images
 * @returns {ReviewedMove}
 */
function turnedReview(review, images) {
  return JSON.parse(JSON.stringify(review).replace(/\b[a-z]\d+\b/g, (point) => images[point] ?? point));
}

/** @param {"rotate" | "mirror"} how */
async function transform(how) {
  const before = toRecord(study.tree);
  /** @type {{record: FlatRecord, images: Record<string, string>}} */
  const { record, images } = await call({ do: "transform", record: before, how });
  record.nodes.forEach((node, at) => {
    const { rate, review } = before.nodes[at];
    Object.assign(node, { rate, review: review && turnedReview(review, images) });
  });
  const tree = fromRecord(record);
  const match = study.match && { ...study.match, tip: nodeAt(tree, address(study.match.tip)) };
  if (match) match.state = { ...match.state, choices: match.state.choices.map((at) => images[at] ?? at) };
  await openStudy({ ...study, tree, node: nodeAt(tree, address(study.node)), match, proof: null });
}

/** @param {string} rule */
async function changeRule(rule) {
  await positionAt({ ...study.tree, rule }, study.node).catch((error) => {
    field("rule").value = study.tree.rule;
    throw new Error(`Under ${rule}, ${error.message}`);
  });
  stop();
  study.tree.rule = rule;
  study.proof = null;
  for (const node of descendants(study.tree.root)) Object.assign(node, { rate: undefined, review: undefined });
  announce("tree");
  await goTo(study.node);
}

function update() {
  const { node, tree } = study;
  field("rule").value = tree.rule;
  field("rule").disabled = study.mode === "play" && study.match !== null;
  setText("size", tree.size.replace("x", "×"));
  if (field("comment").value !== (node.comment ?? "")) field("comment").value = node.comment ?? "";
  field("promote").disabled = address(node).every((step) => step === 0);
  field("delete").disabled = !node.parent;
  field("pass").disabled = position.winner !== null;
  // The centre of an even board is not its own image, so an opening would no longer keep its rule.
  field("rotate").disabled = field("mirror").disabled = Boolean(study.match?.state.step);
}

export function initEditing() {
  onClick("delete", () => act(deleteMove));
  onClick("promote", () => act(promoteLine));
  onClick("rotate", () => act(() => transform("rotate")));
  onClick("mirror", () => act(() => transform("mirror")));
  onClick("pass", () => act(() => mode().choose("pass")));
  byId("rule").addEventListener("change", () => {
    const rule = field("rule").value;
    act(() => changeRule(rule));
  });
  byId("comment").addEventListener("input", () => {
    study.node.comment = field("comment").value || undefined;
    announce("tree");
  });
  document.addEventListener("keydown", (event) => event.key === "Delete" && isShortcut(event) && act(deleteMove));
  on(["position", "tree"], update);
}

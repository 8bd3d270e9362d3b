// Rotating and mirroring a study, with all that the engine has found in it.

import { REVIEW_NOTE } from "./annotations.js";
import { set } from "./changes.js";
import { call } from "./engine.js";
import { edit } from "./history.js";
import { study } from "./study.js";
import { descendants, toRecord } from "./tree.js";

/** @import {Finding} from "./modes/findings.js" */
/** @import {Proof} from "./study.js" */
/** @import {FlatRecord} from "./types.js" */

/** @typedef {Record<string, string>} Images Where each point goes. */

/**
 * Turns every point that `value` names.
 * @template T
 * @param {T} value
 * @param {Images} images
 * @returns {T}
 */
function turned(value, images) {
  return value && JSON.parse(JSON.stringify(value).replace(/\b[a-z]\d+\b/g, (point) => images[point] ?? point));
}

/**
 * @template {Proof} P
 * @param {P} proof
 * @param {Images} images
 * @returns {P}
 */
function turnedProof(proof, images) {
  const pairs = Object.entries(proof.images).map(([from, to]) => [from, images[to]]);
  return { ...proof, images: pairs.length ? Object.fromEntries(pairs) : images };
}

/**
 * @param {Finding} finding
 * @param {Images} images
 * @returns {Finding}
 */
function turnedFinding({ proof, ...rest }, images) {
  return { ...turned(rest, images), proof: proof && turnedProof(proof, images) };
}

/** @param {"rotate" | "mirror"} how */
export async function turnStudy(how) {
  const { tree, match, proof } = study;
  /** @type {{record: FlatRecord, images: Images}} */
  const { record, images } = await call({ do: "transform", record: toRecord(tree), how });
  await edit(how === "rotate" ? "the rotation" : "the mirroring", () => {
    set(tree, { size: record.size });
    // Also where there is nothing yet, so that an undo leaves no later finding the wrong way round.
    [...descendants(tree.root)].forEach((node, at) => {
      set(node, {
        turn: record.nodes[at].turn,
        properties: record.nodes[at].properties,
        comment: node.comment?.replace(REVIEW_NOTE, (note) => turned(note, images)),
        review: turned(node.review, images),
        finding: node.finding && turnedFinding(node.finding, images),
      });
    });
    if (match) set(match.state, { choices: turned(match.state.choices, images) });
    set(study, { proof: proof && turnedProof(proof, images) });
    return study.node;
  });
}

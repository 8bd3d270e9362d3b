// Runs the engine on the present position, and fills the gaps in the graph.

import { search } from "../engine.js";
import { farEnd } from "../navigation.js";
import { announce, position, study } from "../study.js";
import { locate, pathTo } from "../tree.js";
import { blackRate } from "../words.js";

/** @import {Analysis} from "../types.js" */

/**
 * @typedef {object} Limits
 * @property {number} [lines]
 * @property {number} [ms]
 * @property {number} [nodes]
 * @property {string[]} [only]
 * @property {string[]} [except]
 * @property {number} [depth] Progress is shown from this depth on.
 */

/** The position has the engine for this long before the graph does. */
const FIRST_LOOK_MS = 400;

/** False if it was stopped. */
async function rateLine() {
  const end = farEnd();
  const line = pathTo(end);
  const places = line.flatMap((node, at) => (node.rate === undefined ? [at] : []));
  if (!places.length) return true;
  const job = { do: "rate", ...locate(study.tree, end), places };
  const result = await search(job, (/** @type {{at: number, rate: number}} */ { at, rate }) => {
    line[at].rate ??= rate;
    announce("ratings");
  });
  return result !== null;
}

/**
 * Resolves to false if it was stopped.
 * @param {Limits} limits
 * @param {(analysis: Analysis) => void} onAnalysis
 */
export async function analyse({ lines, ms, nodes, only, except, depth = 0 }, onAnalysis) {
  const { tree, node } = study;
  const { to_move, winner } = position;
  if (winner) return rateLine();
  /** @param {Analysis} analysis */
  const show = (analysis) => {
    // A search that goes on after a break starts again from depth 1.
    if (analysis.depth < depth && analysis.lines[0].mate === null) return;
    depth = analysis.depth;
    // The best of some moves does not rate the position.
    if (!only && !except) node.rate = blackRate(to_move, analysis.lines[0].win_rate);
    onAnalysis(analysis);
    announce("ratings");
  };
  /** @param {number | undefined} time */
  const look = async (time) => {
    const last = await search({ do: "analyze", ...locate(tree, node), lines, nodes, only, except, ms: time }, show);
    if (last && nodes) depth = 0;
    if (last) show(last);
    return last !== null;
  };
  const hasGaps = pathTo(farEnd()).some((other) => other !== node && other.rate === undefined);
  if (hasGaps && !((await look(FIRST_LOOK_MS)) && (await rateLine()))) return false;
  return look(ms);
}

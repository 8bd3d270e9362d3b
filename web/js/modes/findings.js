// The solver's answers in a player's words.

import { count } from "../words.js";

/** @import {Proof} from "../study.js" */

/**
 * `othersLose` says that any move outside `moves` and `undecided` has a refutation.
 * @typedef {{
 *   text: string, note?: string, line?: string[], moves?: string[], undecided?: string[], proof?: Proof,
 *   othersLose?: boolean,
 * }} Finding
 */

/** @typedef {{mover: string, opponent: string, kind: string}} Terms */

/**
 * How to put each kind of answer.
 * @type {Record<string, (answer: any, terms: Terms) => Finding>}
 */
export const WORDINGS = {
  win({ verdict, line, moves, shortest, proof_sgf }, { mover, opponent, kind }) {
    const length = moves ? ` in ${moves}${shortest === "proven" ? ", and no win is quicker" : ""}` : "";
    /** @type {Record<string, string>} */
    const texts = {
      win: `${mover} wins${length}.${proof_sgf ? "" : " The time was too short to build the proof."}`,
      loss: `${opponent} wins, whatever ${mover} plays.`,
      none: `${mover} has no win by ${kind}.${kind === "fours" ? "" : " One with quiet moves may still exist."}`,
      unknown: "Nothing was proven in the time. A win may still exist.",
    };
    const proof = proof_sgf ? { sgf: proof_sgf, images: {} } : undefined;
    return { text: texts[verdict], line, proof, moves: verdict === "win" ? line.slice(0, 1) : [] };
  },

  wins({ wins, undecided }, { mover, kind }) {
    const none = undecided.length ? "No win was proven in the time." : `${mover} has no win by ${kind}.`;
    return { text: wins.length ? `${mover} has ${count(wins.length, "winning move")}.` : none, moves: wins, undecided };
  },

  defences({ own, threat, defences, undecided }, { mover, opponent, kind }) {
    const first = own.verdict === "win" ? `${mover} wins, and needs no defence: ${own.line.join(" ")}. ` : "";
    const threatText = threat.verdict === "win" ? `${opponent} threatens to win with ${threat.line.join(" ")}. ` : "";
    if (!threatText && own.verdict !== "loss") {
      const none = `${opponent} threatens no win by ${kind}.`;
      return { text: first + (threat.verdict === "unknown" ? "No threat was proven in the time." : none) };
    }
    const none = undecided.length ? "No defence was proven in the time." : `${mover} has no defence.`;
    const win = kind === "fours" ? "win by fours" : "win";
    const some = `${mover} has ${count(defences.length, "defence")}, against which no ${win} was found.`;
    const other = defences.length + undecided.length ? " other" : "";
    return {
      text: first + threatText + (defences.length ? some : none),
      note: `Play any${other} move to see how it loses.`,
      moves: defences,
      undecided,
      othersLose: true,
    };
  },
};

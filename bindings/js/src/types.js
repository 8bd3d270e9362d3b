// Results have the keys of the commands' JSON. Scores and win rates are those of the side to move.

/** @typedef {"black" | "white"} Color */
/** @typedef {"freestyle" | "standard" | "renju" | "caro" | "caro6"} Rule */
/** @typedef {number | [width: number, height: number]} Size A side from 5 to 22, or two. */
/** @typedef {string | readonly string[]} Moves Such as "h8i9j7", or a list. */

/**
 * @typedef {object} Outcome
 * @property {Color | null} winner Null for a draw.
 * @property {"five" | "overline" | "double four" | "double three" | "full board" | "both passed"} reason
 * @property {string[]} row Empty unless a row won.
 */

/**
 * A search ends at the first limit that it reaches. With none it takes a second; with no time it repeats exactly.
 * @typedef {object} Limits
 * @property {number} [nodes]
 * @property {number} [time] In seconds.
 * @property {number} [depth] In plies.
 */

/**
 * @typedef {object} SolveOptions
 * @property {number} [nodes]
 * @property {number} [time] In seconds; 1 if there is no limit.
 * @property {boolean} [vcf] Look only for a win by continuous fours.
 */

/**
 * @typedef {object} Rating
 * @property {number} score 0 is level, and 200 is about 73%. A win in n plies is 30000 - n.
 * @property {number | null} mate The plies to a proven win; negative for a loss.
 * @property {number} win_rate The expected score, from 0 to 1.
 */

/**
 * `pv` starts with `move`. The `mirrors` are the same move by symmetry, and have no line of their own.
 * @typedef {Rating & {move: string, pv: string[], mirrors: string[]}} Line
 */

/** @typedef {{nodes: number, time_ms: number, to_move: Color}} Work */
/** @typedef {Line & Work & {depth: number, lines: Line[]}} Analysis */

/**
 * `policy` has the probability of each move that a search would try, the likeliest first.
 * @typedef {Rating & {policy: Record<string, number>}} Prediction
 */

/**
 * "none" means no win by threats, though one with quiet moves may exist. "unknown" means that a limit came first.
 * @typedef {"win" | "loss" | "none" | "unknown"} Verdict
 */

/** @typedef {{verdict: Verdict, line: string[]}} Forced */
/** @typedef {Forced & Work & {moves?: number | null, shortest?: "proven" | "among threats" | "unproven" | null}} Solution */
/** @typedef {Work & {verdict: Verdict, wins: string[], undecided: string[]}} Wins */

/**
 * `own` says whether the side to move wins anyway, and `threat` what the opponent would win with after a pass.
 * @typedef {Work & {own: Forced, threat: Forced, defences: string[], undecided: string[]}} Defences
 */

export {};

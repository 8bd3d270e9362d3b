// The shapes that the page and the engine exchange. `crates/web` has their other half.

/** @typedef {"black" | "white"} Color */
/** @typedef {"first" | "second"} Seat */
/** @typedef {{point: string, color: Color, number?: number | null}} Stone */

/**
 * A record, or one line of it. Each node comes after its parent.
 * @typedef {object} FlatRecord
 * @property {string} rule
 * @property {string} size
 * @property {FlatNode[]} nodes
 */

/**
 * Marks the first move of a line that is never the main line, even if it has no rival.
 * A file gets a line that is `kept`, and one that is `tried` only if the user asks.
 * @typedef {"tried" | "kept"} Aside
 */

/**
 * @typedef {object} FlatNode
 * @property {number} [parent]
 * @property {[Color, string]} [turn]
 * @property {Aside} [aside]
 * @property {string} [comment]
 * @property {[string, string][]} [properties] The rest of what a file says here.
 * @property {number} [rate] Black's win rate.
 * @property {ReviewedMove} [review]
 */

/**
 * @typedef {object} Position
 * @property {number} width
 * @property {number} height
 * @property {Stone[]} stones
 * @property {string | null} last
 * @property {Color} to_move
 * @property {Color | "draw" | null} winner
 * @property {string} status
 * @property {string[]} row The winning row, or the foul that lost.
 * @property {Record<string, string>} forbidden Black's fouls, by point.
 * @property {[string, string][]} labels
 * @property {string} title
 * @property {string | null} opening
 * @property {string} link
 * @property {{comment: string, moves: BookMove[]} | null} book
 */

/** @typedef {{move: string, win_rate: number | null, text: string, comment: string}} BookMove */
/** @typedef {{move: string, mate: number | null, win_rate: number, pv: string[], mirrors: string[]}} Line */
/** @typedef {{depth: number, nodes: number, time_ms: number, lines: Line[], refuted: string[]}} Analysis */

/**
 * @typedef {object} ReviewedMove
 * @property {number} number
 * @property {Color} color
 * @property {string} move
 * @property {number} win_rate
 * @property {string} best
 * @property {number} best_win_rate
 * @property {string | null} remark
 * @property {string | null} explanation
 * @property {string[]} best_line
 * @property {string[]} refutation
 */

/**
 * The step of an opening rule that is due.
 * @typedef {object} Step
 * @property {Seat} seat
 * @property {string} prompt
 * @property {string[]} words
 * @property {string[]} points
 * @property {string[]} offers
 */

/** @typedef {{opening_rule: string, choices: string[]}} OpeningSoFar */

/**
 * @typedef {object} About
 * @property {{name: string, network: string}[]} rules
 * @property {{name: string, title: string, usual_rule: string}[]} opening_rules
 * @property {[number, number]} sides
 * @property {number} levels
 * @property {string} version
 */

/** @typedef {{record: FlatRecord, at: number, notes: string[]}} Opened */
/** @typedef {{do: string} & Record<string, unknown>} Request */
/** @typedef {{result?: any, progress?: any, error?: string}} Reply */

/**
 * One of the two engines. A message is a line of JSON, then the bytes of any file.
 * @typedef {object} Backend
 * @property {(message: Uint8Array<ArrayBuffer>) => Promise<Uint8Array<ArrayBuffer>>} call
 * @property {(job: Request, onReply: (reply: Reply) => void, signal: AbortSignal) => Promise<void>} run
 */

export {};

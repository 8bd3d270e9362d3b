import { RawEngine } from "../build/fivefold.js";
import { options } from "./checks.js";
import { games, Halves, supplyNetwork } from "./wasm.js";

/** @import {RawGame} from "../build/fivefold.js" */
/** @import {Game} from "./game.js" */
/** @import {Analysis, Defences, Limits, Prediction, Solution, SolveOptions, Wins} from "./types.js" */

const LIMITS = /** @type {const} */ ({ nodes: "number", time: "number", depth: "number" });
const SOLVING = /** @type {const} */ ({ nodes: "number", time: "number", vcf: "boolean" });

/** @type {Halves<RawEngine>} */
const engines = new Halves("an Engine");

/**
 * Its methods wait for a rule's network to load, once, and then search on the calling thread. So in a page, long
 * searches belong in a worker. A finished game is an error.
 */
export class Engine {
  /**
   * @param {{level?: number, seed?: number, memoryMb?: number}} [settings] `level` is from 1 to 10, full strength,
   * which is the default. `seed` makes the choices of the others repeat. The memory is 350 MB at most by default.
   */
  constructor(settings = {}) {
    const { level = 10, seed, memoryMb } = options(settings, { level: "number", seed: "number", memoryMb: "number" });
    engines.give(this, new RawEngine(level, seed, memoryMb));
  }

  /**
   * The best `lines` moves, each with its win rate and its continuation.
   * @param {Game} game
   * @param {Limits & {lines?: number}} [limits]
   * @returns {Promise<Analysis>}
   */
  async analyze(game, limits = {}) {
    const { nodes, time, depth, lines = 1 } = options(limits, { ...LIMITS, lines: "number" });
    return JSON.parse(await ask(this, game, (engine, raw) => engine.analyze(raw, nodes, time, depth, lines)));
  }

  /**
   * The move alone; under a time limit a forced one comes at once. It is a foul only if every point is.
   * @param {Game} game
   * @param {Limits} [limits]
   * @returns {Promise<string>}
   */
  async bestMove(game, limits = {}) {
    const { nodes, time, depth } = options(limits, LIMITS);
    return ask(this, game, (engine, raw) => engine.best_move(raw, nodes, time, depth));
  }

  /**
   * Whether the side to move wins by force. `shortest` asks for the win in the fewest moves.
   * @param {Game} game
   * @param {SolveOptions & {shortest?: boolean}} [limits]
   * @returns {Promise<Solution>}
   */
  async solve(game, limits = {}) {
    const { shortest, ...rest } = options(limits, { ...SOLVING, shortest: "boolean" });
    return solve(this, game, rest, shortest ? "shortest" : "win");
  }

  /**
   * Every first move that is proven to win.
   * @param {Game} game
   * @param {SolveOptions} [limits]
   * @returns {Promise<Wins>}
   */
  winningMoves(game, limits = {}) {
    return solve(this, game, limits, "wins");
  }

  /**
   * The opponent's threat, and the moves that stop it. The limits hold for each move.
   * @param {Game} game
   * @param {SolveOptions} [limits]
   * @returns {Promise<Defences>}
   */
  defences(game, limits = {}) {
    return solve(this, game, limits, "defences");
  }

  /**
   * The network's raw policy and value.
   * @param {Game} game
   * @returns {Promise<Prediction>}
   */
  async predict(game) {
    return JSON.parse(await ask(this, game, (engine, raw) => engine.predict(raw)));
  }

  /** Frees its memory now, without waiting for the garbage collector. */
  free() {
    engines.free(this);
  }
}

/**
 * @param {Engine} engine
 * @param {Game} game
 * @param {SolveOptions} limits
 * @param {string} goal
 */
async function solve(engine, game, limits, goal) {
  const { nodes, time, vcf = false } = options(limits, SOLVING);
  return JSON.parse(await ask(engine, game, (solver, raw) => solver.solve(raw, nodes, time, goal, vcf)));
}

/**
 * @param {Engine} engine
 * @param {Game} game
 * @param {(engine: RawEngine, game: RawGame) => string} question
 */
async function ask(engine, game, question) {
  // The caller may play on while the network loads.
  const snapshot = games.of(game).copy();
  try {
    await supplyNetwork(snapshot);
    return question(engines.of(engine), snapshot);
  } finally {
    snapshot.free();
  }
}

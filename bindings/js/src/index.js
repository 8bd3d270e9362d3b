// Gomoku and Renju: the rules, an engine and a solver.

export { Engine } from "./engine.js";
export { Game } from "./game.js";
export * from "./types.js";

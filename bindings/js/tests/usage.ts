import { type Analysis, type Color, Engine, Game } from "fivefold";

const game = new Game({ rule: "renju", size: [15, 13], moves: ["h8"] });
const analysis: Analysis = await new Engine({ level: 3 }).analyze(game, { nodes: 1000, lines: 2 });
game.play(analysis.lines[0].move);
export const winner: Color | null | undefined = game.outcome?.winner;

// @ts-expect-error
new Game({ rule: "go" });
// @ts-expect-error
game.play(game.legalMoves());
// @ts-expect-error
analysis.win_rate.toUpperCase();

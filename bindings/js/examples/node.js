import { Engine, Game } from "fivefold";

const game = new Game({ rule: "renju", size: 15, moves: "h8 i9" });
const engine = new Engine();
const { move, win_rate } = await engine.analyze(game, { nodes: 10_000 });
game.play(move);
console.log(`${game}\n${move} scores ${win_rate}; ${game.legalMoves().length} replies`);
console.log(await engine.solve(new Game({ moves: "f8 a1 g8 a15 h6 o1 h7 o15" }), { nodes: 10_000 }));

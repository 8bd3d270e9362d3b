import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Engine, Game } from "fivefold";
import { command, comparable, own } from "./support.js";

const FORK = "f8 a1 g8 a3 h6 a5 h7 a7";

for (const { rule, size, moves, nodes, lines } of JSON.parse(readFileSync(own("bindings/cases.json"), "utf8"))) {
  test(`the command gives the same answers under ${rule}`, async () => {
    const game = new Game({ rule, size, moves });
    const engine = new Engine();
    const position = [moves, "--rule", rule, "--size", size];
    const { network, ...analysis } = command("analyze", ...position, "--nodes", nodes, "--lines", lines, "--policy");
    assert.deepEqual(comparable(await engine.analyze(game, { nodes, lines })), analysis);
    assert.deepEqual(await engine.predict(game), network);
    assert.deepEqual(comparable(await engine.solve(game, { nodes })), command("solve", ...position, "--nodes", nodes));
    assert.deepEqual(game.legalMoves(), command("judge", ...position).legal);
  });
}

test("a game is played, copied and undone", () => {
  const game = new Game({ size: [9, 7], moves: ["a1", "b1", "a2", "b2", "a3", "b3", "a4", "pass"] });
  const before = game.copy();
  game.play("a5");
  assert.deepEqual(game.outcome, { winner: "black", reason: "five", row: ["a1", "a2", "a3", "a4", "a5"] });
  assert.deepEqual([game.legalMoves(), game.stone("a5"), before.stone("a5")], [[], "black", null]);
  assert.deepEqual([game.undo(), game.outcome, game.toMove, game.size], ["a5", null, "black", [9, 7]]);
  assert.deepEqual([game.moves, String(game), game.svg()], [before.moves, String(before), before.svg()]);
  assert.equal(new Game().undo(), undefined);
});

test("a foul is refused unless it is allowed", () => {
  const game = new Game({ rule: "renju", moves: FORK });
  assert.deepEqual(game.forbidden(), ["h8"]);
  assert.throws(() => game.play("h8"), /h8 is forbidden: a double three/);
  game.play("h8", { allowFoul: true });
  assert.deepEqual(game.outcome, { winner: "white", reason: "double three", row: [] });
});

test("the solver lists wins and defences, and finds the shortest win", async () => {
  const [engine, limits] = [new Engine(), { vcf: true, nodes: 10_000 }];
  const three = (toMove) => Game.fromStones("g8h8i8", ["a1", "a15"], { toMove });
  assert.deepEqual((await engine.winningMoves(three("black"), limits)).wins, ["f8", "j8"]);
  assert.deepEqual((await engine.defences(three(undefined), limits)).defences, ["f8", "j8"]);
  assert.equal((await engine.solve(three("black"), { ...limits, shortest: true })).moves, 2);
});

test("a level varies with its seed alone, and plays on the position that it was given", async () => {
  const choose = (seed) => {
    const game = new Game({ moves: "h8" });
    const move = new Engine({ level: 1, seed }).bestMove(game);
    game.free();
    return move;
  };
  const moves = () => Promise.all([0, 1, 2, 3, 4, 5].map(choose));
  assert.deepEqual(await moves(), await moves());
  assert.ok(new Set(await moves()).size > 1);
});

test("bad input names its cause, and the module goes on working", async () => {
  const [game, engine, freed] = [new Game({ moves: "h8" }), new Engine(), new Game()];
  freed.free();
  const cases = [
    [() => new Game("renju"), /options must be an object/],
    [() => new Game({ rule: "go" }), /"go" is not freestyle/],
    [() => new Game({ size: 99 }), /each side must be from 5 to 22/],
    [() => new Game({ moves: "h8 h8" }), /move 2: h8 is occupied/],
    [() => new Game({ moves: [7] }), /moves must be a string/],
    [() => game.play(112), /a move must be a string/],
    [() => game.stone("z9"), /z9 is off the 15x15 board/],
    [() => freed.play("h8"), /a Game that has not been freed/],
    [() => new Engine({ level: 11 }), /level must be a whole number from 1 to 10, not 11/],
    [() => engine.analyze("h8"), /expected a Game/],
    [() => engine.analyze(game, { node: 5 }), /node is not one of the options nodes, time/],
    [() => engine.analyze(game, { nodes: "5" }), /nodes must be a number, not string/],
    [() => engine.analyze(game, { nodes: -1 }), /nodes must be a whole number/],
    [() => engine.solve(game, { time: Number.NaN }), /time must be 0 or more seconds, not NaN/],
    [() => engine.bestMove(new Game({ moves: "pass pass" })), /the game is over/],
  ];
  for (const [act, cause] of cases) await assert.rejects(async () => act(), cause);
  assert.equal((await engine.analyze(game, { nodes: 100 })).nodes, 100);
});

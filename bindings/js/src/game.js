import { RawGame } from "../build/fivefold.js";
import { options, text } from "./checks.js";
import { games } from "./wasm.js";

/** @import {Color, Moves, Outcome, Rule, Size} from "./types.js" */

/** A game under one rule: its stones, its moves and its result. A point is text such as "h8". */
export class Game {
  /**
   * The default is an empty 15x15 board under freestyle.
   * @param {{rule?: Rule, size?: Size, moves?: Moves}} [setting]
   */
  constructor(setting = {}) {
    const {
      rule = "freestyle",
      size = 15,
      moves = "",
    } = options(setting, { rule: "string", size: "any", moves: "any" });
    games.give(this, RawGame.from_moves(rule, sizeText(size), movesText("moves", moves)));
  }

  /**
   * A composed position, whose stones cannot be undone. By default White moves if Black has more stones.
   * @param {Moves} black
   * @param {Moves} white
   * @param {{rule?: Rule, size?: Size, toMove?: Color}} [setting]
   * @returns {Game}
   */
  static fromStones(black, white, setting = {}) {
    const {
      rule = "freestyle",
      size = 15,
      toMove,
    } = options(setting, { rule: "string", size: "any", toMove: "string" });
    const raw = RawGame.from_stones(rule, sizeText(size), movesText("black", black), movesText("white", white), toMove);
    return games.give(new Game(), raw);
  }

  /**
   * Plays a point, or "pass". An illegal move throws, and changes nothing.
   * @param {string} move
   * @param {{allowFoul?: boolean}} [how] With `allowFoul`, a point that renju forbids is played, and loses.
   */
  play(move, how = {}) {
    games.of(this).play(text("a move", move), options(how, { allowFoul: "boolean" }).allowFoul ?? false);
  }

  /**
   * Takes back the last move, if there is one, and returns it.
   * @returns {string | undefined}
   */
  undo() {
    return games.of(this).undo();
  }

  /** The points that the side to move may play, row by row from a1; none once the game is over. */
  legalMoves() {
    return words(games.of(this).legal_moves());
  }

  /** The points where Black would foul, whoever is to move. */
  forbidden() {
    return words(games.of(this).forbidden());
  }

  /** @param {string} point */
  stone(point) {
    return /** @type {Color | null} */ (games.of(this).stone(text("a point", point)) ?? null);
  }

  get toMove() {
    return /** @type {Color} */ (games.of(this).to_move());
  }

  /**
   * How the game ended, or null while it goes on.
   * @returns {Outcome | null}
   */
  get outcome() {
    return JSON.parse(games.of(this).outcome());
  }

  /** Every move so far, passes included. */
  get moves() {
    return words(games.of(this).moves());
  }

  get rule() {
    return /** @type {Rule} */ (games.of(this).rule());
  }

  /** @returns {[width: number, height: number]} */
  get size() {
    return [games.of(this).width(), games.of(this).height()];
  }

  /** @returns {Game} */
  copy() {
    return games.give(new Game(), games.of(this).copy());
  }

  /** The board as SVG, with numbered stones and marked fouls. */
  svg() {
    return games.of(this).svg();
  }

  /** The board as a diagram. */
  toString() {
    return games.of(this).diagram();
  }

  /** Frees its memory now. The garbage collector does so too, but not during a loop that never awaits. */
  free() {
    games.free(this);
  }
}

/** @param {Size} size */
function sizeText(size) {
  return [size].flat().join("x");
}

/**
 * @param {string} name
 * @param {Moves} moves
 */
function movesText(name, moves) {
  return [moves]
    .flat()
    .map((move) => text(name, move))
    .join(" ");
}

/** @param {string} list */
function words(list) {
  return list ? list.split(" ") : [];
}

// Numbers and names as a player reads them.

/** @import {Color, ReviewedMove} from "./types.js" */

/** @type {Record<string, string>} */
const RULE_TITLES = { standard: "Standard", caro6: "Caro, six wins" };

/** @type {Record<string, string>} */
export const REMARK_SIGNS = { mistake: "?", "missed win": "?!", "losing move": "??" };

/**
 * A point's name keeps its small letter.
 * @param {string} text
 */
export function capital(text) {
  return text.replace(/^[a-z](?!\d)/, (letter) => letter.toUpperCase());
}

/** @param {string} rule */
export function ruleTitle(rule) {
  return RULE_TITLES[rule] ?? capital(rule);
}

/** @param {number} rate */
export function percent(rate) {
  return `${Math.round(100 * rate)}%`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @param {Color} color
 * @returns {Color}
 */
export function other(color) {
  return color === "black" ? "white" : "black";
}

/**
 * @param {Color} color
 * @param {number} rate For `color`.
 */
export function blackRate(color, rate) {
  return color === "black" ? rate : 1 - rate;
}

/** @param {ReviewedMove} move */
export function criticism(move) {
  const better = `${move.best} was better (${percent(move.best_win_rate)}).`;
  return move.explanation ? `${move.move} ${move.explanation}. ${better}` : better;
}

// Points by name, and their places in the drawing, where row 1 is at the bottom.

/** @typedef {{width: number, height: number}} Size */

export const CELL = 100;
/** From the edge of the wood to the outer lines. */
export const MARGIN = 95;

/**
 * @param {string} point
 * @returns {[number, number]}
 */
export function coordinates(point) {
  return [point.charCodeAt(0) - 97, Number(point.slice(1)) - 1];
}

/**
 * @param {number} x
 * @param {number} y
 */
export function pointName(x, y) {
  return `${String.fromCharCode(97 + x)}${y + 1}`;
}

/**
 * @param {string} point
 * @param {Size} size
 * @returns {[number, number]}
 */
export function place(point, size) {
  const [x, y] = coordinates(point);
  return [MARGIN + x * CELL, MARGIN + (size.height - 1 - y) * CELL];
}

/**
 * @param {Size} size
 * @returns {[number, number]}
 */
export function extent(size) {
  return [2 * MARGIN + (size.width - 1) * CELL, 2 * MARGIN + (size.height - 1) * CELL];
}

/**
 * @param {number} x
 * @param {number} y
 * @param {Size} size
 */
export function pointAt(x, y, size) {
  return x >= 0 && x < size.width && y >= 0 && y < size.height ? pointName(x, y) : null;
}

/**
 * @param {DOMPoint} spot In the drawing.
 * @param {Size} size
 */
export function nearestPoint(spot, size) {
  const column = Math.round((spot.x - MARGIN) / CELL);
  const fromTop = Math.round((spot.y - MARGIN) / CELL);
  return pointAt(column, size.height - 1 - fromTop, size);
}

// What lies on the board. Each is drawn around the origin, and moved to its point.

import { svg } from "../dom.js";
import { extent, place } from "./geometry.js";

/** @import {Child} from "../dom.js" */
/** @import {Color, Stone} from "../types.js" */
/** @import {Size} from "./geometry.js" */

/** @typedef {"best" | "good" | "weak" | "win" | "loss" | "unknown"} BadgeKind */
/** @typedef {{point: string, kind: BadgeKind, text?: string}} Badge */

const RADIUS = 47;
const RED = "#d3261c";
const ON_STONE = { black: "#fff", white: "#17181a" };
const BADGE_COLORS = {
  best: "#1565c0",
  good: "#2b6f77",
  weak: "#6f6252",
  win: "#1b7a32",
  loss: "#b8281f",
  unknown: "#6b6b6b",
};

/**
 * @param {string} point
 * @param {Size} size
 * @param {string} kind
 * @param {...Child} shapes
 */
function onPoint(point, size, kind, ...shapes) {
  const transform = `translate(${place(point, size).join(" ")})`;
  return svg("g", { class: kind, "data-point": point, transform }, ...shapes);
}

/**
 * @param {string} text
 * @param {string} color
 */
function caption(text, color) {
  const fontSize = [48, 48, 44, 35][text.length] ?? 27;
  return svg("text", { y: 0.36 * fontSize, fill: color, "font-size": fontSize, "font-weight": 600 }, text);
}

/**
 * @param {Stone} stone
 * @param {Size} size
 * @param {{text: string, isLast: boolean}} marks
 */
export function stonePiece({ point, color }, size, { text, isLast }) {
  const lastColor = color === "black" ? "#ff8a7a" : RED;
  return onPoint(
    point,
    size,
    `stone ${color}${isLast ? " last" : ""}`,
    svg("circle", { cx: 4, cy: 6, r: RADIUS + 6, fill: "url(#shadow)" }),
    svg("circle", { r: RADIUS, fill: `url(#${color})` }),
    text && caption(text, isLast ? lastColor : ON_STONE[color]),
    isLast && !text && svg("circle", { r: 13, fill: lastColor }),
  );
}

/**
 * A stone that is only thought of.
 * @param {Stone} stone
 * @param {Size} size
 * @param {string} kind
 */
export function faintStone({ point, color, number }, size, kind) {
  const fill = color === "black" ? "#1b1c1f" : "#fbfaf7";
  const ring = { stroke: BADGE_COLORS.best, "stroke-width": number ? 5 : 0 };
  return onPoint(
    point,
    size,
    kind,
    svg("circle", { r: RADIUS - 3, fill, "fill-opacity": number ? 0.82 : 0.55, ...ring }),
    number ? caption(String(number), ON_STONE[color]) : null,
  );
}

/** @param {string} text */
function plateText(text) {
  if (!text.endsWith("%")) return caption(text, "#fff");
  const number = svg("text", { y: 15, fill: "#fff", "font-size": 42, "font-weight": 600 }, text.slice(0, -1));
  number.append(svg("tspan", { "font-size": 21 }, "%"));
  return number;
}

/**
 * Without text it is a dot.
 * @param {Badge} badge
 * @param {Size} size
 */
export function badgePiece({ point, kind, text }, size) {
  const rim = { stroke: "#fff", "stroke-opacity": 0.85, "stroke-width": text ? 4 : 0 };
  // Square, so that it is never taken for a numbered stone.
  const shape = text
    ? { x: -43, y: -36, width: 86, height: 72, rx: 16 }
    : { x: -12, y: -12, width: 24, height: 24, rx: 6 };
  const plate = svg("rect", { ...shape, fill: BADGE_COLORS[kind], ...rim });
  return onPoint(point, size, `badge ${kind}`, plate, text && plateText(text));
}

/**
 * @param {string} point
 * @param {Size} size
 */
export function forbiddenMark(point, size) {
  const stroke = { stroke: RED, "stroke-width": 10, "stroke-linecap": "round" };
  return onPoint(point, size, "forbidden", svg("path", { d: "M-20-20l40 40m0-40l-40 40", ...stroke }));
}

/**
 * @param {string} point
 * @param {Size} size
 * @param {string} kind
 * @param {string} stroke
 */
export function ringMark(point, size, kind, stroke) {
  return onPoint(point, size, kind, svg("circle", { r: RADIUS + 1, fill: "none", stroke, "stroke-width": 8 }));
}

/**
 * A move that the record goes on with.
 * @param {{point: string, color: Color}} move
 * @param {Size} size
 */
export function branchMark({ point, color }, size) {
  const rim = { stroke: "#4a3214", "stroke-width": 3 };
  return onPoint(point, size, "branch", svg("circle", { r: 17, fill: `url(#${color})`, ...rim }));
}

/**
 * @param {string} point
 * @param {string} text
 * @param {Size} size
 */
export function labelMark(point, text, size) {
  const backing = svg("circle", { r: 36, fill: "#f6e3b8", "fill-opacity": 0.95 });
  return onPoint(point, size, "label", backing, caption([...text].slice(0, 5).join(""), "#7a1d14"));
}

/**
 * @param {string} point
 * @param {Size} size
 * @param {"allowed" | "excluded"} kind
 */
export function areaMark(point, size, kind) {
  const square = { x: -50, y: -50, width: 100, height: 100 };
  const tint = { fill: kind === "allowed" ? BADGE_COLORS.win : RED, "fill-opacity": 0.25 };
  const stroke = kind === "excluded" && svg("path", { d: "M-50 50L50-50", stroke: RED, "stroke-width": 6 });
  return onPoint(point, size, kind, svg("rect", { ...square, ...tint }), stroke);
}

/**
 * Lines across the whole board, which a finger does not hide.
 * @param {string} point
 * @param {Size} size
 */
export function crosshair(point, size) {
  const [x, y] = place(point, size);
  const [width, height] = extent(size);
  const d = `M${x} 50V${y - 50}m0 100V${height - 50}M50 ${y}H${x - 50}m100 0H${width - 50}`;
  return svg("path", { d, stroke: BADGE_COLORS.best, "stroke-width": 7, "stroke-opacity": 0.75 });
}

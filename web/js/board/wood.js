// The empty board. Its look is in attributes, so that a saved picture needs no style sheet.

import { svg } from "../dom.js";
import { CELL, extent, MARGIN, place, pointName } from "./geometry.js";

/** @import {Size} from "./geometry.js" */

const INK = "#4a3214";

/** @param {[number, string, number?][]} stops An offset, a colour and an opacity each. */
function gradientStops(stops) {
  return stops.map(([offset, color, opacity]) => svg("stop", { offset, "stop-color": color, "stop-opacity": opacity }));
}

export function paints() {
  const lit = { cx: 0.36, cy: 0.3, r: 0.75 };
  // biome-ignore format: a gradient to a line
  return svg("defs", {},
    svg("linearGradient", { id: "wood", x2: 1, y2: 1 }, ...gradientStops([[0, "#ecc884"], [0.55, "#e2b76c"], [1, "#d6a659"]])),
    svg("radialGradient", { id: "black", ...lit }, ...gradientStops([[0, "#66696e"], [0.35, "#26282b"], [1, "#08090a"]])),
    svg("radialGradient", { id: "white", ...lit }, ...gradientStops([[0, "#fff"], [0.55, "#f3f2ee"], [1, "#bfbdb6"]])),
    svg("radialGradient", { id: "shadow" }, ...gradientStops([[0.75, "#2a1800", 0.5], [1, "#2a1800", 0]])),
  );
}

/** @param {Size} size */
function grain(size) {
  const [width, height] = extent(size);
  const streaks = [];
  for (let x = 30, at = 0; x < width - 30; at += 1) {
    // Sines of unrelated periods look irregular, and draw the same board every time.
    const wobble = Math.sin(at * 12.9);
    const bend = Math.round(45 * Math.sin(x / 330) + 8 * wobble);
    const d = `M${x} 0c${bend} ${height * 0.35} ${-bend / 2} ${height * 0.6} 0 ${height}`;
    streaks.push(svg("path", { d, "stroke-width": Math.round(7 + 6 * Math.sin(at * 4.7)) }));
    x += Math.round(26 + 16 * wobble);
  }
  return svg("g", { fill: "none", stroke: "#8a5a1c", "stroke-opacity": 0.055 }, ...streaks);
}

/** @param {Size} size */
function grid(size) {
  const width = (size.width - 1) * CELL;
  const height = (size.height - 1) * CELL;
  let d = "";
  for (let x = CELL; x < width; x += CELL) d += `M${MARGIN + x} ${MARGIN}v${height}`;
  for (let y = CELL; y < height; y += CELL) d += `M${MARGIN} ${MARGIN + y}h${width}`;
  return svg(
    "g",
    { fill: "none", stroke: INK },
    svg("path", { d, "stroke-width": 2.4, "stroke-opacity": 0.8 }),
    svg("rect", { x: MARGIN, y: MARGIN, width, height, "stroke-width": 5 }),
  );
}

/** @param {Size} size */
function starPoints(size) {
  const { width, height } = size;
  const stars = width % 2 && height % 2 ? [pointName((width - 1) / 2, (height - 1) / 2)] : [];
  if (Math.min(width, height) >= 11) {
    stars.push(...[3, width - 4].flatMap((x) => [3, height - 4].map((y) => pointName(x, y))));
  }
  const places = stars.map((point) => place(point, size));
  return places.map(([cx, cy]) => svg("circle", { cx, cy, r: 9, fill: INK }));
}

/** @param {Size} size */
function coordinateLabels(size) {
  const bottom = extent(size)[1] - 13;
  const letters = Array.from({ length: size.width }, (_, x) =>
    svg("text", { x: MARGIN + x * CELL, y: bottom }, pointName(x, 0).charAt(0)),
  );
  const numbers = Array.from({ length: size.height }, (_, y) =>
    svg("text", { x: 27, y: place(pointName(0, y), size)[1] + 11 }, String(y + 1)),
  );
  return svg("g", { class: "coordinates", fill: INK, "font-size": 31 }, ...letters, ...numbers);
}

/**
 * @param {Size} size
 * @param {boolean} hasCoordinates
 */
export function wood(size, hasCoordinates) {
  const [width, height] = extent(size);
  const slab = { width, height, rx: 16 };
  return [
    svg("rect", { ...slab, fill: "url(#wood)" }),
    grain(size),
    svg("rect", { ...slab, class: "dimmer", fill: "#1c1206", opacity: 0 }),
    grid(size),
    ...starPoints(size),
    hasCoordinates && coordinateLabels(size),
  ];
}

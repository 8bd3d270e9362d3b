// Black's win rate along a line of play, to click or drag through.

import { fill, svg } from "./dom.js";
import { percent } from "./words.js";

/** @typedef {{rate?: number | undefined, remark?: string | null | undefined}} Sample */

export class Graph {
  #steps = 1;
  #element;

  /**
   * @param {HTMLElement} element
   * @param {(index: number) => void} onPick The index may lie past the end.
   */
  constructor(element, onPick) {
    this.#element = element;
    /** @param {PointerEvent} event */
    const pick = (event) => {
      const box = element.getBoundingClientRect();
      onPick(Math.max(0, Math.round((this.#steps * (event.clientX - box.left)) / box.width)));
    };
    element.addEventListener("pointerdown", (event) => {
      // What is under the pointer is redrawn, and would take a touch with it.
      element.setPointerCapture(event.pointerId);
      pick(event);
    });
    element.addEventListener("pointermove", (event) => element.hasPointerCapture(event.pointerId) && pick(event));
  }

  /**
   * @param {Sample[]} samples
   * @param {number} current
   */
  draw(samples, current) {
    this.#steps = Math.max(samples.length - 1, 1);
    const rated = samples.flatMap(({ rate, remark }, at) =>
      rate === undefined ? [] : [{ x: (100 * at) / this.#steps, y: 96 - 92 * rate, remark }],
    );
    const curve = rated.map(({ x, y }) => `${x},${y}`).join(" ");
    const ends = `${rated.at(-1)?.x ?? 0},50 ${rated[0]?.x ?? 0},50`;
    const plot = svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
      svg("polygon", { class: "ahead", points: `${curve} ${ends}` }),
      svg("polygon", { class: "behind", points: `${curve} ${ends}` }),
      svg("path", { class: "level", d: "M0 50H100" }),
      svg("polyline", { class: "curve", points: curve }),
      svg("path", { class: "now", d: `M${(100 * current) / this.#steps} 0V100` }),
      ...rated.map(({ x, y, remark }) => remark && svg("path", { class: "remark", d: `M${x} ${y}h0.001` })),
    );
    fill(this.#element, plot);

    const rate = samples[current]?.rate;
    this.#element.ariaValueMax = String(samples.length - 1);
    this.#element.ariaValueNow = String(current);
    this.#element.ariaValueText = `Move ${current}${rate === undefined ? "" : `, Black ${percent(rate)}`}`;
  }
}

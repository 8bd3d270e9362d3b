// Chooses a point by mouse, touch or keys.

import { DOUBLE_TAP_MS } from "../repeats.js";
import { coordinates, nearestPoint, pointAt, pointName } from "./geometry.js";

/** @import {Size} from "./geometry.js" */

/**
 * @typedef {object} Listener
 * @property {() => Size} size
 * @property {() => boolean} confirmsTaps Whether a first tap only shows the point.
 * @property {() => void} onAim
 * @property {(point: string) => void} onChoose
 */

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class BoardInput {
  /** @type {{point: string, by: "mouse" | "touch" | "keys"} | null} */
  aim = null;

  /** @type {string | null} The point that lifting the finger would choose. */
  #armed = null;
  #lastTap = { point: "", time: 0 };
  #drawing;
  #listener;

  /**
   * @param {HTMLElement} frame Takes the focus.
   * @param {SVGSVGElement} drawing
   * @param {Listener} listener
   */
  constructor(frame, drawing, listener) {
    this.#drawing = drawing;
    this.#listener = listener;
    frame.addEventListener("pointerdown", (event) => this.#press(event));
    frame.addEventListener("pointermove", (event) => this.#follow(event));
    frame.addEventListener("pointerup", (event) => this.#release(event));
    frame.addEventListener("pointerleave", () => this.aim?.by === "mouse" && this.#aimAt(null, "mouse"));
    frame.addEventListener("focus", () => this.#aimAt(this.#centre(), "keys"));
    frame.addEventListener("blur", () => this.aim?.by === "keys" && this.#aimAt(null, "keys"));
    frame.addEventListener("keydown", (event) => this.#key(event, frame));
    frame.addEventListener("mousedown", (event) => {
      // The second half of a double click might make the other player's choice.
      if (event.detail > 1) this.#armed = null;
      // With the focus beside the board, the arrow keys go on stepping through the moves.
      event.preventDefault();
      frame.parentElement?.focus({ preventScroll: true });
    });
  }

  /** After the position has changed, a second tap or a resting mouse would mean something else. */
  reset() {
    const point = this.aim?.by === "keys" && pointAt(...coordinates(this.aim.point), this.#listener.size());
    if (!point) this.aim = null;
  }

  #centre() {
    const { width, height } = this.#listener.size();
    return pointName(width >> 1, height >> 1);
  }

  /**
   * @param {string | null} point
   * @param {"mouse" | "touch" | "keys"} by
   */
  #aimAt(point, by) {
    if (point === (this.aim?.point ?? null) && (!point || by === this.aim?.by)) return;
    this.aim = point ? { point, by } : null;
    this.#listener.onAim();
  }

  /** @param {PointerEvent} event */
  #pointUnder(event) {
    const toDrawing = this.#drawing.getScreenCTM()?.inverse();
    const spot = new DOMPoint(event.clientX, event.clientY).matrixTransform(toDrawing);
    return nearestPoint(spot, this.#listener.size());
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const point = this.#pointUnder(event);
    const isShown = this.aim?.by === "touch" && this.aim.point === point;
    const isArmed = event.pointerType !== "touch" || isShown || !this.#listener.confirmsTaps();
    const isDoubleTap = point === this.#lastTap.point && event.timeStamp - this.#lastTap.time < DOUBLE_TAP_MS;
    this.#armed = event.button === 0 && isArmed && !isDoubleTap ? point : null;
    this.#follow(event);
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    this.#aimAt(this.#pointUnder(event), event.pointerType === "touch" ? "touch" : "mouse");
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const point = this.#pointUnder(event);
    if (point && point === this.#armed) {
      if (event.pointerType === "touch") this.#lastTap = { point, time: event.timeStamp };
      this.#aimAt(null, "mouse");
      this.#listener.onChoose(point);
    }
    this.#armed = null;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {HTMLElement} frame
   */
  #key(event, frame) {
    const point = this.aim?.point ?? this.#centre();
    const step = STEPS[event.key];
    if (step) {
      const [x, y] = coordinates(point);
      this.#aimAt(pointAt(x + step[0], y + step[1], this.#listener.size()) ?? point, "keys");
    } else if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) this.#listener.onChoose(point);
    } else if (event.key === "Escape") {
      frame.parentElement?.focus({ preventScroll: true });
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
}

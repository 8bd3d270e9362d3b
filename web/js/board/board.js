// Draws a scene as SVG, in layers that are each redrawn only when they change.

import { fill, svg } from "../dom.js";
import { extent } from "./geometry.js";
import {
  areaMark,
  badgePiece,
  branchMark,
  crosshair,
  faintStone,
  forbiddenMark,
  labelMark,
  ringMark,
  stonePiece,
} from "./pieces.js";
import { paints, wood } from "./wood.js";

/** @import {Child} from "../dom.js" */
/** @import {Stone} from "../types.js" */
/** @import {Size} from "./geometry.js" */
/** @import {Badge} from "./pieces.js" */

/**
 * @typedef {object} Scene
 * @property {Size} size
 * @property {Stone[]} stones
 * @property {boolean} [numbers]
 * @property {boolean} [coordinates]
 * @property {string | null} [last]
 * @property {string[]} [row]
 * @property {string[]} [forbidden]
 * @property {string[]} [allowed]
 * @property {string[]} [excluded]
 * @property {[string, string][]} [labels]
 * @property {Stone[]} [branches]
 * @property {Badge[]} [badges]
 * @property {string[]} [offers] Fifth moves.
 * @property {Stone[]} [preview]
 * @property {Stone | null} [ghost]
 * @property {string | null} [cursor]
 */

const LETTERING = { "font-family": "Inter, system-ui, sans-serif", "text-anchor": "middle" };

export class Board {
  /** @type {Map<string, {group: SVGElement, key: string}>} */
  #layers = new Map();

  element = svg("svg", LETTERING, paints());
  #backdrop = this.element;

  /** @param {HTMLElement} [frame] Without one, `element` is a whole picture. */
  constructor(frame) {
    if (!frame) return;
    // The wood is slow to paint, and in a drawing of its own it is painted once.
    this.#backdrop = svg("svg", LETTERING);
    frame.append(this.#backdrop, this.element);
  }

  /** @param {Scene} scene */
  draw(scene) {
    const {
      size,
      coordinates = true,
      allowed = [],
      excluded = [],
      badges = [],
      offers = [],
      preview = [],
      ghost,
      cursor,
    } = scene;
    this.#layer("wood", [size, coordinates], () => {
      for (const part of [this.#backdrop, this.element]) part.setAttribute("viewBox", `0 0 ${extent(size).join(" ")}`);
      return wood(size, coordinates);
    });
    this.#layer("area", [size, allowed, excluded], () => [
      ...allowed.map((point) => areaMark(point, size, "allowed")),
      ...excluded.map((point) => areaMark(point, size, "excluded")),
    ]);
    this.#drawStones(scene);
    this.#drawMarks(scene);
    this.#layer("advice", [size, badges, offers, preview], () => [
      ...offers.map((point) => faintStone({ point, color: "black", number: 5 }, size, "offer")),
      ...badges.map((badge) => badgePiece(badge, size)),
      ...preview.map((stone) => faintStone(stone, size, "preview")),
    ]);
    this.#layer("pointer", [size, ghost, cursor], () => [
      ghost && faintStone(ghost, size, "ghost"),
      cursor && crosshair(cursor, size),
      cursor && ringMark(cursor, size, "cursor", "#1565c0"),
    ]);
  }

  /** @param {Scene} scene */
  #drawStones({ size, stones, numbers, last, labels = [] }) {
    const labelled = new Map(labels);
    /** @param {Stone} stone */
    const text = (stone) => labelled.get(stone.point)?.slice(0, 5) ?? String((numbers && stone.number) || "");
    this.#layer("stones", [size, stones, numbers, last, labels], () =>
      stones.map((stone) => stonePiece(stone, size, { text: text(stone), isLast: stone.point === last })),
    );
  }

  /** @param {Scene} scene */
  #drawMarks({ size, stones, row = [], forbidden = [], labels = [], branches = [] }) {
    const onEmpty = labels.filter(([point]) => !stones.some((stone) => stone.point === point));
    this.#layer("marks", [size, row, forbidden, onEmpty, branches], () => [
      ...branches.map((move) => branchMark(move, size)),
      ...onEmpty.map(([point, text]) => labelMark(point, text, size)),
      ...forbidden.map((point) => forbiddenMark(point, size)),
      ...row.map((point) => ringMark(point, size, "row", "#d3261c")),
    ]);
  }

  /**
   * @param {string} name
   * @param {unknown} content All that the layer depends on.
   * @param {() => Child[]} build
   */
  #layer(name, content, build) {
    const parent = name === "wood" ? this.#backdrop : this.element;
    const layer = this.#layers.get(name) ?? { group: parent.appendChild(svg("g")), key: "" };
    const key = JSON.stringify(content);
    if (layer.key !== key) fill(layer.group, ...build());
    this.#layers.set(name, { ...layer, key });
  }
}

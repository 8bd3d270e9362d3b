// Starts the WebAssembly module, gives it networks, and pairs each object with its half in there.

import start from "../build/fivefold.js";

/** @import {RawGame} from "../build/fivefold.js" */

/** @param {URL} url */
async function load(url) {
  if (url.protocol === "file:") {
    // Not an import, which a bundler for pages would try to follow.
    const files = Reflect.get(globalThis, "process")?.getBuiltinModule("node:fs/promises");
    if (files) return /** @type {Uint8Array<ArrayBuffer>} */ (await files.readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

await start({ module_or_path: await load(new URL("../build/fivefold_bg.wasm", import.meta.url)) });

/** @type {Set<string>} */
const suppliedRules = new Set();

/** @param {RawGame} game */
export async function supplyNetwork(game) {
  if (suppliedRules.has(game.rule())) return;
  game.supply_network(await load(new URL(`../build/networks/${game.network_file()}`, import.meta.url)));
  suppliedRules.add(game.rule());
}

/** @template {{free(): void}} Raw */
export class Halves {
  /** @type {WeakMap<object, Raw>} */
  #halves = new WeakMap();
  #noun;

  /** @param {string} noun */
  constructor(noun) {
    this.#noun = noun;
  }

  /** @param {object} owner */
  of(owner) {
    const half = this.#halves.get(owner);
    if (!half) throw new TypeError(`expected ${this.#noun} that has not been freed`);
    return half;
  }

  /**
   * @template {object} Owner
   * @param {Owner} owner
   * @param {Raw} half
   */
  give(owner, half) {
    this.free(owner);
    this.#halves.set(owner, half);
    return owner;
  }

  /** @param {object} owner */
  free(owner) {
    this.#halves.get(owner)?.free();
    this.#halves.delete(owner);
  }
}

/** @type {Halves<RawGame>} */
export const games = new Halves("a Game");

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** A path in the checkout. */
export const own = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** What the command says, less the keys that cannot be the same. */
export function command(...words) {
  const tool = process.env.FIVEFOLD ?? own("target/debug/fivefold");
  return comparable(JSON.parse(execFileSync(tool, [...words.map(String), "--json"], { encoding: "utf8" })));
}

export function comparable({ input: _input, time_ms: _time, ...rest }) {
  return rest;
}

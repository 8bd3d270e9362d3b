// WebAssembly trusts the types that it is given, so they are checked here. The ranges are checked there.

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {string}
 */
export function text(name, value) {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string, not ${typeof value}`);
  return value;
}

/**
 * A misspelt limit would otherwise be ignored.
 * @template {object} T
 * @param {T} given
 * @param {Record<string, "boolean" | "number" | "string" | "any">} types
 * @returns {T}
 */
export function options(given, types) {
  if (typeof given !== "object" || given === null) throw new TypeError("the options must be an object");
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(types, name)) {
      throw new TypeError(`${name} is not one of the options ${Object.keys(types).join(", ")}`);
    }
    if (!["any", typeof value].includes(types[name]) && value !== undefined) {
      throw new TypeError(`${name} must be a ${types[name]}, not ${value === null ? null : typeof value}`);
    }
  }
  return given;
}

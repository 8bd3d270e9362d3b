// Assignments that can be taken back. Every edit of a study is made of them.

/**
 * `values` holds what `target` does not have now, so one swap undoes a change and another redoes it.
 * @typedef {{target: Record<string, unknown>, values: Record<string, unknown>}} Change
 */

/** @type {Change[] | null} */
let recording = null;

/** @param {Change} change */
function swap({ target, values }) {
  for (const key of Object.keys(values)) [target[key], values[key]] = [values[key], target[key]];
}

/**
 * An array or an object in a study is replaced by this, and never changed in place.
 * @template {object} T
 * @param {T} target
 * @param {Partial<T>} values
 */
export function set(target, values) {
  const change = /** @type {Change} */ ({ target, values: { ...values } });
  swap(change);
  recording?.push(change);
}

/**
 * Undoes the changes, or redoes them if they are undone.
 * @param {Change[]} changes
 */
export function toggle(changes) {
  changes.reverse().forEach(swap);
}

/**
 * Collects what `work` sets. If it fails, nothing has changed.
 * @template T
 * @param {() => T | Promise<T>} work
 * @returns {Promise<[Change[], T]>}
 */
export async function record(work) {
  /** @type {Change[]} */
  const changes = [];
  recording = changes;
  try {
    return [changes, await work()];
  } catch (error) {
    toggle(changes);
    throw error;
  } finally {
    recording = null;
  }
}

/**
 * Both as one list, without the values in between.
 * @param {Change[]} earlier
 * @param {Change[]} later
 */
export function merged(earlier, later) {
  /** @param {Change} change */
  const isCovered = ({ target, values }) =>
    earlier.some((first) => first.target === target && Object.keys(values).every((key) => key in first.values));
  return [...earlier, ...later.filter((change) => !isCovered(change))];
}

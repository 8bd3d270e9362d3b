// A long search on an engine of its own, which goes on while the user steps, analyses or plays.

import { byId } from "./dom.js";
import { Searcher } from "./engine.js";
import { complain, tell } from "./messages.js";
import { act, on, study } from "./study.js";
import { pathTo } from "./tree.js";

/** @import {TreeNode} from "./tree.js" */
/** @import {Request} from "./types.js" */

/** @param {TreeNode} node */
function describe(node) {
  /** @param {TreeNode} step */
  const stones = ({ turn, properties }) => [turn, properties?.filter(([name]) => /^A[BWE]$/.test(name)) ?? []];
  return JSON.stringify([study.tree.rule, pathTo(node).map(stones)]);
}

export class BackgroundSearch {
  #searcher = new Searcher();
  /** @type {{isValid: () => boolean} | null} */
  #task = null;
  #tab;
  #onChange;

  /**
   * @param {string} tab The id of the tab that shows that it runs.
   * @param {string} title
   * @param {() => void} onChange Called when it starts and when it ends.
   */
  constructor(tab, title, onChange) {
    this.#tab = tab;
    this.#onChange = onChange;
    on(["leave"], () => this.stop());
    on(["position"], () => {
      if (!this.#task || this.#task.isValid()) return;
      this.stop();
      tell(`${title} has stopped, since its moves or its rule changed`);
    });
  }

  get isRunning() {
    return this.#task !== null;
  }

  /** @param {{isValid: () => boolean} | null} task */
  #setTask(task) {
    this.#task = task;
    byId(this.#tab).classList.toggle("working", this.isRunning);
    // In its turn, when no edit is half made.
    act(this.#onChange);
  }

  stop() {
    this.#searcher.stop();
    if (this.#task) this.#setTask(null);
  }

  /**
   * Neither listener hears anything once the line to `node` is turned, or is under another rule.
   * @param {TreeNode} node
   * @param {Request} job
   * @param {{onProgress: (progress: any) => void, onResult: (result: any) => unknown}} listeners
   */
  async run(node, job, { onProgress, onResult }) {
    const { tree } = study;
    const line = describe(node);
    const task = { isValid: () => study.tree === tree && describe(node) === line };
    this.#setTask(task);
    const result = await this.#searcher.search(job, (step) => task.isValid() && onProgress(step)).catch(complain);
    await act(() => {
      if (this.#task !== task) return;
      this.#setTask(null);
      return result && task.isValid() && onResult(result);
    });
  }
}

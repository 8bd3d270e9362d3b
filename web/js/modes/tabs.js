// The modes of the board, and the tabs that switch between them.

import { byId } from "../dom.js";
import { stop } from "../engine.js";
import { complain } from "../messages.js";
import { act, announce, goTo, on, study } from "../study.js";

/** @import {Scene} from "../board/board.js" */
/** @import {ModeName} from "../study.js" */
/** @import {Color, Position} from "../types.js" */

/**
 * @typedef {object} Mode
 * @property {() => unknown} refresh Called for each new position, with the engine idle.
 * @property {(move: string) => unknown} choose
 * @property {() => boolean} [triesMoves] Whether a new move is only tried, and stays out of the record.
 * @property {() => boolean} [marksPoints] Whether a click marks a point and plays no move, so that one tap is enough.
 * @property {() => Position | undefined} [position] What the board shows in place of the study's.
 * @property {() => Partial<Scene>} [marks]
 * @property {(point: string) => string[] | undefined} [lineFrom] What to preview while a point is aimed at.
 * @property {() => Color | null} [nextStone]
 * @property {() => string | undefined} [status]
 * @property {() => boolean} [hidesRatings]
 */

/** @type {Record<ModeName, Mode>} */
let modes;

export function mode() {
  return modes[study.mode];
}

/** @param {ModeName} name */
export async function switchTo(name) {
  study.mode = name;
  byId("side").scrollTop = 0;
  if (name === "play" && study.match) await goTo(study.match.tip);
  else announce("position");
}

/** @param {Record<ModeName, Mode>} all */
export function initTabs(all) {
  modes = all;
  const tabs = [...byId("tabs").querySelectorAll("button")];
  for (const tab of tabs) {
    tab.addEventListener("click", () => act(() => switchTo(/** @type {ModeName} */ (tab.value))));
  }
  on(["leave"], stop);
  on(["position"], async () => {
    document.body.dataset.mode = study.mode;
    for (const tab of tabs) tab.ariaPressed = String(tab.value === study.mode);
    for (const name of Object.keys(modes)) byId(`${name}-panel`).hidden = name !== study.mode;
    stop();
    try {
      await mode().refresh();
    } catch (error) {
      complain(error);
    }
  });
}

// The address bar holds the position. The tab's history holds the study, so that a reload finds all of it.

import { call } from "./engine.js";
import { complain } from "./messages.js";
import { entries, isKept } from "./storage.js";
import { resume } from "./studies.js";
import { act, newStudy, on, openStudy, position, study } from "./study.js";

/** @import {Opened} from "./types.js" */

/** Browsers refuse a page that changes its address several times a second for long. */
const PAUSE_MS = 350;
/** Chromium drops the history's state if the address changes as a reload begins, so the study is noted here too. */
const TAB_KEY = "fivefold-tab-study";

let isPausing = false;

export function currentLink() {
  return new URL(`#${position.link}`, location.href).href;
}

function update() {
  const isSameStudy = history.state?.study === study.id;
  if (isSameStudy && (isPausing || location.hash === `#${position.link}`)) return;
  history.replaceState({ study: study.id }, "", currentLink());
  isPausing = true;
  setTimeout(() => {
    isPausing = false;
    update();
  }, PAUSE_MS);
  try {
    sessionStorage.setItem(TAB_KEY, study.id);
  } catch {
    // Without storage there is no study to find again.
  }
}

function studyBeforeReload() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  try {
    return !study && navigation?.type === "reload" ? sessionStorage.getItem(TAB_KEY) : null;
  } catch {
    return null;
  }
}

/**
 * Without the full stop or the bracket of a sentence that it stood in, which an address bar may have encoded.
 * @param {string} link
 */
function trimmed(link) {
  const end = link.search(/[^\w=&-]/);
  const rest = link.slice(end).replace(/%[\da-f]{2}/gi, "");
  return end < 0 || /\w/.test(rest) ? link : link.slice(0, end);
}

/**
 * @param {string} link What follows the `#`.
 * @param {string} [name]
 */
export async function openLink(link, name) {
  /** @type {Opened} */
  const { record, at } = await call({ do: "link", link: trimmed(link) }).catch((error) => {
    throw new Error(`The link cannot be opened: ${error.message}`);
  });
  await openStudy(newStudy(record, at, name));
}

/** Opens what the address names, and says whether it did. */
export async function followAddress() {
  const link = trimmed(location.hash.slice(1));
  const id = history.state?.study;
  if (study && (id === study.id || link === position.link)) return true;
  try {
    const stored = await entries().catch(() => []);
    const latest = stored.find(isKept);
    const wanted = id ?? studyBeforeReload();
    const known = wanted ? stored.find((entry) => entry.id === wanted) : latest?.link === link && latest;
    if (known) await resume(known.id);
    else if (link) await openLink(link);
    return Boolean(known || link);
  } catch (error) {
    complain(error);
    return false;
  }
}

export function initAddress() {
  on(["position"], update);
  addEventListener("popstate", () => act(() => followAddress().then(update)));
}

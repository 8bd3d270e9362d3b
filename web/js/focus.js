// Keeps the focus near where it was when its control goes away, and the arrow keys for the moves.

import { byId } from "./dom.js";

/** @type {HTMLElement[]} The control that has the focus, and what lay around it. */
let chain = [];

/** @param {HTMLElement} element */
function isUsable(element) {
  return element.isConnected && element.checkVisibility() && !element.matches(":disabled");
}

/** To the panel around it and not to another button, which a repeated Enter would press. */
function rescue() {
  const [control, ...around] = chain;
  if (
    !control ||
    isUsable(control) ||
    ![control, document.body].includes(/** @type {any} */ (document.activeElement))
  ) {
    return;
  }
  const panel = around.find((element) => element.matches("[tabindex='-1']") && isUsable(element));
  (panel ?? byId("table")).focus({ preventScroll: true });
}

export function initFocus() {
  document.addEventListener("focusin", (event) => {
    chain = event.composedPath().filter((step) => step instanceof HTMLElement);
  });
  const attributeFilter = ["hidden", "disabled", "open", "class", "data-mode"];
  new MutationObserver(rescue).observe(document.body, { subtree: true, childList: true, attributeFilter });

  // A menu that kept the focus after a choice with the mouse would take the next arrow key for itself.
  for (const menu of document.querySelectorAll(":is(header, main) select")) {
    let isByKeys = false;
    for (const kind of ["keydown", "pointerdown", "blur"]) {
      menu.addEventListener(kind, () => {
        isByKeys = kind === "keydown";
      });
    }
    menu.addEventListener("change", () => isByKeys || byId("table").focus({ preventScroll: true }));
  }
}

// One message at a time, which the next edit or study ends.

import { button, byId, fill, html } from "./dom.js";
import { capital } from "./words.js";

const NOTE_MS = 6000;
const ERROR_MS = 12_000;

let timer = 0;

export function dismiss() {
  fill(byId("message"));
}

/**
 * @param {string} text
 * @param {{isError?: boolean, undo?: () => unknown}} options
 */
export function tell(text, { isError = false, undo } = {}) {
  const box = html(
    "div",
    { class: isError ? "toast error" : "toast" },
    html("span", {}, capital(text)),
    undo && button("Undo", undo),
    button("×", () => {}, { "aria-label": "Dismiss" }),
  );
  box.addEventListener("click", (event) => event.target instanceof HTMLButtonElement && box.remove());
  // An open dialog hides everything outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(byId("message"));
  fill(byId("message"), box);
  clearTimeout(timer);
  timer = setTimeout(dismiss, isError || undo ? ERROR_MS : NOTE_MS);
}

/** @param {unknown} error */
export function complain(error) {
  tell(error instanceof Error ? error.message : String(error), { isError: true });
}

document.addEventListener("close", () => document.body.append(byId("message")), { capture: true });

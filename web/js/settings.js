// The user's preferences. Each is a control in the page, marked `data-setting`, whose first value is the default.

import { field } from "./dom.js";
import { act, announce } from "./study.js";

const KEY = "fivefold-settings";
const VERSION = 1;

function controls() {
  return /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("[data-setting]")]);
}

/** @param {string} id */
export function isOn(id) {
  return field(id).checked;
}

/** @param {string} id */
export function amount(id) {
  return Number(field(id).value);
}

/** @returns {Record<string, unknown>} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}").values ?? {};
  } catch {
    return {};
  }
}

function applyTheme() {
  document.documentElement.dataset.theme = field("theme").value;
}

/** @param {HTMLInputElement} control */
function store(control) {
  const values = { ...stored(), [control.id]: control.type === "checkbox" ? control.checked : control.value };
  localStorage.setItem(KEY, JSON.stringify({ version: VERSION, values }));
}

/** Must follow the filling of the lists of options. */
export function initSettings() {
  const values = stored();
  for (const control of controls()) {
    const value = values[control.id];
    const isOption = [...control.querySelectorAll("option")].some((option) => option.value === value);
    if (typeof value === "boolean") control.checked = value;
    else if (isOption) control.value = String(value);
    control.addEventListener("change", () => {
      applyTheme();
      act(() => announce(control.dataset.setting === "search" ? "position" : "view"));
      store(control);
    });
  }
  applyTheme();
}

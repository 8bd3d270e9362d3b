// The list of stored studies, in the dialog for opening.

import { flush } from "../autosave.js";
import { button, byId, dialog, fill, html, onClick, setText } from "../dom.js";
import { tell } from "../messages.js";
import { entries, isKept, purge } from "../storage.js";
import { DELETED_DAYS, discard, rename, restore, resume } from "../studies.js";
import { act, MAX_NAME, study } from "../study.js";
import { count, ruleTitle } from "../words.js";
import { exportAll } from "./saving.js";
import { openEmptyBoard } from "./starting.js";

/** @import {Entry} from "../storage.js" */

/** @param {() => Promise<unknown>} change */
function changeList(change) {
  return act(() => change().finally(listStudies));
}

/** @param {Entry} entry */
function facts({ id, rule, size, moves, time }) {
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const parts = [`${ruleTitle(rule)} ${size.replace("x", "×")}`, count(moves, "move"), id === study.id ? "open" : when];
  return html("small", {}, parts.join(" · "));
}

/**
 * @param {Entry} entry
 * @param {HTMLElement} row
 */
function askName(entry, row) {
  const input = html("input", { value: entry.name, maxlength: MAX_NAME, "aria-label": "Name" });
  const form = html("form", {}, input, html("button", { type: "submit" }, "Rename"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    changeList(() => rename(entry.id, input.value.trim() || entry.name));
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    act(listStudies);
  });
  fill(row, form);
  input.focus();
  input.select();
}

/** @param {Entry} entry */
async function deleteStudy({ id, name }) {
  if (id === study.id) await openEmptyBoard(study.tree.rule, study.tree.size);
  await discard(id);
  tell(`Deleted “${name}”`, { undo: () => changeList(() => restore(id)) });
}

/** @param {Entry} entry */
function studyRow(entry) {
  const { id, name } = entry;
  const row = html("li");
  const open = button(name, () => act(() => resume(id).then(() => dialog("open-dialog").close())));
  open.append(facts(entry));
  fill(
    row,
    open,
    button("✎", () => askName(entry, row), { "aria-label": `Rename ${name}`, title: "Rename" }),
    button("×", () => changeList(() => deleteStudy(entry)), { "aria-label": `Delete ${name}`, title: "Delete" }),
  );
  return row;
}

/** @param {Entry} entry */
function deletedRow(entry) {
  const undo = () => changeList(() => restore(entry.id));
  const label = { "aria-label": `Restore ${entry.name}`, class: "word" };
  return html("li", {}, html("span", {}, entry.name, facts(entry)), button("Restore", undo, label));
}

export async function listStudies() {
  flush();
  const all = await entries();
  const kept = all.filter(isKept);
  const deleted = all.filter((entry) => !kept.includes(entry));
  byId("studies-section").hidden = !all.length;
  byId("export-all").hidden = !kept.length;
  byId("deleted-section").hidden = !deleted.length;
  setText("deleted-heading", `Deleted, and kept for ${DELETED_DAYS} days (${deleted.length})`);
  fill(byId("studies"), ...kept.map(studyRow));
  fill(byId("deleted"), ...deleted.map(deletedRow));
  byId("storage-risk").hidden = (await navigator.storage?.persisted?.().catch(() => false)) ?? false;
}

export function initStudyList() {
  onClick("export-all", () => act(exportAll));
  onClick("purge", () => changeList(() => purge(Date.now())));
}

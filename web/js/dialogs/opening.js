// Opening a record: from a file, a drop, pasted text, or the games that this browser has stored.

import { openLink } from "../address.js";
import { resume } from "../autosave.js";
import { button, byId, dialog, field, fill, html, onClick, setText } from "../dom.js";
import { call } from "../engine.js";
import { dismiss, tell } from "../messages.js";
import { entries, forget } from "../storage.js";
import { act, newStudy, openStudy, study } from "../study.js";
import { count } from "../words.js";

/** @import {Entry} from "../storage.js" */
/** @import {Opened} from "../types.js" */

/** @typedef {{name: string, bytes: Uint8Array, encoding: string | null}} Source */
/** @typedef {{games: [number, string][], matches: number}} Listing */

const MAX_FILE_MB = 200;
/** The engine at level 4 against itself. */
const EXAMPLE =
  "v=1&rule=renju&moves=h8i7g8f8h9f7h7h10f9i6g9i9i8g10g6f5j8k8e9d9g5g7e10d11e11e8j11j9d8f10i10k12f4h5g4l9j7k6h4k9m9k10k11k7";

/** @type {Source | null} The file whose games are listed. */
let listed = null;

/**
 * @param {Opened} opened
 * @param {string} [id]
 */
export async function show({ record, at, notes }, id) {
  const next = newStudy(record, at);
  await openStudy({ ...next, id: id ?? next.id });
  for (const open of document.querySelectorAll("dialog")) open.close();
  if (notes.length) tell(notes.join("; "));
  else dismiss();
}

/**
 * @param {Source} source
 * @param {{game?: number, filter?: string}} which
 */
async function read(source, which = {}) {
  const { name, bytes, encoding } = source;
  // The overrides stand in the dialog, and apply only while the user sees them.
  const isChosen = dialog("open-dialog").open;
  const [rule, size] = ["open-rule", "open-size"].map((id) => (isChosen && field(id).value) || null);
  const request = { do: "read", name, rule, size, encoding, default_rule: study.tree.rule, ...which };
  /** @type {Opened | Listing} */
  const reply = await call(request, bytes).catch((error) => {
    throw new Error(`Cannot open ${name || "the text"}: ${error.message}`);
  });
  if ("record" in reply) return show(reply);
  listed = source;
  listGames(source, reply);
  if (which.filter === undefined) field("game-filter").value = "";
  dialog("games-dialog").showModal();
}

/**
 * @param {Source} source
 * @param {Listing} listing
 */
function listGames(source, { games, matches }) {
  const rest = matches > games.length ? `; the first ${games.length} are listed` : "";
  setText("game-count", count(matches, "game") + rest);
  const items = games.map(([game, title]) => button(title, () => act(() => read(source, { game }))));
  fill(byId("games"), ...items.map((item) => html("li", {}, item)));
}

/** @param {File} file */
async function openFile(file) {
  if (file.size > MAX_FILE_MB * 1e6) throw new Error(`Cannot open ${file.name}: the limit is ${MAX_FILE_MB} MB`);
  const encoding = (dialog("open-dialog").open && field("open-encoding").value) || null;
  await read({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()), encoding });
}

/** @param {string} text */
async function openText(text) {
  const link = text.trim().match(/^\S*#(v=\S*)$/)?.[1];
  if (!link) return read({ name: "", bytes: new TextEncoder().encode(text), encoding: "utf-8" });
  await openLink(link);
  dialog("open-dialog").close();
}

/** @param {DataTransfer | null} data */
function openTransfer(data) {
  const file = data?.files[0];
  const text = data?.getData("text/plain");
  if (file) act(() => openFile(file));
  else if (text) act(() => openText(text));
}

/** @param {Entry} entry */
function recentItem(entry) {
  const when = new Date(entry.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const open = button(entry.title, () => act(() => resume(entry).then(() => dialog("open-dialog").close())));
  open.append(html("small", {}, when));
  const drop = () => confirm(`Forget “${entry.title}”?`) && act(() => forget(entry.id).then(listRecent));
  return html("li", {}, open, button("×", drop, { "aria-label": `Forget ${entry.title}` }));
}

async function listRecent() {
  const others = (await entries().catch(() => [])).filter(({ id }) => id !== study.id);
  byId("recent-section").hidden = !others.length;
  fill(byId("recent"), ...others.map(recentItem));
}

export function initOpening() {
  for (const id of ["open", "welcome-open"]) {
    onClick(id, () => act(() => listRecent().then(() => dialog("open-dialog").showModal())));
  }
  onClick("welcome-example", () => act(() => openLink(EXAMPLE)));
  onClick("choose-file", () => byId("file").click());
  onClick("open-text", () => act(() => openText(field("pasted").value)));
  byId("file").addEventListener("change", () => {
    const file = field("file").files?.[0];
    // Emptied, so that the same file can be chosen again.
    field("file").value = "";
    if (file) act(() => openFile(file));
  });
  byId("game-filter").addEventListener("change", () => {
    act(() => listed && read(listed, { filter: field("game-filter").value }));
  });
  /** @param {Event} event */
  const isInText = ({ target }) => target instanceof Element && target.matches("textarea, input[type=search]");
  document.addEventListener("paste", (event) => isInText(event) || openTransfer(event.clipboardData));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (isInText(event) && !event.dataTransfer?.files.length) return;
    event.preventDefault();
    openTransfer(event.dataTransfer);
  });
}

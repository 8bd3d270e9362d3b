// Opening a record: from a file, a drop or pasted text.

import { openLink } from "../address.js";
import { chosenFiles, MAX_FILE_MB, onFiles } from "../collections.js";
import { button, byId, dialog, field, fill, html, onClick, setText } from "../dom.js";
import { call } from "../engine.js";
import { tell } from "../messages.js";
import { openGames } from "../modes/explore.js";
import { openPuzzles } from "../modes/puzzle.js";
import { act, newStudy, openStudy, study } from "../study.js";
import { count } from "../words.js";
import { listStudies } from "./study-list.js";

/** @import {Files} from "../collections.js" */
/** @import {Opened} from "../types.js" */

/** @typedef {{name: string, bytes: Uint8Array<ArrayBuffer>, rule: string | null, size: string | null, encoding: string | null}} Source */
/** @typedef {{games: [number, string][], matches: number}} Listing */

const OVERRIDES = ["open-rule", "open-size", "open-encoding"];
/** The engine at level 4 against itself. */
const EXAMPLE =
  "v=1&rule=renju&moves=h8i7g8f8h9f7h7h10f9i6g9i9i8g10g6f5j8k8e9d9g5g7e10d11e11e8j11j9d8f10i10k12f4h5g4l9j7k6h4k9m9k10k11k7";

/** @type {Source | null} The file whose games are listed. */
let listed = null;

/**
 * @param {Opened} opened
 * @param {string} name Empty if the record has none.
 * @param {string} [id]
 */
export async function show({ record, at, notes }, name, id) {
  const next = newStudy(record, at, name || undefined);
  await openStudy({ ...next, id: id ?? next.id });
  for (const open of document.querySelectorAll("dialog")) open.close();
  if (notes.length) tell(notes.join("; "));
}

/**
 * A file's one game takes the file's name. One of several takes its own, if it has one.
 * @param {string} file
 * @param {Opened} opened
 * @param {number | undefined} game
 */
function studyName(file, { record }, game) {
  const stem = file.replace(/(?<=.)\.\w+$/, "");
  const own = record.nodes[0].properties?.find(([key]) => key === "GN")?.[1].trim() ?? "";
  return game === undefined ? stem || own : own || (stem && `${stem} ${game + 1}`);
}

/** They are empty unless the user sees them. */
function overrides() {
  const [rule, size, encoding] = OVERRIDES.map((id) => field(id).value || null);
  return { rule, size, encoding };
}

function clearOverrides() {
  for (const id of OVERRIDES) field(id).value = "";
  byId("overrides").removeAttribute("open");
}

/**
 * @param {Source} source
 * @param {{game?: number, filter?: string}} which
 */
async function read(source, which = {}) {
  const { bytes, ...reading } = source;
  const { name } = source;
  const request = { do: "read", ...reading, default_rule: study.tree.rule, ...which };
  /** @type {Opened | Listing | {puzzles: true}} */
  const reply = await call(request, bytes).catch((error) => {
    throw new Error(`Cannot open ${name || "the text"}: ${error.message}`);
  });
  if ("record" in reply) return show(reply, studyName(name, reply, which.game));
  if ("puzzles" in reply) return openAll(source, openPuzzles);
  listed = source;
  listGames(source, reply);
  if (which.filter === undefined) field("game-filter").value = "";
  dialog("games-dialog").showModal();
}

/**
 * @param {Source} source
 * @param {(files: Files) => Promise<void>} open
 */
async function openAll({ name, bytes, ...overruled }, open) {
  await open(chosenFiles([new File([bytes], name)], overruled));
  for (const each of document.querySelectorAll("dialog")) each.close();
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
  await read({ ...overrides(), name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
}

/** @param {string} text */
async function openText(text) {
  if (!text.trim()) throw new Error("Type or paste some moves, an SGF text or a link first");
  const link = text.trim().match(/^\S*#(v=\S*)$/)?.[1];
  if (!link) return read({ ...overrides(), name: "", bytes: new TextEncoder().encode(text), encoding: "utf-8" });
  await openLink(link);
  dialog("open-dialog").close();
}

/** @param {DataTransfer | null} data */
function openTransfer(data) {
  const files = [...(data?.files ?? [])];
  const text = data?.getData("text/plain");
  if (files.length > 1) act(() => openGames(chosenFiles(files, overrides())));
  else if (files.length) act(() => openFile(files[0]));
  else if (text) act(() => openText(text));
}

export function initOpening() {
  for (const id of ["open", "welcome-open"]) {
    onClick(id, () => act(() => listStudies().then(() => dialog("open-dialog").showModal())));
  }
  onClick("welcome-example", () => act(() => openLink(EXAMPLE, "Example")));
  byId("open-dialog").addEventListener("close", clearOverrides);
  byId("overrides").addEventListener("toggle", () => byId("overrides").hasAttribute("open") || clearOverrides());
  onClick("choose-file", () => byId("file").click());
  onClick("open-text", () => act(() => openText(field("pasted").value)));
  onFiles(field("file"), ([file]) => act(() => openFile(file)));
  onClick("games-explore", () => act(() => listed && openAll(listed, openGames)));
  onClick("games-solve", () => act(() => listed && openAll(listed, openPuzzles)));
  byId("game-filter").addEventListener("change", () => {
    act(() => listed && read(listed, { filter: field("game-filter").value }));
  });
  /** @param {Event} event */
  const isInText = ({ target }) =>
    target instanceof Element && target.matches("textarea, input:not([type=checkbox], [type=radio])");
  document.addEventListener("paste", (event) => isInText(event) || openTransfer(event.clipboardData));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (isInText(event) && !event.dataTransfer?.files.length) return;
    event.preventDefault();
    openTransfer(event.dataTransfer);
  });
}

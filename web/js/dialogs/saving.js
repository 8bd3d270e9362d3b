// Saving the record as a file, the board as a picture, and the position as a link.

import { currentLink } from "../address.js";
import { unannotated } from "../annotations.js";
import { flush } from "../autosave.js";
import { Board } from "../board/board.js";
import { extent } from "../board/geometry.js";
import { byId, dialog, field, html, onClick, setText } from "../dom.js";
import { exchange } from "../engine.js";
import { toFile, triedCount } from "../file-record.js";
import { tell } from "../messages.js";
import { entries, isKept, load } from "../storage.js";
import { rename } from "../studies.js";
import { act, datedName, position, study } from "../study.js";
import { descendants, setRootValue } from "../tree.js";
import { plainScene } from "../view.js";
import { count } from "../words.js";

/** Pixels for each unit of the drawing. */
const PICTURE_SCALE = 0.8;
/** A browser may read the blob long after the click. */
const KEEP_BLOB_MS = 60_000;
const BYTES = "application/octet-stream";

/**
 * @param {Blob} blob
 * @param {string} extension
 */
function download(blob, extension, name = study.name) {
  // Without what some system forbids in a file's name.
  const stem = name.replace(/[\\/:*?"<>|\p{Cc}]/gu, "-").replace(/^[. ]+|[. ]+$/g, "") || "Study";
  const href = URL.createObjectURL(blob);
  dialog("save-dialog").close();
  html("a", { href, download: `${stem}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}

/** @param {string} format */
async function saveRecord(format) {
  const parts = { withReview: field("save-review").checked, withTries: field("save-tries").checked };
  const { result: lost, file } = await exchange({ do: "write", record: toFile(study.tree, parts), format });
  download(new Blob([file], { type: BYTES }), format);
  if (lost.length) tell(`A .${format} file has no room for ${lost.join(", ")}. SGF keeps everything.`);
}

/** Every study whole, as the games of one SGF file. One that fails does not cost the others. */
export async function exportAll() {
  flush();
  const files = [];
  const failures = [];
  for (const { id, name } of (await entries()).filter(isKept)) {
    try {
      const { tree } = await load(id);
      setRootValue(tree, "GN", name);
      const record = toFile(tree, { withReview: true, withTries: true });
      files.push((await exchange({ do: "write", record, format: "sgf" })).file);
    } catch (error) {
      failures.push(`Cannot export “${name}”: ${/** @type {Error} */ (error).message}.`);
    }
  }
  if (files.length) download(new Blob(files, { type: BYTES }), "sgf", datedName("Studies"));
  if (failures.length) throw new Error(failures.join(" "));
}

function drawing() {
  const board = new Board();
  board.draw(plainScene(position));
  const [width, height] = extent(position).map((length) => Math.round(length * PICTURE_SCALE));
  board.element.setAttribute("width", String(width));
  board.element.setAttribute("height", String(height));
  // XML has no way to write a control character, and a label from a file may hold one.
  const text = new XMLSerializer().serializeToString(board.element).replace(/\p{Cc}/gu, " ");
  return new Blob([text], { type: "image/svg+xml" });
}

async function savePng() {
  const image = html("img", { src: URL.createObjectURL(drawing()) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight);
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  URL.revokeObjectURL(image.src);
  download(await canvas.convertToBlob(), "png");
}

async function copyLink() {
  field("link").select();
  await navigator.clipboard.writeText(field("link").value);
  tell("The link is copied");
}

function showDialog() {
  const tries = triedCount(study.tree);
  field("save-name").value = study.name;
  field("save-review").checked = true;
  field("save-tries").checked = false;
  byId("save-review-choice").hidden = !unannotated(descendants(study.tree.root)).length;
  byId("save-tries-choice").hidden = !tries;
  setText("save-tries-text", `With the ${count(tries, "move")} tried, as variations`);
  field("link").value = currentLink();
  dialog("save-dialog").showModal();
}

export function initSaving() {
  onClick("save", () => act(showDialog));
  byId("save-name").addEventListener("change", () => {
    const name = field("save-name").value.trim();
    if (name) act(() => rename(study.id, name));
  });
  for (const format of ["sgf", "lib", "psq"]) onClick(`save-${format}`, () => act(() => saveRecord(format)));
  onClick("save-svg", () => act(() => download(drawing(), "svg")));
  onClick("save-png", () => act(savePng));
  onClick("copy-link", () => act(copyLink));
}

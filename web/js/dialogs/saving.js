// Saving the record as a file, the board as a picture, and the position as a link.

import { currentLink } from "../address.js";
import { Board } from "../board/board.js";
import { extent } from "../board/geometry.js";
import { dialog, field, html, onClick } from "../dom.js";
import { exchange } from "../engine.js";
import { tell } from "../messages.js";
import { act, position, study } from "../study.js";
import { toRecord } from "../tree.js";
import { plainScene } from "../view.js";

/** Pixels for each unit of the drawing. */
const PICTURE_SCALE = 0.8;
/** A browser may read the blob long after the click. */
const KEEP_BLOB_MS = 60_000;

/**
 * @param {Blob} blob
 * @param {string} extension
 */
function download(blob, extension) {
  const href = URL.createObjectURL(blob);
  dialog("save-dialog").close();
  html("a", { href, download: `fivefold.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}

/** @param {string} format */
async function saveRecord(format) {
  const { result: lost, file } = await exchange({ do: "write", record: toRecord(study.tree), format });
  download(new Blob([file], { type: "application/octet-stream" }), format);
  if (lost.length) tell(`A .${format} file has no room for ${lost.join(", ")}. SGF keeps everything.`);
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

export function initSaving() {
  onClick("save", () => {
    field("link").value = currentLink();
    dialog("save-dialog").showModal();
  });
  for (const format of ["sgf", "lib", "psq"]) onClick(`save-${format}`, () => act(() => saveRecord(format)));
  onClick("save-svg", () => download(drawing(), "svg"));
  onClick("save-png", () => act(savePng));
  onClick("copy-link", () => act(copyLink));
}

import { readFile } from "node:fs/promises";
import { expect, test } from "./support.js";

/** Fills the storage as an earlier release left it. A study may lack its record. */
async function store(player, studies, settings = {}) {
  await player.page.goto(`${player.url}manifest.json`);
  await player.page.evaluate(
    async ([studies, settings]) => {
      localStorage["fivefold-settings"] = JSON.stringify(settings);
      const request = indexedDB.open("fivefold", 1);
      request.onupgradeneeded = () => {
        const stores = ["studies", "records"].map((name) => request.result.createObjectStore(name));
        for (const { study, record } of studies) {
          stores[0].put(study, study.id);
          if (record) stores[1].put(JSON.stringify(record), study.id);
        }
      };
      await new Promise((resolve) => request.addEventListener("success", resolve));
    },
    [studies, settings],
  );
}

async function fixture(path) {
  return JSON.parse(await readFile(new URL(path, import.meta.url)));
}

function row(player, name) {
  return player.page.locator("#studies li").filter({ hasText: name }).getByRole("button").first();
}

test("what version 1 stored opens whole", async ({ player, page }) => {
  const { settings, ...opening } = await fixture("../../tests/fixtures/v1-browser.json");
  await store(player, [opening, ...(await fixture("fixtures/v1-studies.json"))], settings);
  await player.visit();
  await expect(player.status).toHaveText("Black offers fifth move 2 of 2");
  await player.sees(".offer", "i8");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.getByLabel("Show the evaluation").check();
  await expect(page.locator("#moves")).toContainText(/Direct.*i9.*g9\?/);
  await player.click("i9");
  await expect(player.status).toHaveText("White keeps one of i8 i9");

  await player.press("Open");
  await expect(row(player, "You – Fivefold")).toContainText("Freestyle 15×15 · 3 moves");
  await row(player, "You – Fivefold").click();
  await expect(player.status).toHaveText("Black resigned; White wins");
  expect(await player.sgf()).toContain("RE[W+R];B[hh];W[ii](;)(;B[aa]C[Tried]))");

  await player.press("Open");
  await row(player, "Renju 15x15, 2 moves").click();
  await player.sees(".stone", "a1 b2");
  await player.reload();
  await player.sees(".stone", "a1 b2");
});

test("what version 2 stored opens whole", async ({ player, page }) => {
  await store(player, await fixture("fixtures/v2-studies.json"), { values: { engine: false } });
  await player.visit();
  await expect(page).toHaveTitle("Club night – Fivefold");
  await expect(page.locator("#moves .tried")).toHaveText("Tried3 a1");
  expect(await player.sgf()).toContain("RE[W+R];B[hh];W[ii](;)(;B[bb]C[Better]))");
  await player.press("Play");
  await expect(player.status).toHaveText("Black resigned; White wins");
  await player.press("Open");
  await expect(page.locator("#studies li"), "the other was deleted long ago").toHaveCount(1);
  await expect(page.locator("#deleted li")).toHaveCount(0);
});

test("studies are named, renamed, deleted, restored and exported", async ({ player, page }) => {
  await page.addInitScript(() => {
    navigator.storage.persist = async () => document.body.setAttribute("data-asked", "");
  });
  await player.visit();
  await player.open("Club night.sgf", "(;RU[Renju];B[hh];W[ii]C[Note])");
  await player.open("Puzzle.txt", "a1 b2 c3");
  await expect(page.locator("body")).toHaveAttribute("data-asked");
  await player.press("Save");
  expect((await player.download("SVG")).name).toBe("Puzzle.svg");
  await player.press("Save");
  await page.getByRole("textbox", { name: "Name" }).fill("Riddle 1/2");
  expect((await player.download("SGF")).name).toBe("Riddle 1-2.sgf");

  await player.press("Open");
  await expect(row(player, "Club night")).toHaveText(/^Club nightRenju 15×15 · 2 moves · .*20\d\d/);
  await player.press("Rename Club night");
  await page.keyboard.type("<b>Final\n");
  await player.button("Delete Riddle 1/2").dblclick();
  await expect(page.locator("#studies li")).toHaveText([/^<b>Final/]);
  await player.sees(".stone", "");
  await player.message.getByRole("button", { name: "Undo" }).click();
  await player.press("Delete <b>Final");
  await expect(page.locator("#studies li")).toHaveText([/^Riddle/]);
  await player.reload();
  await player.press("Open");
  await page.getByText("Deleted, and kept").click();
  await player.press("Restore <b>Final");
  await expect(page.locator("#studies li")).toHaveCount(2);

  const all = await player.download("Export all");
  expect(all.name).toMatch(/^Studies .*\.sgf$/);
  await player.transfer("drop", all);
  await page
    .locator("#games")
    .getByRole("button", { name: /<b>Final \(2 moves\)/ })
    .click();
  await expect(page).toHaveTitle("<b>Final – Fivefold");
  await expect(player.comment).toHaveValue("Note");
});

test("one tab holds a study, and another may try moves, take it over or copy it", async ({ player, page }) => {
  await player.visit("moves=h8i9");
  await player.idle();
  const other = await player.newTab();
  await expect(other.page.locator("#holder-text")).toContainText("Another tab has this study");
  await player.click("j7");
  await player.sees(".stone", "h8 i9 j7");
  await other.keys("ArrowLeft Delete");
  await expect(other.message).toContainText("Choose “Edit here”");
  await other.click("a1");
  await expect(other.page.locator("#moves .tried")).toContainText("a1");
  const third = await player.newTab();
  await third.sees(".stone", "h8 i9 j7");
  await third.press("Make a copy");
  await expect(third.page).toHaveTitle(/\(copy\)/);

  await other.press("Edit here");
  await other.sees(".stone", "h8 i9 j7");
  await other.click("b2");
  await other.sees(".stone", "h8 i9 j7 b2");
  await player.press("Edit here");
  await player.sees(".stone", "h8 i9 j7 b2");
  await expect(other.button("Edit here")).toBeVisible();
  await player.keys("Control+z Control+z");
  await player.sees(".stone", "h8 i9");
  await player.press("Open");
  await expect(page.locator("#studies li")).toHaveCount(2);
});

test("a study that another tab renames or deletes stays usable", async ({ player, page }) => {
  await player.visit();
  await player.open("Mine.txt", "h8 i9");
  const other = await player.newTab("moves=a1");
  await other.press("Open");
  await other.press("Rename Mine");
  await other.page.keyboard.type("Ours\n");
  await expect(page).toHaveTitle("Ours – Fivefold");
  await other.press("Delete Ours");
  await expect(page.locator("#holder-text")).toContainText("This study is deleted");
  await player.keys("ArrowLeft");
  await player.sees(".stone", "h8");
  await player.reload();
  await expect(page.locator("#holder-text")).toContainText("This study is deleted");
  await other.page.getByText("Deleted, and kept").click();
  await other.press("Remove these for good");
  await expect(other.page.locator("#deleted-section")).toBeHidden();

  await player.press("Restore");
  await player.click("j7");
  await player.sees(".stone", "h8 i9 j7");
  await player.reload();
  await expect(page).toHaveTitle("Ours – Fivefold");
  await expect(page.locator("#moves")).toHaveText(/h8.*i9.*j7/);
  await expect(player.message).toBeEmpty();
});

test("a browser that cannot store says so for as long as that lasts", async ({ player, page }) => {
  await player.visit();
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...values) {
      if (!window.hasRoom) throw new DOMException("", "QuotaExceededError");
      return put.apply(this, values);
    };
  });
  await player.click("h8 i9");
  await expect(page.locator("#storage-notice")).toContainText("its storage is full");
  await page.evaluate(() => Object.assign(window, { hasRoom: true }) && null);
  await player.keys("ArrowLeft");
  await expect(page.locator("#storage-notice")).toBeHidden();
  await player.reload();
  await expect(page.locator("#moves")).toHaveText(/h8.*i9/);
});

test("a reload finds the study even if the browser drops the history's state", async ({ player, page }) => {
  await player.visit("moves=h8");
  await player.click("i9 j7");
  await player.sees(".stone", "h8 i9 j7");
  await page.addInitScript(() => history.replaceState(null, "", "#v=1&moves=h8"));
  await player.reload();
  await player.sees(".stone", "h8 i9 j7");
});

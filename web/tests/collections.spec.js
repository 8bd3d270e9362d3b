import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { hostSite } from "./static-host.js";
import { expect, Player, serve, TOOL, test } from "./support.js";

const CLUB = fileURLToPath(new URL("../../tests/fixtures/club.sgf", import.meta.url));
/** A win and a defence, as `fivefold puzzles` wrote them. */
const PUZZLES = fileURLToPath(new URL("../../tests/fixtures/v1-puzzles.sgf", import.meta.url));
/** In the first, Black's g8 is a four-three and White has two open threes. */
const COMPOSED = "d8c8e8k2f8l2g6m2g7k14a1l14a15m14\nf8a1g8a15h6o1h7o15\n";

const moveRows = (page) => page.locator("#explore-moves button");
const verdict = (page) => page.locator("#puzzle-verdict");

async function solveFourThree(player, page) {
  await player.click("g8");
  await expect(verdict(page)).toHaveText("Right. The reply is h8.");
  // The proof has only one end of the three.
  await player.click("g5");
  await expect(verdict(page)).toHaveText(/^Right. The reply is g[49]\./);
  await player.click((await player.points(".stone")).includes("g4") ? "g9" : "g4");
  await expect(verdict(page)).toHaveText("Solved.");
}

test("the explorer follows the position, filters, and opens a game turned to match", async ({ player, page }) => {
  await player.visit("rule=renju&moves=h8");
  const games = String(await readFile(CLUB)).replace("PW[Ben]", "PW[<b>Ben]");
  await player.transfer("drop", { name: "club.sgf", bytes: Buffer.from(`${games}(;B[aa];W[aa])`) });
  await player.press("Explore them all");
  await expect(player.message).toContainText("1 game could not be read (club.sgf, game 5: move 2: a1 is occupied)");
  await expect(moveRows(page)).toHaveText([/^h93/, /^i91/]);
  await player.sees(".badge", "h9 i9");

  await player.click("i8");
  await expect(moveRows(page)).toHaveText([/^i92/, /^j81/]);
  await expect(moveRows(page).first().getByRole("img")).toHaveAccessibleName("Black won 1, White 0, 1 drawn");
  await page.getByRole("searchbox", { name: "Player", exact: true }).fill("juri");
  await expect(page.locator("#explore-summary")).toHaveText("2 games of Jüri Kask");
  await moveRows(page).first().click();
  await player.sees(".stone", "h8 i8 i9");

  await page.locator("#explore-games button", { hasText: "<b>Ben" }).click();
  await expect(page).toHaveTitle("Jüri Kask – <b>Ben – Fivefold");
  await player.sees(".stone", "h8 i8 i9");
  await player.press("Last move");
  await player.sees(".stone", "h8 i8 i9 j7 h9");

  await player.idle();
  await player.reload();
  await expect(page.locator("#explore-name")).toHaveText("club.sgf: 4 games");
  await page.getByText("More filters").click();
  await page.getByRole("searchbox", { name: "Since" }).fill("soon");
  await expect(page.locator("#explore-summary")).toContainText("is not a date");
});

test("the command line opens a collection in the explorer, and puzzles without their answers", async ({ page }) => {
  for (const [file, place, text] of [
    [CLUB, "#explore-summary", "4 games"],
    [PUZZLES, "#puzzle-task", "Black wins in 3"],
  ]) {
    const { url, stop } = await serve(file);
    try {
      await new Player(page, url).visit();
      await expect(page.locator(place)).toHaveText(text);
    } finally {
      stop();
    }
  }
});

test("a puzzle hides its answer, refutes a wrong move, and is remembered once solved", async ({ player, page }) => {
  await player.visit("moves=a1b2", { engine: true });
  await player.transfer("drop", { name: "mine.sgf", bytes: await readFile(PUZZLES) });
  await expect(page.locator("#puzzle-task")).toHaveText("Black wins in 3");
  await expect(player.marks(".stone")).toHaveCount(14);
  await expect(player.marks(".badge")).toHaveCount(0);
  await expect(page.locator("#record")).toBeHidden();

  await player.click("o15");
  await expect(verdict(page)).toHaveText("o15 loses: White wins in 2. Try another move.");
  await expect(player.marks(".preview")).toHaveCount(4);
  await player.keys("Delete");
  await solveFourThree(player, page);
  await expect(page.locator("#puzzle-details")).toContainText("The win is by fours · The game went o15");
  const stored = await readFile(new URL("fixtures/v1-solved.json", import.meta.url), "utf8");
  expect(JSON.parse(await page.evaluate(() => localStorage["fivefold-puzzles"]))).toEqual(JSON.parse(stored));

  await player.reload();
  await expect(page.locator("#puzzle-name")).toHaveText("mine.sgf: 1 of 2 solved");
  await expect(page.locator("#puzzle-task")).toHaveText(/has one defence$/);
  await player.click("a1");
  await expect(verdict(page)).toHaveText(/^a1 loses: \w+ wins in \d/);
  await player.press("Show a move");
  await expect(player.marks(".badge")).toHaveCount(1);
  await player.click((await player.points(".badge"))[0]);
  await expect(verdict(page)).toContainText("stays among the unsolved");
  await expect(page.locator("#puzzle-name")).toHaveText("mine.sgf: 1 of 2 solved");

  await player.press("Analyse");
  await player.sees(".stone", "a1 b2");
});

test("the static site explores many files, and plays composed puzzles", async ({ player, page }) => {
  const site = await hostSite();
  player.url = site.url;
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  try {
    await player.visit();
    await player.press("Explore");
    const games = [file("a.sgf", "(;SZ[20]RE[B+];B[kk])"), file("b.sgf", "(;SZ[20]RE[W+];B[jj];W[aa])")];
    await page.locator("#explore-files").setInputFiles(games);
    await expect(moveRows(page)).toHaveText(["k11250%50%"]);
    await expect(page.locator("#size")).toHaveText("20×20");

    await player.press("Puzzles");
    await page.locator("#puzzle-files").setInputFiles(file("composed.txt", COMPOSED));
    await expect(page.locator("#puzzle-task")).toHaveText("Black wins");
    await solveFourThree(player, page);
    await player.press("Next");
    await expect(page.locator("#puzzle-list")).toHaveValue("1");
    await player.press("Study it");
    await expect(page).toHaveTitle("Puzzle 2 – Fivefold");
    await expect(player.marks(".stone")).toHaveCount(8);
  } finally {
    site.stop();
  }
});

test("a player's report and a review from a later move stand alone", async ({ player, page }, info) => {
  const [games, report, review] = ["games.sgf", "report.html", "review.html"].map((name) => info.outputPath(name));
  const moves = ";B[hh];W[cc];B[ih];W[cd];B[jh];W[ce];B[oo];W[cf];B[cg];W[cb])";
  await writeFile(games, `(;RU[0]PB[<i>Ann]PW[Ben]${moves}(;RU[0]PB[<i>Ann]PW[Cy]${moves}`);
  const common = ["review", games, "--from", "6", "--nodes", "1000"];
  execFileSync(TOOL, [...common, "--player", "ann", "--html", report]);
  await page.goto(String(pathToFileURL(report)));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<i>Ann in 2 games");
  await expect(page.locator("figure").first()).toContainText("7. Black o15 misses a win by fours in 2");
  await expect(page.getByRole("img", { name: "Win rate by move" })).toHaveCount(2);

  execFileSync(TOOL, [...common, "--game", "2", "--html", review]);
  await page.goto(String(pathToFileURL(review)));
  await expect(player.status).toHaveText("Move 7 of 10");
  await expect(player.marks(".stone")).toHaveCount(7);
});

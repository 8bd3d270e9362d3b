import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { get } from "node:http";
import { expect, Player, serve, TOOL, test } from "./support.js";

const STUDY = "(;RU[Renju]PB[<b>Ann</b>]PW[Bo];B[hh]LB[ii:A](;W[ii]C[Indirect];B[jg])(;W[hi]))";

test("records open and save, and a bad one changes nothing", async ({ player, page }) => {
  await player.visit();
  await player.press("Open");
  await page.locator("#file").setInputFiles({ name: "a.sgf", mimeType: "text/plain", buffer: Buffer.from(STUDY) });
  await expect(page.locator("#title")).toHaveText("<b>Ann</b> – Bo");
  await player.keys("ArrowRight");
  await expect(player.marks(".label")).toHaveText("A");
  expect(String(await player.save("SVG"))).toMatch(/^<svg xmlns=.*data-point="h8"/s);
  expect(String((await player.save("PNG")).subarray(1, 4))).toBe("PNG");
  const library = await player.save("RenLib .lib");
  await expect(player.message).toContainText("no room for the players");

  await player.transfer("drop", { name: "bad.sgf", bytes: Buffer.from("(;B[hh];W[hh])") });
  await expect(player.message).toContainText(/Cannot open bad.sgf: .*h8 is occupied/);
  await page.evaluate(() => location.assign("#v=1&moves=h8zz"));
  await expect(player.message).toContainText("The link cannot be opened");
  await player.sees(".stone", "h8");

  await player.transfer("drop", { name: "b.lib", bytes: library });
  await expect(page.locator("#title")).toHaveText("");
  await player.keys("End");
  await player.sees(".stone", "h8 i9 j7");
  await expect(page.locator("#moves .comment")).toHaveText("Indirect");

  await player.transfer("paste", { text: "a1 b2 c3 d4\ne5 f6 g7 h8" });
  await player.press("2. e5 f6 g7 h8 (4 moves)");
  await player.sees(".stone", "e5 f6 g7 h8");
  await player.press("Open");
  await page.getByRole("button", { name: /^a Renju/ }).click();
  await player.sees(".stone", "h8");
});

test("a photo is not a game file, and a link may end a sentence", async ({ player, page }) => {
  await player.visit("moves=h8i9.");
  await player.sees(".stone", "h8 i9");
  await player.transfer("paste", { text: `(${player.url}#v=1&moves=a1b2).` });
  await player.sees(".stone", "a1 b2");
  await page.evaluate(() => location.assign("#v=1&moves=c3。"));
  await player.sees(".stone", "c3");

  await player.transfer("drop", { name: "photo.png", bytes: await page.screenshot() });
  await expect(player.message).toHaveText("Cannot open photo.png: it is not a game file×");
});

test("what was chosen for a file that is read wrongly holds for that file alone", async ({ player, page }) => {
  const choose = async (name, rule) => {
    await player.press("Open");
    if (rule) {
      await page.getByText("If it is read wrongly").click();
      await player.choose("Rule", rule);
    }
    await page.locator("#file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(STUDY) });
    await expect(page).toHaveTitle(`${name} – Fivefold`);
  };
  await player.visit();
  await choose("first", "caro");
  await expect(page.locator("#rule")).toHaveValue("caro");
  await choose("second");
  await expect(page.locator("#rule")).toHaveValue("renju");
});

test("a large library shows only the lines at hand", async ({ player, page }) => {
  const replies = (color, row, below) => [..."abcdefghijklmno"].map((x) => `(;${color}[${x}${row}]${below})`).join("");
  await player.visit();
  await player.transfer("paste", { text: `(;RU[0]${replies("B", "a", replies("W", "c", replies("B", "e", "")))})` });
  await expect(page.locator("#moves .variation")).toHaveCount(14);
  await player.keys("ArrowRight ArrowDown ArrowRight ArrowDown ArrowDown ArrowRight");
  await player.sees(".stone", "b1 c3 a5");
  expect(await page.locator("#moves button").count()).toBeLessThan(100);
});

test("the command line's game and database", async ({ page }, info) => {
  const [game, book] = ["game.sgf", "book.db"].map((name) => info.outputPath(name));
  await writeFile(game, STUDY);
  execFileSync(TOOL, ["book", "import", book, game]);
  const server = await serve(game, "--ply", "1", "--book", book);
  try {
    const player = new Player(page, server.url);
    await player.visit();
    await player.sees(".stone", "h8");
    await page
      .locator("#book")
      .getByRole("button", { name: /^[gi][79]$/ })
      .click();
    await player.click("a1");
    await expect(player.marks(".stone")).toHaveCount(3);

    await expect(page).toHaveTitle("game – Fivefold");
    await player.reload();
    await expect(player.marks(".stone")).toHaveCount(3);
  } finally {
    server.stop();
  }
});

test("the server answers only its own page", async ({ url }) => {
  const status = (path, headers) =>
    new Promise((resolve) => get(url, { path, headers }, (response) => resolve(response.resume().statusCode)));
  expect(await status("/", {})).toBe(200);
  expect(await status("/", { host: "other.test" })).toBe(403);
  expect(await status("/", { origin: "http://other.test" })).toBe(403);
  expect(await status("/../Cargo.toml", {})).toBe(404);
});

test("the page of `review --html` stands alone", async ({ player, page }, info) => {
  const file = info.outputPath("review.html");
  const game = "(;PB[</script><b>];B[hh];W[cc];B[ih];W[cd];B[ao];W[ce];B[oo];W[cf];B[cg];W[cb])";
  execFileSync(TOOL, ["review", game, "--nodes", "3000", "--html", file], { stdio: "ignore" });
  await page.setViewportSize({ width: 360, height: 600 });
  await page.goto(`file://${file}`);
  await expect(page.getByRole("heading")).toHaveText("</script><b> – White");
  await expect(page.locator("#remarks [aria-current]")).toContainText("Losing move");
  await player.keys("End");
  await player.sees(".row", "c2 c3 c4 c5 c6");
  await expect(page.locator("#board")).toBeInViewport({ ratio: 0.99 });
});

test("the page of standings replays each game, and names stay text", async ({ player, page }, info) => {
  const [games, file] = ["games.sgf", "standings.html"].map((name) => info.outputPath(name));
  await writeFile(games, "(;PB[</script><b>]PW[Ann]RE[B+R];B[hh];W[ig];B[ih])(;PB[Ann]PW[</script><b>]RE[0];B[aa])");
  execFileSync(TOOL, ["elo", games, "--html", file], { stdio: "ignore" });
  await page.goto(`file://${file}`);
  await expect(page.getByRole("rowheader")).toHaveText(["</script><b>", "Ann"]);
  await page.getByRole("button", { name: "1-1-0" }).click();
  await expect(page.locator("#players")).toHaveText("</script><b> 1–0 Ann");
  await player.keys("ArrowLeft");
  await player.sees(".stone", "h8 i7");
  await page.getByRole("button", { name: "½–½" }).click();
  await player.sees(".stone", "a1");
});

import { expect, LOST_GAME, test } from "./support.js";

test("moves tried against a proof stay out of the puzzle, through a pass and a turn", async ({ player, page }) => {
  const finding = page.locator("#finding");
  await player.visit("black=f8g8h6h7&white=a1a15o1o14");
  const puzzle = await player.sgf();
  await player.press("Solve");
  await page.getByLabel("Time to solve").selectOption("600");
  await page.getByLabel("Shortest").check();
  await player.press("Find a win");
  await player.press("Try to defend");
  await expect(finding).toContainText("Try any defence");
  await player.click("c12");
  await expect(player.marks(".stone")).toHaveCount(11);
  expect(await player.sgf()).toBe(puzzle);

  await player.press("Start again");
  await player.use("Rotate");
  await expect(finding).toContainText("Try any defence");
  await player.reload();
  await player.use("Pass");
  await expect(finding).toContainText("Black wins in 2");
  await player.press("Start again");
  await player.click("m3 c12");
  await expect(finding).toContainText("The proof held");
  await player.press("Leave the proof");
  await expect(page.locator("#moves")).toHaveText("Start");
  await player.press("Find a win");
  await expect(finding).toContainText("Black wins in 3");
  await player.use("Mirror");
  await player.use("Pass");
  await expect(finding).toContainText("At the start: Black wins in 3");
});

test("moves tried after a game's end are not the game", async ({ player, page }) => {
  const game = "RE[W+R];B[hh];W[aa];B[ih];W[ab];B[jh];W[oo]";
  await player.visit();
  await player.open("a.sgf", `(;RU[0]${game})`);
  await player.click("k8 a5 l8");
  await expect(player.status).toContainText("Black wins");
  await player.reload();
  await expect(page.locator("#moves .tried")).toHaveText(/^Tried.*k8.*a5.*l8$/);
  expect(await player.sgf()).toContain(`${game})`);

  await player.press("Save");
  await page.getByLabel("With the 3 moves tried").check();
  const withTries = String((await player.download("SGF")).bytes);
  await player.press("Keep");
  const kept = await player.sgf();
  expect(kept).toContain(`${game}(;)(;B[kh];W[ae];B[lh]))`);
  await player.transfer("drop", { name: "a.psq", bytes: await player.save("Piskvork .psq") });
  await expect(page.locator("#moves .move")).toHaveCount(7);
  await player.open("b.sgf", withTries);
  expect(await player.sgf()).toBe(kept);

  await page.locator("#moves .move").last().click();
  await player.press("Promote");
  await expect(player.message).toContainText("its result is removed");
  expect(await player.sgf()).toMatch(/RU\[\w+\];B\[hh\][^(]*;B\[lh\]\)$/);
});

test("a review is kept once, and is saved even if it is not kept", async ({ player, page }) => {
  const notes = (sgf) => sgf.match(/was better/g)?.length ?? 0;
  await player.visit(LOST_GAME);
  await player.review();
  const count = await page.locator("#remarks li").count();
  expect(notes(await player.sgf())).toBe(count);
  await player.press("Save");
  await page.getByLabel("With the review").uncheck();
  expect(notes(String((await player.download("SGF")).bytes))).toBe(0);

  await player.comment.fill("Mine\nMistake: a1 was better (1%).");
  await player.press("Keep as comments and variations");
  await expect(player.comment).toHaveValue(/^Mine\nLosing move: [^\n]*$/);
  await expect(player.button("Keep as comments and variations")).toBeHidden();
  expect(notes(await player.sgf())).toBe(count);

  await expect(page.locator("#moves .sign")).toHaveCount(count);
  await player.press("Play");
  await expect(page.locator("#gauge")).toBeHidden();
  await expect(page.locator("#moves :is(.sign, [title])")).toHaveCount(0);
});

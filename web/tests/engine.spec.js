import { expect, test } from "./support.js";

test("solving, and trying defences against the proof", async ({ player, page }) => {
  await player.visit("moves=g8a1h8a15i8");
  await player.press("Solve");
  await page.getByLabel("Fours only").check();
  await player.press("All defences");
  await player.sees(".badge.win", "f8 j8");
  await expect(page.locator("#finding")).toContainText("against which no win by fours was found");
  await player.click("o1");
  await expect(page.locator("#finding")).toContainText("Black wins.");
  await player.press("All wins");
  await expect(page.locator("#finding")).toContainText("Black has 2 winning moves");

  await player.transfer("paste", { text: "f8 a1 g8 a15 h6 o1 h7 o15" });
  await expect(player.marks(".stone")).toHaveCount(8);
  await player.press("Solve");
  await page.getByLabel("Fours only").uncheck();
  await page.getByLabel("Shortest").check();
  await page.getByLabel("Time to solve").selectOption("600");
  await player.press("Find a win");
  await expect(page.locator("#finding")).toContainText("Black wins in 3, and no win is quicker");
  await player.press("Try to defend");
  await expect(player.marks(".stone")).toHaveCount(9);
  await player.click("c12");
  await expect(player.marks(".stone")).toHaveCount(11);
  await player.click("m3");
  await expect(player.status).toContainText("Black wins with five");
});

test("a review explains the losing move", async ({ player, page }) => {
  await player.visit("moves=h8c3i8c4a15c5o15c6c7c2");
  await player.press("Review");
  await page.getByLabel("Time to review each move").selectOption("100");
  await player.press("Review the game");
  const card = page.locator("#remarks [aria-current]");
  await expect(card).toContainText("Losing move");
  await expect(card).toContainText(/allows a (win by fours|forced win) in \d/);
  await expect(player.marks(".badge.win")).toHaveCount(1);
  await player.press("Keep as comments and variations");
  await expect(page.locator("#moves .variation").first()).toBeVisible();
  await player.reload();
  await expect(card).toContainText("Losing move");
});

test("a game against the engine, with a hint, a move taken back and resignation", async ({ player, page }) => {
  await player.visit();
  await player.press("Play a game");
  await player.choose("Level", "1");
  await player.choose("You begin as", "second");
  await player.press("Start");
  await player.sees(".stone", "h8");
  await player.click("a1");
  await expect(player.marks(".stone")).toHaveCount(3);
  for (const hidden of ["#gauge", "#graph", "#board .badge"]) await expect(page.locator(hidden)).toBeHidden();
  await player.reload();
  await player.press("Hint");
  await expect(player.marks(".badge")).toHaveCount(1);
  await player.press("Take back");
  await player.sees(".stone", "h8");
  await player.press("Resign");
  await expect(page.getByRole("dialog")).toContainText("Resign as White?");
  await player.press("Play on");
  await expect(player.status).toHaveText("Your move");
  await player.press("Resign");
  await page.getByRole("dialog").getByRole("button", { name: "Resign" }).click();
  await expect(player.status).toHaveText("White resigned; Black wins");
  expect(String(await player.save("SGF"))).toContain("PB[Fivefold, level 1]PW[You]RE[B+R];B[hh])");
});

test("opening rules, between friends and against the engine", async ({ player, page }) => {
  await player.visit();
  await player.press("Play a game");
  await player.choose("Opponent", "friend");
  await player.choose("Opening rule", "soosorv8");
  await player.press("Start");
  await player.sees(".allowed", "h8");
  await player.click("h8 h9 h10");
  await player.press("Swap colours");
  await player.click("g9");
  await player.press("2");
  await player.press("Stay");
  await player.click("i8 i10");
  await expect(player.message).toContainText("i10 mirrors the offer i8");
  await player.click("i9");
  await player.sees(".offer", "i8 i9");
  await player.click("i8 a1");
  await player.sees(".stone", "h8 h9 h10 g9 i8 a1");
  expect(String(await player.save("SGF"))).toContain("RU[Soosorv-8]FO[i8 i9]SW[R-];B[hh]");
  await player.press("Take back");
  await player.press("Take back");
  await expect(player.status).toHaveText("White keeps one of i8 i9");

  await player.press("New game");
  await player.choose("Opponent", "engine");
  await player.choose("You begin as", "second");
  await player.choose("Opening rule", "swap1");
  await player.press("Start");
  await player.press("Swap colours");
  await expect(player.marks(".stone")).toHaveCount(2);
  await expect(page.locator("#title")).toHaveText("You – Fivefold, level 3");
});

import { expect, test } from "./support.js";

const isFocusLost = (page) => page.evaluate(() => document.activeElement === document.body);

test("a double click makes one player's choice, and the declared number is shown", async ({ player, page }) => {
  await player.visit();
  await player.startGame({ Opponent: "friend", "Opening rule": "soosorv8" });
  await player.click("h8 h9 h10");
  await player.press("Stay");
  await player.click("g9");
  await player.button("1").click({ delay: 10 });
  await expect(player.status).toHaveText("Black may swap or stay");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await player.idle();
  await expect(player.status).toHaveText("Black may swap or stay");
  await expect(page.locator("#declaration")).toHaveText("Declared: 1 offer for the fifth move");

  await player.press("Take back");
  await player.press("2");
  await player.press("Stay");
  await player.click("i8");
  await page.mouse.dblclick(...(await player.spot("i9")));
  await player.idle();
  await expect(player.status).toHaveText("White keeps one of i8 i9");
});

test("a game saved in mid-opening goes on", async ({ player, page }) => {
  await player.visit();
  await player.startGame({ Opponent: "friend", "Opening rule": "yamaguchi" });
  await player.click("h8 h9 h10");
  await player.press("2");
  await expect(page.locator("#declaration")).toContainText("2 offers");
  await player.press("Swap colours");
  await player.click("g9 i8");
  await player.sees(".offer", "i8");
  await player.open("saved.sgf", await player.save("SGF"));
  await player.press("Play");
  await player.press("Go on with this game");
  await player.choose("Opponent", "engine");
  await player.choose("Level", "1");
  await player.press("Start");
  await expect(player.status).toHaveText("Black offers fifth move 2 of 2");
  await player.click("i9");
  await expect(player.marks(".stone")).toHaveCount(6);
  expect(await player.sgf()).toContain("RU[Yamaguchi]FO[i8 i9]PB[You]PW[Fivefold, level 1]SW[R];B[hh]");
});

test("a failed turn of the engine can be tried again, and is undone with the move before", async ({ player, page }) => {
  await player.visit();
  await player.startGame({ Level: "1" });
  await page.route("**/search", (route) => route.abort(), { times: 1 });
  await player.click("h8");
  await expect(player.status).toHaveText("The engine could not move");
  await expect(player.message).toContainText("The engine does not answer");
  await player.press("Let the engine move");
  await expect(player.marks(".stone")).toHaveCount(2);
  await expect(player.message).toBeEmpty();
  const stones = (await player.points(".stone")).join(" ");
  await player.keys("Control+z");
  await player.sees(".stone", "");
  await player.keys("Control+Shift+z");
  await player.sees(".stone", stones);

  await player.press("Pass");
  await expect(player.marks(".stone.white")).toHaveCount(2);
  await player.press("Analyse");
  await player.click("a1");
  await expect(player.marks(".stone")).toHaveCount(4);
  expect(await player.sgf()).toMatch(/;B\[hh\];W\[..\];B\[\];W\[..\]\)$/);
});

test("a message ends with its game", async ({ player, page }) => {
  await page.clock.install();
  await player.visit("moves=h8");
  await page.clock.pauseAt(Date.now() + 60_000);
  await player.click("h8");
  await expect(player.message).toContainText("occupied");
  await player.startGame({ Opponent: "friend" });
  await expect(player.message).toBeEmpty();
});

test("the focus stays in the page when its control goes away", async ({ player, page }) => {
  const enter = async (name) => {
    await player.button(name).press("Enter");
    await player.idle();
    expect(await isFocusLost(page), `after ${name}`).toBe(false);
  };
  await player.visit();
  await enter("Play a game");
  await player.choose("Opponent", "friend");
  await player.choose("Opening rule", "swap1");
  await enter("Start");
  await player.click("h8");
  expect(await isFocusLost(page)).toBe(false);
  for (const name of ["Stay", "Resign", "Resign", "Analyse", "Delete", "More", "Set up", "Cancel"]) await enter(name);
  await player.press("Open");
  await page.getByRole("button", { name: /^Delete Game/ }).press("Enter");
  await expect(page.locator("#studies-section")).toBeFocused();
});

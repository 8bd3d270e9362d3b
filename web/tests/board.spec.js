import { expect, test } from "./support.js";

test("stones, fouls and the winning row, under any rule and size", async ({ player, page }) => {
  await player.visit();
  await expect(page.getByText("Place a stone")).toBeVisible();
  await page.getByRole("combobox", { name: "Rule" }).selectOption("renju");
  await player.click("f8 a1 g8 a3 h6 a5 h7 a7");
  await player.sees(".forbidden", "h8");
  await expect(player.marks(".last")).toHaveText("8");
  await player.click("h8");
  await expect(player.message).toContainText("h8 is forbidden: a double three");
  await page.getByRole("combobox", { name: "Rule" }).selectOption("caro");
  await player.sees(".forbidden", "");

  await player.press("New");
  await player.choose("Width", "22");
  await player.choose("Height", "5");
  await player.press("Start");
  await expect(page.locator("#size")).toHaveText("22×5");
  await player.click("r5 a1 s5 a2 t5 a3 u5 b1 v5");
  await player.sees(".row", "r5 s5 t5 u5 v5");
  await expect(player.status).toContainText("Black wins");
});

test("live analysis, its previews and its graph", async ({ player, page }) => {
  await player.visit("moves=c3m13d12", { engine: true });
  await expect(player.marks(".badge:has(text)")).toHaveCount(3);
  await expect(page.locator("#graph .curve")).toHaveAttribute("points", /^(\S+ ){3}\S+$/);
  await expect(page.locator("#search-details")).toHaveText(/Depth ([4-9]|\d\d)/);
  await player.press("Pause");
  const line = await page.locator("#candidates .line").first().locator("> *").allTextContents();
  await page.mouse.move(...(await player.spot(line[0])));
  await player.sees(".preview", line.join(" "));
  await page.locator("#candidates .line > *").nth(1).click();
  await player.sees(".stone", `c3 m13 d12 ${line[0]} ${line[1]}`);
  await page.locator("#graph").click({ position: { x: 2, y: 10 } });
  await player.sees(".stone", "");

  await player.transfer("paste", { text: "g8 a1 h8 a15 i8 o1" });
  await expect(page.locator("#verdict")).toHaveText("Black wins in 2");
  await expect(player.marks(".badge.win").first()).toHaveText(/W\d/);
  await player.keys("b");
  await expect(player.marks(".badge.loss").first()).toBeVisible();
});

test("variations, comments, turning and setting up, all through a reload", async ({ player, page }) => {
  await player.visit();
  await player.click("h8 i9 j7");
  await player.keys("ArrowLeft ArrowLeft");
  await player.click("h9 a1");
  await player.sees(".stone", "h8 h9 a1");
  await player.comment.fill("<img src=x> & ]");
  await player.press("Promote");
  await player.reload();
  await player.sees(".stone", "h8 h9 a1");
  await expect(page.locator("#moves .comment")).toHaveText("<img src=x> & ]");
  expect(String(await player.save("SGF"))).toContain(";B[hh]\n(;W[hi];B[aa]C[<img src=x> & \\]])\n(;W[ii];B[jg]))");

  await player.keys("ArrowDown");
  await player.sees(".stone", "h8 i9");
  await player.keys("Delete");
  await expect(page.locator("#moves .variation")).toHaveCount(0);
  await player.press("Undo");
  await player.sees(".stone", "h8 i9");
  await player.use("Rotate");
  await player.sees(".stone", "h8 i7");
  await player.use("Mirror");
  await player.keys("ArrowUp End");
  await player.sees(".stone", "h8 g8 o15");

  await player.use("Set up");
  await player.click("h8 c3");
  await page.getByLabel("White moves").check();
  await player.idle();
  await player.reload();
  await player.press("Done");
  await player.sees(".stone.black", "c3 o15");
  await expect(player.status).toHaveText("White to move");
  await expect(page).toHaveURL(/#v=1&rule=freestyle&size=15x15&black=c3o15&white=g8&first=white$/);
});

test("the keyboard alone plays, and every control has a name", async ({ player, page }) => {
  await player.visit();
  while (!(await page.evaluate(() => document.activeElement.id === "board"))) await player.keys("Tab");
  await player.keys("Enter ArrowRight ArrowUp Enter");
  await player.sees(".stone", "h8 i9");
  await expect(page.locator("#aim")).toHaveText("i9, white");
  await player.keys("Escape Home");
  await player.sees(".stone", "");
  const unnamed = await page.locator("button, input, select, textarea").evaluateAll((controls) => {
    const name = (control) =>
      control.ariaLabel || control.labels.length || (control.localName === "button" && control.textContent);
    return controls
      .filter((control) => !name(control) && !control.matches("#moves *"))
      .map(({ outerHTML }) => outerHTML);
  });
  expect(unnamed).toEqual([]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 600 }, hasTouch: true, isMobile: true });

  test("a touch shows the point first, and the board stays in view", async ({ player, page }) => {
    await player.visit("moves=h8i9");
    await player.tap("a1");
    await player.tap("c3");
    await player.sees(".ghost", "c3");
    await player.sees(".stone", "h8 i9");
    await player.tap("c3");
    await player.sees(".stone", "h8 i9 c3");

    await page.getByLabel("Live analysis").tap();
    await page.locator("#candidates").getByRole("button").first().tap();
    await expect(player.marks(".preview").first()).toBeVisible();
    await player.sees(".stone", "h8 i9 c3");
    await page.getByRole("button", { name: "More" }).scrollIntoViewIfNeeded();
    await expect(page.locator("#board")).toBeInViewport({ ratio: 0.99 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

    await player.press("Settings");
    await player.choose("Theme", "dark");
    await player.reload();
    await expect(page.locator("body")).toHaveCSS("background-color", "rgb(22, 21, 19)");
  });
});

// What the server and the static site each do in their own way.

import { hostSite } from "./static-host.js";
import { expect, test } from "./support.js";

for (const host of ["server", "site"]) {
  test.describe(`on the ${host}`, () => {
    let site;
    test.use({ serviceWorkers: "block" });
    test.beforeEach(async ({ player }) => {
      site = host === "site" ? await hostSite() : null;
      player.url = site?.url ?? player.url;
    });
    test.afterEach(() => site?.stop());

    test("a search in one tab leaves that of another running", async ({ player, page }) => {
      await player.visit("moves=c3", { engine: true });
      await expect(page.locator("#graph .curve")).toHaveAttribute("points", /^\S+ \S+$/);
      await expect(page.locator("#search-details")).toHaveText(/Depth ([5-9]|\d\d)/);
      const other = await player.newTab("moves=m13");
      await expect(other.marks(".badge:has(text)")).toHaveCount(3);
      await other.press("Pause");
      await expect(player.button("Pause")).toBeVisible();
      await expect(player.button("Go deeper")).toBeHidden();
    });

    test("a review goes on beside the analysis", async ({ player, page }) => {
      await player.visit("moves=c3m13d12l4");
      await player.press("Review");
      await player.press("Review the game");
      await player.press("Analyse");
      await page.getByLabel("Live analysis").check();
      await expect(player.marks(".badge:has(text)")).toHaveCount(3);
      await player.press("Review");
      await expect(page.locator("#review-summary")).toHaveText(/^Black made/);
    });

    test("only the chosen moves are analysed, or all but those", async ({ player, page }) => {
      const candidates = page.locator("#candidates").getByRole("button");
      await player.visit("moves=g8a1h8a15i8o1");
      await player.use("Choose moves");
      await player.click("h8");
      await expect(player.message).toContainText("h8 is occupied");
      await player.click("f8 j8");
      await player.sees(".badge:has(text)", "f8 j8");
      await page.getByLabel("Moves to analyse").selectOption("except");
      await player.sees(".excluded", "f8 j8");
      await expect(candidates).toHaveCount(3);
      await expect(candidates.filter({ hasText: /f8|j8/ })).toHaveCount(0);
      await page.getByLabel("Moves to analyse").selectOption("only");
      await player.click("c12 f8 j8");
      await expect(candidates).toHaveText(["c12"]);
      await expect(page.locator("#gauge")).toHaveAccessibleName("Black's win rate: 100%");
      await player.press("Done");
      await player.click("c12");
      await expect(player.marks(".stone")).toHaveCount(7);
      await expect(page.locator("#filter")).toBeHidden();
    });
  });
}

test("the solver outlasts a look elsewhere, and turning the game stops a review", async ({ player, page }) => {
  await player.visit("moves=g8a1h8a15i8o1");
  const held = new Promise((resolve) => page.route("**/search", resolve));
  await player.press("Solve");
  await player.press("Find a win");
  await player.press("Analyse");
  await player.keys("ArrowLeft ArrowRight");
  await player.idle();
  await (await held).continue();
  await player.press("Solve");
  await expect(page.locator("#finding")).toContainText("Black wins");

  await player.press("Review");
  await player.press("Review the game");
  await player.use("Rotate");
  await expect(player.message).toContainText("The review has stopped");
});

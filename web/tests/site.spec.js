import { execFileSync } from "node:child_process";
import { hostSite } from "./static-host.js";
import { expect, TOOL, test } from "./support.js";

test("the static site analyses, plays offline, and searches as the native engine does", async ({ player, page }) => {
  const site = await hostSite();
  player.url = site.url;
  try {
    await player.visit("rule=renju&moves=c3m13d12", { engine: true });
    await expect(player.marks(".badge:has(text)")).toHaveCount(3);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    const first = site.requested.slice(0, site.requested.indexOf("service-worker.js"));
    expect(first.filter((name) => name.endsWith(".net"))).toEqual(["networks/renju.net"]);
  } finally {
    site.stop();
  }

  await player.reload();
  await expect(player.marks(".badge:has(text)")).toHaveCount(3);
  await player.click("a1");
  await expect(page.locator("#candidates .score").first()).toHaveAttribute("title", /^For Black/);

  await player.press("Play");
  await player.press("New game");
  await player.choose("Level", "1");
  await page.locator("#match-rule").selectOption("caro");
  await player.press("Start");
  await expect(player.marks(".stone")).toHaveCount(0);
  const corners = ["a1", "o1", "a15", "o15", "a8", "o8", "h1", "h15", "c1", "m1", "c15", "m15", "a4", "o4"];
  for (let turn = 1; !(await player.status.textContent()).includes("wins"); turn += 1) {
    const taken = await player.points(".stone");
    await player.click(corners.find((point) => !taken.includes(point)));
    await expect(player.marks(".stone")).toHaveCount(2 * turn);
  }
  await expect(player.status).toContainText("White wins");
  await expect(page.getByRole("button", { name: "Review it" })).toBeVisible();

  const bench = () => import("./js/engine.js").then(({ search }) => search({ do: "bench", depth: 5 }));
  const { signature } = await page.evaluate(bench);
  expect(String(execFileSync(TOOL, ["bench", "--depth", "5"]))).toContain(`signature ${signature}\n`);
});

import { expect, test } from "./support.js";

const GAME = "h8 i9 j7 i7 i8";

/** Opens the game with searches that say only what the test reports. */
async function visitScripted(player) {
  await player.page.addInitScript(() => {
    const { fetch } = window;
    window.fetch = async (path, options) => {
      if (path !== "search") return fetch(path, options);
      const start = (stream) => {
        window.report = (progress) => stream.enqueue(new TextEncoder().encode(`${JSON.stringify({ progress })}\n`));
      };
      const { line, at } = JSON.parse(new TextDecoder().decode(options.body));
      window.searched = line.nodes[at].turn[1];
      return new Response(new ReadableStream({ start }));
    };
  });
  await player.visit(`moves=${GAME.replaceAll(" ", "")}`, { engine: true });
  let depth = 0;
  return async (...texts) => {
    depth += 1;
    const lines = texts
      .map((text) => text.split(" "))
      .map((pv) => ({ move: pv[0], pv, mate: null, win_rate: 0.5, mirrors: [] }));
    await player.idle();
    await player.page.waitForFunction(() => window.searched === document.querySelector("#board .last").dataset.point);
    await player.page.evaluate((analysis) => window.report(analysis), { depth, nodes: 1, time_ms: 1, lines });
    await expect(player.page.locator("#search-details")).toContainText(`Depth ${depth}`);
  };
}

function candidate(page, row) {
  return page
    .locator("#candidates")
    .getByRole("button")
    .nth(row - 1);
}

test("a resting mouse plays the move that it shows, and the blank end of a row plays none", async ({
  player,
  page,
}) => {
  const report = await visitScripted(player);
  await report("a1 a2 a3", "b1 b2");
  const row = await page.locator("#candidates .line").first().boundingBox();
  await page.mouse.click(row.x + row.width - 5, row.y + 10);
  await player.idle();
  await player.sees(".preview", "");
  await player.sees(".stone", GAME);

  await candidate(page, 1).hover();
  await report("c1 c2", "a1 a2 a3");
  await player.sees(".preview", "a1 a2 a3");
  await expect(candidate(page, 1)).toHaveText("a1");
  await page.mouse.move(0, 0);
  await expect(candidate(page, 1)).toHaveText("c1");
  await candidate(page, 1).hover();
  await report("d1 d2", "c1 c2");
  await page.mouse.down();
  await page.mouse.up();
  await player.sees(".stone", `${GAME} c1`);
  await report("e1 e2");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await player.idle();
  await player.sees(".stone", `${GAME} c1`);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true });

  test("only a second tap on what is shown plays it", async ({ player, page }) => {
    const report = await visitScripted(player);
    await report("a1 a2", "b1 b2", "c1 c2");
    for (const row of [1, 2, 1]) await candidate(page, row).tap();
    await expect(player.status).toHaveText("Tap a1 again to play");
    await player.sees(".stone", GAME);
    await candidate(page, 1).tap();
    await player.sees(".stone", `${GAME} a1`);

    await report("d1 d2", "e1 e2", "f1 f2");
    for (const row of [3, 2]) await candidate(page, row).tap();
    await player.sees(".preview", "e1 e2");
    await player.sees(".stone", `${GAME} a1`);

    const { x, y, height } = await candidate(page, 1).boundingBox();
    await page.touchscreen.tap(x + 8, y + height - 2);
    await player.sees(".preview", "d1 d2");
    await page.touchscreen.tap(x + 8, y + height + 2);
    await player.sees(".stone", `${GAME} a1 d1`);

    await report("g1 g2");
    await player.tap("o15");
    await candidate(page, 1).tap();
    await player.tap("o15");
    await player.idle();
    await expect(player.status).toHaveText("Tap o15 again to play");
    await player.sees(".stone", `${GAME} a1 d1`);
  });
});

// The main paths in Firefox and WebKit, against the server and the static site.

import assert from "node:assert/strict";
import { test } from "node:test";
import { hostSite } from "../static-host.js";
import { serve } from "../support.js";
import { BROWSERS, Browser, until } from "./client.js";

/** @param {Browser} browser */
function actions(browser) {
  const all = (selector, read) => browser.run(`(css) => [...document.querySelectorAll(css)].map(${read})`, selector);
  const reads = (selector, pattern) =>
    until(async () => assert.match((await all(selector, "(item) => item.textContent")).join(" "), pattern));
  const sees = (points) =>
    until(async () => {
      const stones = await all("#board .stone", "(stone) => stone.dataset.point");
      assert.deepEqual(stones.sort(), points.split(" ").filter(Boolean).sort());
    });
  const spot = (name) => {
    const svg = document.querySelector("#board svg:last-child");
    const y = svg.viewBox.baseVal.height - 95 - 100 * (name.slice(1) - 1);
    const point = new DOMPoint(95 + 100 * (name.charCodeAt(0) - 97), y).matrixTransform(svg.getScreenCTM());
    return [Math.round(point.x), Math.round(point.y)];
  };
  const play = async (point) => browser.clickAt(...(await browser.run(spot, point)));
  const paste = async (text, points) => {
    await browser.click("#open");
    await browser.run(() => Object.assign(document.getElementById("pasted"), { value: "" }) && null);
    await browser.type("#pasted", text);
    await browser.click("#open-text");
    await sees(points);
  };
  return { reads, sees, play, paste };
}

async function mainPaths(t, browser, url) {
  const { reads, sees, play, paste } = actions(browser);

  await t.test("analysis", async () => {
    await browser.send("/url", { url: `${url}#v=1&rule=renju&moves=c3m13.` });
    await sees("c3 m13");
    await reads("#verdict", /^Black \d+%/);
    await play("d12");
    await reads("#verdict", /^White \d+%/);
    await browser.click("#engine");
  });

  await t.test("edits, undo and a reload", async () => {
    await browser.type("#comment", "Note");
    await browser.click("#delete");
    await sees("c3 m13");
    await browser.click("#more");
    await browser.click("#rotate");
    await sees("c13 m3");
    await browser.press("Control+z");
    await browser.press("Control+z");
    await sees("c3 m13 d12");
    await browser.click("#redo");
    await sees("c3 m13");
    await browser.click("#undo");
    await sees("c3 m13 d12");
    await browser.click("#rule [value=standard]");
    await until(async () => assert.match(await browser.send("/url"), /rule=standard/));
    await browser.press("ArrowLeft");
    await sees("c3 m13");
    await browser.send("/refresh", {});
    await reads("#moves", /d12.*Note/);
    assert.equal(await browser.run(() => document.getElementById("rule").value), "standard");
  });

  await t.test("a second tab", async () => {
    const first = await browser.send("/window");
    await browser.send("/window", { handle: (await browser.send("/window/new", { type: "window" })).handle });
    await browser.send("/url", { url });
    await sees("c3 m13");
    await browser.click("#take-over");
    await play("a1");
    await sees("c3 m13 a1");
    await browser.send("/window", { handle: first });
    await browser.click("#take-over");
    await sees("c3 m13 a1");
  });

  await t.test("solving", async () => {
    await paste("g8 a1 h8 a15 i8 o1", "g8 a1 h8 a15 i8 o1");
    await browser.click("#solve-tab");
    await browser.click("#solve-win");
    await browser.click("#finding .primary");
    await reads("#finding", /Try any defence/);
    await play("c12");
    await reads("#finding", /The proof held/);
  });

  await t.test("a review", async () => {
    // Black ignores a four, which the shortest search sees.
    const game = "c2 c3 h8 c4 i8 c5 h9 c6 a1 c7";
    await paste(game, game);
    await browser.click("#review-tab");
    await browser.click("#review-start");
    await reads("#review-summary", /^Black made/);
    await reads("#remarks", /Losing move/);
    await browser.click("#review-keep");
    await reads("#moves .comment", /Losing move/);
  });

  await t.test("a game", async () => {
    await browser.click("#tabs [value=play]");
    await browser.click("#start-match");
    await browser.click("#match-form .primary");
    await sees("");
    await play("h8");
    await reads("#moves", /1 h8.*2 [a-o]\d/);
    await browser.click("#resign");
    await browser.click("#resign-confirm");
    await reads("#status", /Black resigned/);
    await browser.click("#open");
    await reads("#studies small", /2 moves · open( .* moves · .*){3}/);
  });
}

for (const [name, kind] of Object.entries(BROWSERS)) {
  for (const [host, start] of Object.entries({ server: serve, site: hostSite })) {
    test(`${name} on the ${host}`, async (t) => {
      const { url, stop } = await start();
      const browser = new Browser();
      t.after(() => browser.stop().finally(stop));
      await browser.start(kind);
      await mainPaths(t, browser, url);
    });
  }
}

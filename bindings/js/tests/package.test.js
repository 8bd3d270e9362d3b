// The packed file, installed in a folder of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { command, own } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "fivefold-"));
const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: "utf8" });
const example = (name) => readFileSync(own(`bindings/js/examples/${name}`), "utf8");
/** An unoptimised module searches slowly. */
const shortened = (code) => code.replaceAll("10_000", "500");
const best = command("analyze", "h8i9", "--rule", "renju", "--nodes", 500).move;

before(() => {
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  const packed = run("npm", "pack", "--silent", "--ignore-scripts", own("bindings/js")).trim();
  run("npm", "install", "--offline", "--no-audit", "--no-fund", packed);
});
after(() => rmSync(folder, { recursive: true }));

test("it has the workspace's version", () => {
  const { version } = JSON.parse(readFileSync(own("bindings/js/package.json"), "utf8"));
  assert.equal(version, readFileSync(own("Cargo.toml"), "utf8").match(/^version = "(.*)"/m)[1]);
});

test("the README's example runs in Node", () => {
  const code = readFileSync(own("README.md"), "utf8").match(/```js\n(.*?)```/s)[1];
  assert.equal(code, example("node.js"));
  writeFileSync(join(folder, "example.js"), shortened(code));
  assert.match(run("node", "example.js"), new RegExp(`White to move\n${best} scores .*verdict: 'win'`, "s"));
});

test("its types accept what is right, and refuse what is wrong", () => {
  copyFileSync(own("bindings/js/tests/usage.ts"), join(folder, "usage.ts"));
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023"];
  assert.equal(run(own("web/node_modules/.bin/tsc"), ...flags, "usage.ts"), "");
});

test("the manual's page runs in a browser", async (context) => {
  assert.ok(readFileSync(own("docs/bindings.md"), "utf8").includes(example("page.html")));
  const server = createServer(async ({ url }, response) => {
    const body = url === "/" ? shortened(example("page.html")) : await readFile(join(folder, url)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": url.endsWith(".js") ? "text/javascript" : "text/html" });
    response.end(body);
  });
  context.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");

  const { chromium } = createRequire(own("web/"))("@playwright/test");
  const { use } = (await import("../../../web/playwright.config.js")).default;
  const browser = await chromium.launch(use.launchOptions);
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.on("pageerror", (error) => context.diagnostic(error.stack));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  assert.equal(await page.locator("p").textContent({ timeout: 120_000 }), `h8 i9 ${best}; a win by fours: none`);
  assert.equal(await page.locator("g[data-move]").count(), 3);
});

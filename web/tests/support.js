// Starts `fivefold web`, and gives the tests a player's words for the page.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";

export { expect };

export const TOOL = process.env.FIVEFOLD ?? fileURLToPath(new URL("../../target/debug/fivefold", import.meta.url));

export async function serve(...args) {
  const child = spawn(TOOL, ["web", "--port", "0", "--no-open", "--threads", "1", ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [url] = await once(createInterface(child.stdout), "line");
  return { url, stop: () => child.kill() };
}

/** White has five at the end. Black's third and fourth moves are mistakes. */
export const LOST_GAME = "moves=h8c3i8c4a15c5o15c6c7c2";

export class Player {
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.status = page.locator("#status");
    this.comment = page.getByRole("textbox", { name: "Comment" });
    this.message = page.getByRole("alert");
  }

  /** Live analysis is off unless asked for, since it would take the processor from the test. */
  async visit(link = "", { engine = false } = {}) {
    await this.page.addInitScript((on) => {
      localStorage["fivefold-settings"] ??= JSON.stringify({
        version: 1,
        values: { engine: on, "search-seconds": "0" },
      });
    }, engine);
    await this.page.goto(this.url + (link && `#v=1&${link}`));
    await this.ready();
  }

  ready() {
    return expect(this.page.locator("body")).not.toHaveAttribute("aria-busy");
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** A little off the point, as a hand would be. */
  spot(point) {
    return this.page.locator("#board svg:last-child").evaluate((svg, name) => {
      const x = 95 + 100 * (name.charCodeAt(0) - 97) + 30;
      const y = svg.viewBox.baseVal.height - 95 - 100 * (name.slice(1) - 1) - 25;
      const spot = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
      return [spot.x, spot.y];
    }, point);
  }

  async click(points) {
    for (const point of points.split(" ")) await this.page.mouse.click(...(await this.spot(point)));
  }

  async tap(point) {
    await this.page.touchscreen.tap(...(await this.spot(point)));
  }

  async keys(keys) {
    for (const key of keys.split(" ")) await this.page.keyboard.press(key);
  }

  /** The last of that name, which is the one in a dialog. */
  button(name) {
    return this.page.getByRole("button", { name, exact: true }).last();
  }

  press(name) {
    return this.button(name).click();
  }

  /** One of the tools under More. */
  async use(tool) {
    if (await this.page.locator("#more-tools").isHidden()) await this.press("More");
    await this.press(tool);
  }

  /** Waits until the page has done all that it was asked to. */
  idle() {
    return this.page.evaluate(() => import("./js/study.js").then(({ act }) => act(() => {})));
  }

  async open(name, text) {
    await this.transfer("drop", { name, bytes: Buffer.from(text) });
    await expect(this.page).toHaveTitle(`${name.replace(/\.\w+$/, "")} – Fivefold`);
  }

  /** Chooses each option by its label, in the dialog for a new game. */
  async startGame(options) {
    await this.press("Play");
    await this.press("New game");
    for (const [label, option] of Object.entries(options)) await this.choose(label, option);
    await this.press("Start");
    await expect(this.page.getByRole("dialog")).toBeHidden();
  }

  /** With a limit of nodes in place of the time, so that it is quick and always the same. */
  async review(nodes = 3000) {
    const limit = (route) => {
      const job = route.request().postDataJSON();
      return route.continue({ postData: JSON.stringify(job.do === "review" ? { ...job, ms: undefined, nodes } : job) });
    };
    await this.page.route("**/search", limit);
    await this.press("Review");
    const sent = this.page.waitForRequest("**/search");
    await this.press("Review the game");
    await sent;
    await expect(this.page.locator("#review-summary")).toHaveText(/^Black made/);
    await this.idle();
    await this.page.unroute("**/search", limit);
  }

  /** The saved SGF, from its first property after those that every file has. */
  async sgf() {
    return String(await this.save("SGF")).replace(/^.*?SZ\[[^\]]*\]|CA\[UTF-8\]|AP\[.*?\]|\n/g, "");
  }

  choose(label, option) {
    return this.page.getByRole("dialog").getByRole("combobox", { name: label }).selectOption(option);
  }

  marks(kind) {
    return this.page.locator(`#board ${kind}`);
  }

  points(kind) {
    return this.marks(kind).evaluateAll((marks) => marks.map((mark) => mark.dataset.point));
  }

  /** Waits until exactly these points have that kind of mark. */
  sees(kind, points) {
    const expected = points.split(" ").filter(Boolean).sort();
    return expect.poll(async () => (await this.points(kind)).sort(), { intervals: [50] }).toEqual(expected);
  }

  /** As a paste or a drop anywhere on the page. */
  transfer(type, { text, name, bytes }) {
    return this.page.evaluate(
      ([type, text, name, bytes]) => {
        const data = new DataTransfer();
        if (text) data.setData("text/plain", text);
        else data.items.add(new File([new Uint8Array(bytes)], name));
        const Kind = type === "paste" ? ClipboardEvent : DragEvent;
        document.body.dispatchEvent(new Kind(type, { clipboardData: data, dataTransfer: data, bubbles: true }));
      },
      [type, text, name, bytes && [...bytes]],
    );
  }

  async save(format) {
    await this.press("Save");
    await expect(this.page.getByRole("dialog")).toBeVisible();
    return (await this.download(format)).bytes;
  }

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** In the same browser, so with the same storage. */
  async newTab(link, options) {
    const other = new Player(await this.page.context().newPage(), this.url);
    await other.visit(link, options);
    return other;
  }
}

export const test = base.extend({
  url: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const { url, stop } = await serve();
      await use(url);
      stop();
    },
    { scope: "worker" },
  ],

  /** Every test also holds that no script fails, and that nothing is asked of another site. */
  player: async ({ page, url }, use) => {
    const faults = [];
    page.context().on("weberror", (fault) => faults.push(fault.error().stack));
    page
      .context()
      .on("request", (request) => /^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && faults.push(request.url()));
    await use(new Player(page, url));
    expect(faults).toEqual([]);
  },
});

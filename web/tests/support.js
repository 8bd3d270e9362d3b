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

export class Player {
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.status = page.locator("#status");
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
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).last().click();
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
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(format)]);
    return readFile(await download.path());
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
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("request", (request) => /^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && faults.push(request.url()));
    await use(new Player(page, url));
    expect(faults).toEqual([]);
  },
});

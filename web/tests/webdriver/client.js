// A browser behind a WebDriver. Playwright drives only its own builds of Firefox and WebKit, and this the system's.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const TIMEOUT_MS = 60_000;
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const KEYS = { Control: "\uE009", Shift: "\uE008", ArrowLeft: "\uE012", Delete: "\uE017" };

export const BROWSERS = {
  firefox: { driver: "geckodriver", capabilities: { "moz:firefoxOptions": { args: ["-headless"] } } },
  webkit: { driver: "WebKitWebDriver", capabilities: {} },
};

/** Repeats `attempt` until it no longer fails. */
export async function until(attempt) {
  for (const end = Date.now() + TIMEOUT_MS; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class Browser {
  #address;
  #driver;

  async start({ driver, capabilities }) {
    const port = await freePort();
    this.#driver = spawn(driver, [`--port=${port}`], { stdio: "ignore" });
    await once(this.#driver, "spawn");
    this.#address = `http://127.0.0.1:${port}`;
    await until(() => fetch(`${this.#address}/status`));
    const { sessionId } = await this.send("/session", { capabilities: { alwaysMatch: capabilities } });
    this.#address += `/session/${sessionId}`;
    await this.send("/window/rect", { width: 1200, height: 900 });
  }

  async stop() {
    await this.send("", undefined, "DELETE").catch(() => {});
    this.#driver.kill();
  }

  async send(path, body, method = body ? "POST" : "GET") {
    const request = { method, headers: { "content-type": "application/json" }, body: body && JSON.stringify(body) };
    const response = await fetch(this.#address + path, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }

  run(script, ...args) {
    return this.send("/execute/sync", { script: `return (${script})(...arguments)`, args });
  }

  async #element(selector) {
    return `/element/${(await this.send("/element", { using: "css selector", value: selector }))[ELEMENT]}`;
  }

  click(selector) {
    return until(async () => this.send(`${await this.#element(selector)}/click`, {}));
  }

  type(selector, text) {
    return until(async () => this.send(`${await this.#element(selector)}/value`, { text }));
  }

  clickAt(x, y) {
    const steps = [{ type: "pointerMove", x, y }, ...["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }))];
    return this.send("/actions", { actions: [{ type: "pointer", id: "mouse", actions: steps }] });
  }

  /** All at once, as in `Control+z`. */
  async press(chord) {
    const keys = chord.split("+").map((key) => KEYS[key] ?? key);
    const steps = [
      ...keys.map((value) => ({ type: "keyDown", value })),
      ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
    ];
    await this.send("/actions", { actions: [{ type: "key", id: "keys", actions: steps }] });
    await this.send("/actions", undefined, "DELETE");
  }
}

import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const executablePath =
  process.env.CHROMIUM ?? execSync("command -v chromium || command -v google-chrome", { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  // No test is timed. These only end one that hangs.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 900, height: 640 },
    reducedMotion: "reduce",
    launchOptions: { executablePath, args: ["--disable-gpu"] },
  },
});

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { needs } from "#test-support";
import { setUp, TOKEN } from "../../../apps/server/test/harness.ts";

/** The same engine, but a profile costs a quarter as much without the browser's own window. */
const FIND_CHROMIUM = "command -v chromium-headless-shell || command -v chromium";

let browser;

export async function closeBrowser() {
  const open = browser;
  browser = undefined;
  await (await open)?.close();
}

/** Like `expect.poll`, with the patience that a busy machine needs. */
export const eventually = (read) => expect.poll(read, { timeout: 30_000 });

/**
 * A new profile of real Chromium, as a function that opens a tab at an address.
 * The test fails if a page throws, breaks its policy or calls out.
 */
export async function openBrowser(context, view = {}) {
  needs(context, "chromium");
  browser ??= chromium.launch({
    executablePath: execFileSync("sh", ["-c", FIND_CHROMIUM], { encoding: "utf8" }).trim(),
    // No name resolves, so neither the page nor the browser can reach anything but our servers.
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const profile = await (await browser).newContext(view);
  profile.setDefaultTimeout(Number(process.env.PI_TEST_PATIENCE_MS ?? 60_000));
  const faults = [];
  profile.on("weberror", (error) => faults.push(error.error().stack));
  profile.on("console", (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
  profile.on("request", (request) => new URL(request.url()).hostname !== "127.0.0.1" && faults.push(request.url()));
  onTestFinished(async () => {
    await profile.close();
    expect(faults).toEqual([]);
  });
  return async (url) => {
    const page = await profile.newPage();
    await page.goto(url);
    return controlsOf(page);
  };
}

export function controlsOf(page) {
  const box = page.getByRole("textbox", { name: "Message" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  return {
    page,
    box,
    button,
    log: page.getByRole("log"),
    async say(text) {
      await box.fill(text);
      await box.press("Enter");
    },
    /** Nothing is on its way or running. */
    ended: () => page.locator("main:has([role=log][aria-busy=false]):not(:has(.stop))").waitFor(),
  };
}

/** The chat of a new server. `openTab(hash)` opens it again, by default at the same session. */
export async function openChat(context, script, { view, hash = `#token=${TOKEN}`, ...options } = {}) {
  const open = await openBrowser(context, view);
  const rig = await setUp(script, options);
  const tab = await open(`${rig.server.url}/chat${hash}`);
  if (hash.includes("token=")) await tab.page.waitForURL((url) => !url.hash.includes("token="));
  const openTab = (at = new URL(tab.page.url()).hash) => open(`${rig.server.url}/chat${at}&token=${TOKEN}`);
  return { ...rig, ...tab, openTab };
}

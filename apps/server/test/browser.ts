import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { needs } from "#test-support";
import { setUp, TOKEN } from "./harness.ts";

let browser;
afterAll(async () => (await browser)?.close(), 60_000);

/** The chat of a new server, in real Chromium. The test fails if the page throws, breaks its policy or calls out. */
export async function openChat(context, script, { view = {}, hash = `#token=${TOKEN}`, ...options } = {}) {
  needs(context, "chromium");
  browser ??= chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    // No name resolves, so neither the page nor the browser can reach anything but our servers.
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const rig = await setUp(script, options);
  const page = await (await browser).newPage(view);
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => new URL(request.url()).hostname !== "127.0.0.1" && faults.push(request.url()));
  onTestFinished(async () => {
    await page.context().close();
    expect(faults).toEqual([]);
  });
  await page.goto(`${rig.server.url}/chat${hash}`);

  const box = page.getByRole("textbox", { name: "Message" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  return {
    ...rig,
    page,
    box,
    button,
    log: page.getByRole("log"),
    async say(text) {
      await box.fill(text);
      await box.press("Enter");
    },
    ended: () => button("Send").waitFor(),
  };
}

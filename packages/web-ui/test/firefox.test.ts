import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
// Our own release of Playwright sends a BiDi command that Debian's Firefox does not know yet.
import { firefox } from "playwright-for-firefox";
import { expect, onTestFinished, test } from "vitest";
import { call, freePort, needs, scratch } from "#test-support";
import { HANG, setUp, TOKEN } from "../../../apps/server/test/harness.ts";
import { controlsOf, eventually } from "./browser.ts";

test("the main flows work in Firefox", { timeout: 240_000 }, async (context) => {
  needs(context, "firefox-esr");
  const port = await freePort();
  // Debian's build, over WebDriver BiDi. All but loopback goes to a proxy that is not there.
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: execFileSync("sh", ["-c", "command -v firefox-esr"], { encoding: "utf8" }).trim(),
    env: { PATH: process.env.PATH, HOME: scratch() },
    firefoxUserPrefs: {
      "network.proxy.type": 1,
      "network.proxy.socks": "127.0.0.1",
      "network.proxy.socks_port": port,
      "network.proxy.socks5_remote_dns": true,
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
    },
  });
  onTestFinished(() => browser.close(), 60_000);
  const make = (path) => call("write_file", { path, content: "text\n" });
  const { server, home } = await setUp([make("a"), "It is **made**.", HANG, make("b"), "Done."], {
    session: { mode: "strict", allow: ["write(b)", "bash(test *)"] },
  });
  const { page, log, box, say, button, ended } = controlsOf(await browser.newPage());
  const errors = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(`${server.url}/chat#token=${TOKEN}`);

  await say("Make it");
  await button("Allow").waitFor();
  await page.reload();
  await button("Allow").click();
  await log.locator("strong").getByText("made").waitFor();
  await ended();
  await say("/diff");
  await log.locator(".output .added").getByText("+text").waitFor();
  await button("Session actions").click();
  await page.getByRole("option", { name: /^Undo/ }).click();
  await log.getByText("Took back: Make it").waitFor();
  expect(existsSync(join(home, "app/a"))).toBe(false);

  await say("Hang");
  await log.getByText("Half of").waitFor();
  await say("Queued");
  await log.getByRole("group", { name: "Queued" }).waitFor();
  await button("Stop").click();
  await eventually(() => box.inputValue()).toBe("Queued");
  await ended();

  await button("Goal").click();
  await page.getByLabel("Until this passes").fill("test -e b");
  await say("Make b");
  await log.getByText("Done after 1 round").waitFor();
  await button("New session").click();
  await page.getByText("What shall we work on?").waitFor();
  await page.evaluate(() => history.back());
  await log.getByText("Done after 1 round").waitFor();
  expect(errors).toEqual([]);
});

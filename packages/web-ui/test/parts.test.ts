// The parts by themselves: in the example page, and bundled from the library as a user's bundler would.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { build } from "tsup";
import { expect, onTestFinished, test } from "vitest";
import { call, scratch } from "#test-support";
import { setUp, TOKEN } from "../../../apps/server/test/harness.ts";
import { eventually, openBrowser } from "./browser.ts";

const EXAMPLE = join(import.meta.dirname, "../../../examples/web");

test("the example page has messages and a composer, with a renderer and colours of its own", async (context) => {
  const pages = readdirSync(EXAMPLE).map((name) => [`.config/pi2/chat/${name}`, readFileSync(join(EXAMPLE, name))]);
  const { server } = await setUp([call("read_file", { path: "a.txt" }), "It says **hello**."], {
    files: { ...Object.fromEntries(pages), "app/a.txt": "hello" },
  });
  const { page, say, button } = await (await openBrowser(context))(`${server.url}/chat/ask.html#token=${TOKEN}`);
  await say("What is in a.txt?");
  for (const again of [false, true]) {
    if (again) await page.reload();
    await eventually(() => page.locator(".user, em, strong").allTextContents()).toEqual([
      "What is in a.txt?",
      "Read a.txt",
      "hello",
    ]);
  }
  await eventually(() => button("Send").evaluate((send) => getComputedStyle(send).backgroundColor)).toBe(
    "rgb(0, 128, 128)",
  );
});

test("bundled by someone else, each part brings its styles and works with no server", async (context) => {
  const outDir = scratch();
  await build({
    entry: { parts: join(import.meta.dirname, "../src/index.ts") },
    outExtension: () => ({ js: ".js" }),
    loader: { ".css": "text" },
    noExternal: [/./],
    format: "esm",
    platform: "browser",
    config: false,
    silent: true,
    outDir,
  });
  const site = createServer(({ url }, response) =>
    url === "/parts.js"
      ? response.setHeader("content-type", "text/javascript").end(readFileSync(join(outDir, "parts.js")))
      : response.setHeader("content-type", "text/html").end('<script type="module" src="parts.js"></script>'),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void site.close());
  const { page, button } = await (await openBrowser(context))(`http://127.0.0.1:${site.address().port}`);
  await page.evaluate(() => {
    const add = (tag, fields) => document.body.append(Object.assign(document.createElement(tag), fields));
    const long = Array.from({ length: 1500 }, (_, n) => `+line ${n}`).join("\n");
    add("pi2-diff", {
      patch: `--- /dev/null\n+++ b/lock\n@@ -0,0 +1,1500 @@\n${long}\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+y\n`,
    });
    const status = { round: 2, max_turns: 5, checks: [], trend: [3, 1], workers: [], cost_usd: null, text: "" };
    add("pi2-goal", { goal: "Mend it", status });
    const renderers = {
      broken() {
        throw new Error("No luck");
      },
    };
    for (const name of ["broken", "constructor"]) add("pi2-tool-call", { call: { name, input: { a: 1 } }, renderers });
    const question = { type: "permission_request", permission_id: "7", prompt: "Run it?", input: {} };
    add("pi2-approval", { question, respond: (command) => Object.assign(window, { command }) });
    const run = {
      kind: "goal",
      round: 1,
      max_turns: 5,
      trend: [4, 2],
      cost_usd: 1,
      budget: 4,
      started_at: "2026-01-01",
    };
    const ended = Array.from({ length: 31 }, (_, n) => ({ ...run, id: `e${n}`, title: "Old", state: "done" }));
    add("pi2-run-list", { runs: [...ended, { ...run, id: "w", title: "Asks", state: "waiting" }] });
    document.body.lastChild.addEventListener("runchange", ({ detail }) => Object.assign(window, detail));
  });

  expect(await page.locator(".added").allTextContents()).toEqual(["+y"]);
  expect(await page.locator(".added").evaluate((row) => getComputedStyle(row).backgroundColor)).toMatch(/0\.15\)$/);
  await page.getByText("lock").click();
  await button("Show 501 more lines").click();
  await page.getByText("+line 1499").waitFor();
  await page.getByText("Round 2 of 5 · failures 3 → 1").waitFor();
  expect(await page.locator(".label, .note:not(:empty)").allTextContents()).toEqual([
    "broken",
    "The renderer of broken failed: No luck",
    "constructor",
  ]);
  await button("Allow").click();
  expect(await page.evaluate("command")).toEqual({ type: "permission", permission_id: "7", decision: "yes" });

  await button("Show 1 more run").click();
  expect(await page.locator(".run-row").count()).toBe(32);
  await page.locator(".run-row").first().click();
  expect(await page.evaluate("run")).toBe("w");
});

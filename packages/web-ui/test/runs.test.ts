// The runs screen, with goals that real terminal processes started.
import axe from "axe-core";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { HANG, held, TOKEN } from "../../../apps/server/test/harness.ts";
import { CHECK, FIX, FIXED, READ, setUpRuns } from "../../../apps/server/test/runs-harness.ts";
import { eventually, openBrowser } from "./browser.ts";

const AUTO = { mode: "auto" };

async function openRuns(context, script, { view, ...options } = {}) {
  const open = await openBrowser(context, view);
  const rig = await setUpRuns(context, script, options);
  const tab = await open(`${rig.server.url}/chat#/runs&token=${TOKEN}`);
  const { page, button } = tab;
  await page.getByText("No runs yet").waitFor();
  await page.evaluate(axe.source);
  return {
    ...rig,
    ...tab,
    row: (title) => page.getByRole("button", { name: new RegExp(`^${title}`) }),
    section: (name) => page.getByRole("region", { name, exact: true }),
    state: (label) => page.locator(".summary .badge", { hasText: label }).waitFor(),
    allow: () => button("Allow").and(page.locator("[aria-disabled=false]")).click(),
    /** Nothing is wider than the screen, and axe finds nothing serious. */
    async looksRight() {
      const { violations } = await page.evaluate("axe.run({ preload: false })");
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ).toEqual([]);
      expect(await page.locator("pi2-runs").evaluate((runs) => runs.scrollWidth - runs.clientWidth)).toBe(0);
    },
  };
}

test("by keyboard alone: a terminal's goal is steered, reviewed and merged, and the title says when it ends", async (context) => {
  const { page, goal, row, section, state, button, read, looksRight } = await openRuns(context, [], { session: AUTO });
  const { keyboard } = page;
  async function press(target, key = "Tab") {
    await target.waitFor();
    for (let presses = 0; !(await target.and(page.locator(":focus")).count()); presses++) {
      expect(presses).toBeLessThan(25);
      await keyboard.press(key);
    }
    await keyboard.press("Enter");
  }
  const fix = held(FIX);
  const { sent } = await goal("Fix <b>sum</b>", [READ, fix, "It **adds** now."], ["--branch", "fix", "--budget", "50"]);
  await fix.reached;
  await eventually(() => row("Fix <b>sum</b>").innerText()).toMatch(
    /Running.*fix.*Round 1 of 20.*1 failing.*\$\d.* of \$50/s,
  );
  await looksRight();
  await press(row("Fix"));
  await section("Latest steps").getByText("sum.js").first().waitFor();
  await press(page.getByRole("textbox", { name: "Steer" }));
  await keyboard.type("Keep it short.\n");
  await page.getByText("Queued for its next step: Keep it short.").waitFor();
  await looksRight();
  fix.release();
  await state("Done");
  await eventually(() => page.title()).toBe("(1) Done: Fix <b>sum</b> · pi2");
  expect(sent()).toContain("Keep it short.");

  await section("Proof").getByText("adds").waitFor();
  expect(await section("Files").locator(".removed, .added").allTextContents()).toEqual([
    "-module.exports = (a, b) => a - b;",
    `+${FIXED.trim()}`,
  ]);
  expect(await page.getByRole("textbox", { name: "Steer" }).count()).toBe(0);
  await press(button("Merge"));
  await page.getByRole("form", { name: "Merge" }).getByText(CHECK).waitFor();
  await looksRight();
  await press(button("Yes, merge"));
  await page.getByText("fix, merged into main").waitFor();
  expect([read("sum.js"), await page.title()]).toEqual([FIXED, "pi2"]);
  await page.goBack();
  await row("Fix").and(page.locator(":focus")).getByRole("img", { name: "Failures: 1 → 0" }).waitFor();
});

test("a goal with attempts starts from the form, asks for their commands, and shows how each did", async (context) => {
  const steps = [call("bash", { command: "node -e 1" }), FIX, "Fixed."];
  const reply = ({ body }) => (body.model === "quick" ? steps.shift() : HANG);
  const { page, button, state, allow, section, read, looksRight } = await openRuns(context, Array(4).fill(reply));
  await button("New goal").click();
  for (const [name, text] of Object.entries({ Goal: "Fix the sum", Checks: CHECK, Attempts: "slow, quick" }))
    await page.getByRole("textbox", { name }).fill(text);
  await button("Start").click();
  await allow();
  await state("Waiting for you");
  await page.getByText("2 attempts: 2 running").waitFor();
  await allow();
  await state("Done");
  await eventually(() => section("Attempts").innerText()).toMatch(/1 \(slow\): stopped.*2 \(quick\): done.*kept/s);
  expect(read("sum.js")).toBe(FIXED);
  await looksRight();
});

test("a goal's form survives a refusal and a reload; then the goal is stopped, resumed and discarded", async (context) => {
  const hang = held(HANG);
  const view = { viewport: { width: 320, height: 640 }, colorScheme: "dark", reducedMotion: "reduce" };
  const { page, button, state, allow, git, section, looksRight, model } = await openRuns(
    context,
    [hang, FIX, "Fixed."],
    { view },
  );
  const field = (name) => page.getByRole("textbox", { name });
  const form = () => Promise.all(["Goal", "Checks", "Branch", "Budget"].map((name) => field(name).inputValue()));
  await button("New goal").click();
  for (const [name, text] of [
    ["Goal", "Fix the sum"],
    ["Checks", "nosuch-runner"],
    ["Branch", "fix"],
    ["Budget", "lots"],
  ])
    await field(name).fill(text);
  await button("Start").click();
  await page.getByText("The budget must be a plain number").waitFor();
  await field("Budget").fill("$20,50");
  await button("Start").click();
  await button("Allow").waitFor();
  await looksRight();
  await page.reload();
  const allowing = setInterval(() => allow().catch(() => {}), 1000);
  context.onTestFinished(() => clearInterval(allowing));
  await page.getByRole("alert").getByText("nosuch-runner").waitFor();
  await page.reload();
  await page.evaluate(axe.source);
  expect(await form()).toEqual(["Fix the sum", "nosuch-runner", "fix", "$20,50"]);

  await field("Checks").fill(CHECK);
  await button("Start").click();
  await hang.reached;
  await page.getByText("of $20.5").waitFor();
  await field("Steer").fill("Never read");
  await button("Send").click();
  await page.getByText("Queued for its next step").waitFor();
  await button("Stop").click();
  await state("Stopped");
  await eventually(() => field("Steer").inputValue()).toBe("Never read");
  await button("Resume").click();
  await looksRight();
  await button("Yes, resume").click();
  await state("Done");
  expect(JSON.stringify(model.requests.at(-1).body)).not.toContain("Never read");
  await section("Proof").waitFor();
  await looksRight();

  await button("Discard").dblclick();
  expect(git("branch", "--list", "fix")).toContain("fix");
  await button("Yes, discard").click();
  await state("Discarded");
  await page.getByText("To get it back: git branch fix").waitFor();
  expect(git("branch", "--list", "fix")).toBe("");
  await button("All runs").click();
  await button("New goal").click();
  expect(await form()).toEqual(["", "", "", ""]);
});

test("a run that waits or ends is notified; changed tests come first; more powers mean no steering", async (context) => {
  const { page, goal, terminal, row, button, allow, state, section, read } = await openRuns(context, [], {
    view: { permissions: ["notifications"] },
  });
  // Headless Chromium shows none, so the page's own are recorded.
  await page.addInitScript(() => {
    window.notified = [];
    window.Notification = class extends EventTarget {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title) {
        super();
        window.notified.push(Object.assign(this, { title, close() {} }));
      }
    };
  });
  await page.reload();
  const notified = () => page.evaluate(() => window.notified.map(({ title }) => title));
  await page.getByRole("switch", { name: "Notifications" }).click();
  await terminal(
    [call("write_file", { path: "a", content: "x" }), "Made."],
    ["--detach", "--mode", "strict", "-p", "Make a"],
  );
  await eventually(() => page.title()).toBe("(1) Waiting for you: Make a · pi2");
  await section("Need you").getByText("Make a").waitFor();
  await page.evaluate(() => window.notified[0].dispatchEvent(new Event("click")));
  await button("Allow").waitFor();
  expect(await button("Always").count()).toBe(0);
  await allow();
  await eventually(notified).toEqual(["Waiting for you: Make a", "Done: Make a"]);
  expect(read("a")).toBe("x");

  const bend = held(call("edit_file", { path: "sum.test.js", old_string: "(4, 0), 4", new_string: "(4, 0), 0" }));
  const change = call("edit_file", { path: "sum.js", old_string: "a - b", new_string: "b && a + b" });
  await goal("Bend the test", [bend, change, "The test was wrong.", "It was.", "It was."]);
  await button("All runs").click();
  await row("Bend the test").click();
  await page.getByText("This run works in auto mode, and this server in normal").waitFor();
  expect(await page.getByRole("textbox", { name: "Steer" }).count()).toBe(0);
  bend.release();
  await state("Needs review");
  await section("Existing tests that were changed").locator(".added").getByText("(4, 0), 0").waitFor();
  await button("Accept").click();
  await state("Done");
});

test("a terminal's conversation is answered only once in the chat too, and is resumed after a stop", async (context) => {
  const { page, terminal, button, state } = await openRuns(context, ["Went on."]);
  await terminal([call("bash", { command: "node -e 1" }), "Went on."], ["--detach", "-p", "Run it"]);
  await page.locator(".run-row").click();
  await button("Open the conversation").click();
  await page.getByRole("log").getByRole("button", { name: "Allow", exact: true }).waitFor();
  expect(await page.getByRole("button", { name: /^Always$|stop asking/ }).count()).toBe(0);
  await page.goBack();
  await page.locator(".steer").getByRole("button", { name: "Stop" }).click();
  await state("Stopped");
  await button("Resume").click();
  await button("Yes, resume").click();
  await state("Done");
  await page.getByText("Went on.").waitFor();
});

// Small screens, the keyboard, and what axe can check.
import axe from "axe-core";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { openChat } from "./browser.ts";

const REPLY = `## Done\n\nSee [this](https://a.example) and \`${"long".repeat(30)}\`.\n\n- [x] one\n\n| a | b |\n|--|--|\n| ${"wide ".repeat(3)} | ${"x".repeat(99)} |\n\n\`\`\`js\n${"x ".repeat(99)}\n\`\`\``;
const SCRIPT = [
  call("update_plan", { steps: [{ step: "Edit the note", status: "in_progress" }] }),
  { thinking: "Change it.", ...call("edit_file", { path: "note.txt", old_string: "two", new_string: "2" }) },
  call("read_file", { path: "missing" }),
  call("bash", { command: "./build --all" }),
  { text: REPLY, usage: { input: 123_000, output: 45_000 } },
];

/** The drawer is left out, since it is meant to cover the rest. */
const overlaps = (page) =>
  page.locator("main").evaluate((main) => {
    const boxes = [...main.querySelectorAll("header :is(h1, button, select, .cost), .composer button")]
      .map((element) => [element.textContent, element.getBoundingClientRect()])
      .filter(([, { width }]) => width > 0);
    const cross = (a, b) =>
      a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    return [
      ...boxes.filter(
        ([, box], at) => box.right > innerWidth || boxes.slice(at + 1).some(([, other]) => cross(box, other)),
      ),
      ...[main, main.querySelector(".scroller")]
        .filter(({ scrollWidth }) => scrollWidth > innerWidth)
        .map(() => ["too wide"]),
    ].map(([text]) => text);
  });

test.for([
  [320, "dark"],
  [1280, "light"],
])("at %i px, %s, nothing overlaps and axe finds nothing serious", async ([width, colorScheme], context) => {
  const { page, box, say, button, ended } = await openChat(context, SCRIPT, {
    files: { "app/note.txt": "one\ntwo\n" },
    config: "pricing: { mock: { input: 1, output: 1 } }",
    view: { viewport: { width, height: 640 }, colorScheme, reducedMotion: "reduce" },
  });
  await page.evaluate(axe.source);
  async function check(state) {
    const { violations } = await page.evaluate("axe.run({ preload: false })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    expect([state, ...found, ...(await overlaps(page))]).toEqual([state]);
  }
  await button("Goal").click();
  await check("a goal's form");
  await button("Goal").click();
  await say("Change the note, and give this session a title that is far too long for a phone");
  await button("Allow").and(page.locator("[aria-disabled=false]")).waitFor();
  await check("an approval");
  await button("Deny").click();
  await ended();
  await say("/diff");
  await page.locator(".file").waitFor();
  await box.press("/");
  await page.getByRole("listbox").waitFor();
  await check("a reply, a diff and suggestions");
  await button("Session actions").click();
  await page.getByRole("dialog").waitFor();
  await check("a picker");
});

test("the open drawer keeps the focus, and gives it back on Esc", async (context) => {
  const { page, say, ended, button } = await openChat(context, ["Hello."], {
    view: { viewport: { width: 320, height: 640 } },
  });
  const focused = () =>
    page
      .locator("pi2-chat")
      .evaluate(({ shadowRoot: { activeElement } }) =>
        activeElement?.closest("nav") ? "nav" : activeElement?.ariaLabel,
      );
  await say("Hi");
  await ended();
  await button("Menu").press("Enter");
  for (const key of [...Array(6).fill("Tab"), ...Array(6).fill("Shift+Tab")]) {
    await page.keyboard.press(key);
    expect(await focused()).toBe("nav");
  }
  await page.keyboard.press("Escape");
  await expect.poll(focused).toBe("Menu");
});

test("by keyboard alone: ask, approve, open a result, undo, and go to another session and back", async (context) => {
  const { page, log, box, ended } = await openChat(
    context,
    [call("write_file", { path: "a", content: "made" }), "Made."],
    {
      session: { mode: "strict" },
    },
  );
  const { keyboard } = page;
  async function tabTo(target, key = "Tab") {
    await target.waitFor();
    for (let presses = 0; !(await target.and(page.locator(":focus")).count()); presses++) {
      expect(presses).toBeLessThan(25);
      await keyboard.press(key);
    }
  }
  await box.and(page.locator(":focus")).waitFor();
  await keyboard.type("Make it\n");
  await page.locator(".question:focus").waitFor();
  await tabTo(page.getByRole("button", { name: "Allow" }));
  await keyboard.press("Enter");
  await ended();
  await box.and(page.locator(":focus")).waitFor();
  await tabTo(log.locator(".call > summary"), "Shift+Tab");
  await keyboard.press("Space");
  await log.locator("dd").getByText("made").waitFor();

  await tabTo(page.getByRole("button", { name: "New session" }), "Shift+Tab");
  await keyboard.press("Enter");
  await page.getByText("What shall we work on?").waitFor();
  await tabTo(page.getByRole("button", { name: /^Make it/ }), "Shift+Tab");
  await keyboard.press("Enter");
  await log.getByText("Made.").waitFor();
  await tabTo(page.getByRole("button", { name: "Session actions" }), "Shift+Tab");
  await keyboard.press("Enter");
  await page.getByRole("dialog").waitFor();
  for (const key of ["ArrowDown", "Enter"]) await keyboard.press(key);
  await log.getByText("Took back: Make it").waitFor();
});

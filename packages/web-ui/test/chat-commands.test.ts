import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { held } from "../../../apps/server/test/harness.ts";
import { eventually, openChat } from "./browser.ts";

const AUDIT = { ".config/pi2/prompts/audit.md": "Review $ARGUMENTS closely." };
const output = (page, line) => page.locator(".output", { has: page.getByText(line, { exact: true }) }).last();

test("/diff, /undo and /redo act on the session, show what they did, and never reach the model", async (context) => {
  const edit = call("edit_file", { path: "note.txt", old_string: "two", new_string: "2" });
  const { page, log, say, ended, model, home } = await openChat(context, [edit, "Edited."], {
    files: { "app/note.txt": "one\ntwo\n" },
  });
  const note = () => readFileSync(join(home, "app/note.txt"), "utf8");
  await say("Fix the note");
  await log.getByText("Edited.").waitFor();
  await ended();

  await say("/diff");
  await output(page, "/diff").waitFor();
  expect(await output(page, "/diff").locator(".removed, .added").allTextContents()).toEqual(["-two", "+2"]);
  await say("/undo");
  expect(await output(page, "/undo").textContent()).toMatch(/Took back: Fix the note\s+restored +note\.txt/);
  expect([note(), await log.getByText("Edited.").count()]).toEqual(["one\ntwo\n", 0]);
  await say("/redo");
  await output(page, "/redo").waitFor();
  expect([note(), await log.getByText("Edited.").count()]).toEqual(["one\n2\n", 1]);

  await say("/mode strict");
  await expect.poll(() => page.getByRole("combobox").inputValue()).toBe("strict");
  await say("/name A <b>title</b>");
  await page.getByRole("heading", { name: "A <b>title</b>" }).waitFor();
  expect(model.requests.filter(({ body }) => body?.messages)).toHaveLength(2);
});

test("/help lists what the server's mode admits, and any other command goes back into the box", async (context) => {
  const { page, log, box, say, model } = await openChat(context, ["A path.", "A space."], {
    files: {
      ...AUDIT,
      ".config/pi2/plugins/a.mjs":
        'export default (api) => api.registerCommand({ name: "ship", help: "Ship", run() {} });',
    },
    session: { mode: "read-only", trustPlugins: true },
  });
  await say("/help");
  const listed = (await output(page, "/help").locator("pre").textContent()).match(/^\/\w+/gm);
  expect(listed).toEqual(expect.arrayContaining(["/model", "/diff", "/cost", "/tree", "/audit"]));
  for (const name of ["/undo", "/permissions", "/quit", "/ship"]) expect(listed).not.toContain(name);

  for (const [line, error, kept = line] of [
    ["/undo", "/undo is not available here"],
    ["/ship a.ts", "/ship is not available here"],
    ["/dif", 'Did you mean "/diff"?'],
    ["/mode yolo", "above the highest mode"],
    ["/provider add lab made-up-key", "A key cannot be entered here", "/provider add lab"],
  ]) {
    await say(line);
    await log.getByRole("alert").getByText(error).waitFor();
    await eventually(() => box.inputValue()).toBe(kept);
  }
  expect(model.requests.filter(({ body }) => body?.messages)).toEqual([]);
  await say("/var/log shows a crash");
  await log.getByText("A path.").waitFor();
  await say(" /tmp is full");
  await log.getByText("A space.").waitFor();
});

test("a prompt file starts a turn, during which /usage works and /undo is refused", async (context) => {
  const reply = held("Fine.");
  const { page, log, say, model } = await openChat(context, [reply], { files: AUDIT, session: { mode: "yolo" } });
  await say("/audit a.ts");
  await reply.reached;
  expect(model.requests.at(-1).body.messages.at(-1).content).toBe("Review a.ts closely.");
  await say("/usage");
  expect(await output(page, "/usage").textContent()).toContain("tok");
  await say("/undo");
  await log.getByText("That cannot run during a turn").waitFor();
  reply.release();
  await log.getByText("Fine.").waitFor();
});

test("a message waits for the command before it, and goes back into the box if that fails", async (context) => {
  const write = call("write_file", { path: "made", content: "" });
  const { page, log, box, say, home } = await openChat(context, [write, "Tried."]);
  async function sendBehind(command) {
    const gate = held();
    await page.route(/commands$/, async (route) => {
      if (route.request().postDataJSON().type === "set_mode") await gate();
      await route.continue();
    });
    await say(command);
    await gate.reached;
    await say("Make it");
    gate.release();
  }
  await sendBehind("/mode yolo");
  await expect.poll(() => box.inputValue(), { timeout: 20_000 }).toBe("/mode yolo\nMake it");
  await sendBehind("/mode read-only");
  await log.getByText("Tried.").waitFor();
  expect(existsSync(join(home, "app/made"))).toBe(false);
});

test("a change that a command made is shown from the session's menu, by file, and can be undone there", async (context) => {
  const command = call("bash", { command: "sed -i s/two/2/ note.txt; echo new > 'né w.txt'" });
  const { page, say, ended, button, home } = await openChat(context, [command, "Changed."], {
    files: { "app/note.txt": "one\ntwo\n" },
    session: { mode: "yolo" },
  });
  async function choose(name) {
    await button("Session actions").click();
    await page.getByRole("option", { name }).click();
  }
  await say("go");
  await ended();
  await choose(/^Show changes/);
  await eventually(() => output(page, "/diff").locator(".path, .added").allTextContents()).toEqual([
    "note.txt",
    "+2",
    "né w.txt",
    "+new",
  ]);
  await choose(/^Undo/);
  // It asks first, since a command's changes could be the user's own.
  await page.getByRole("group", { name: "Question" }).getByRole("button").first().click();
  await output(page, "/undo").waitFor();
  expect(readFileSync(join(home, "app/note.txt"), "utf8")).toBe("one\ntwo\n");
});

test("a slash offers the commands, Tab completes one, and Esc closes the list without stopping the turn", async (context) => {
  const reply = held("Fine.");
  const { page, box, say, log } = await openChat(context, [reply]);
  const offered = () => page.getByRole("listbox").locator(".name").allTextContents();
  await say("go");
  await reply.reached;
  await box.pressSequentially("/u");
  await eventually(offered).toEqual(["/undo [--dry-run]", "/usage"]);
  await box.press("Escape");
  await eventually(offered).toEqual([]);
  await box.press("s");
  await eventually(offered).toEqual(["/usage"]);
  await box.press("Tab");
  await box.press("Enter");
  await output(page, "/usage").waitFor();
  reply.release();
  await log.getByText("Fine.").waitFor();
});

test("the model and its reasoning are picked from lists, and the next request has them", async (context) => {
  const { page, say, ended, model } = await openChat(context, ["Hello."]);
  await page.getByRole("button", { name: /^reasoning/ }).click();
  await page.getByRole("option", { name: "low" }).waitFor();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("button", { name: "reasoning: low" }).and(page.locator(":focus")).waitFor();
  await say("/model other");
  await page.getByRole("button", { name: "Model: other" }).click();
  await page.getByRole("dialog").getByRole("option").first().click();
  await page.getByRole("button", { name: "Model: mock" }).waitFor();
  await say("go");
  await ended();
  expect(model.requests.at(-1).body).toMatchObject({ model: "mock", reasoning_effort: "low" });
});

test("/fork goes on in a copy at an address of its own, and Back leads to the original", async (context) => {
  const { page, log, say, ended } = await openChat(context, ["One.", "Two.", "Other."]);
  const replies = () => log.locator(".markdown").allTextContents();
  for (const text of ["First", "Second"]) {
    await say(text);
    await ended();
  }
  const original = page.url();
  await say("/fork 1");
  await page.waitForURL((url) => url.href !== original);
  await say("Third");
  await eventually(replies).toEqual(["One.", "Other."]);
  await page.goBack();
  await eventually(replies).toEqual(["One.", "Two."]);
});

test("/plan goes on through a reload, and the plan is carried out once it is accepted", async (context) => {
  const planning = held("1. Make the file.");
  const script = [planning, call("write_file", { path: "made", content: "" }), "Carried out."];
  const { page, log, box, say, button, ended, home } = await openChat(context, script);
  await say("/plan make a file");
  await planning.reached;
  await page.waitForFunction(() => Object.keys(sessionStorage).some((key) => key.endsWith("task")));
  await page.reload();
  planning.release();
  await eventually(() => page.getByRole("combobox").inputValue()).toBe("read-only");
  await button("Go on in mode normal").click();
  await log.getByText("Carried out.").waitFor();
  await ended();
  expect([existsSync(join(home, "app/made")), await box.inputValue()]).toEqual([true, ""]);
});

test("/rewind goes back to a prompt that is picked, and puts it in the box", async (context) => {
  const { page, log, box, say, ended } = await openChat(context, ["One.", "Two."]);
  for (const text of ["First", "Second"]) {
    await say(text);
    await ended();
  }
  await say("/rewind");
  await page.getByRole("option", { name: /Second/ }).click();
  await page.getByRole("option", { name: /files/i }).first().click();
  await eventually(() => box.inputValue()).toBe("Second");
  expect(await log.locator(".markdown").allTextContents()).toEqual(["One."]);
});

test("a plugin's panel is shown above the box, also after a reload", async (context) => {
  const plugin = `export default (api) => api.on("turn_complete", (_, ctx) => ctx.panel({ title: "Last turn", body: "It **ended**", language: "markdown" }));`;
  const { page, say } = await openChat(context, ["Hello."], {
    files: { ".config/pi2/plugins/panel.mjs": plugin },
    session: { trustPlugins: true },
  });
  await say("go");
  for (const again of [false, true]) {
    if (again) await page.reload();
    await page.getByRole("region", { name: "Last turn" }).locator("strong").getByText("ended").waitFor();
  }
});

test("/review shows its report, and leaves neither an error nor its line behind", async (context) => {
  const { page, log, box, say, ended, place } = await openChat(context, ["No findings."], { files: { "app/a": "1" } });
  const commit = "git -c user.name=A -c user.email=a@example.com commit -qm Start";
  execFileSync("sh", ["-c", `rm -r .git && git init -q && git add . && ${commit} && echo 2 > a`], place);
  await page.clock.install();
  await say("/review");
  await log.getByText("No findings.", { exact: true }).waitFor();
  await ended();
  await page.clock.runFor(10_000);
  expect([await log.getByRole("alert").count(), await box.inputValue()]).toEqual([0, ""]);
});

test("on a phone /help has one column, and nothing is still said to be on its way", async (context) => {
  const { page, say } = await openChat(context, [], { view: { viewport: { width: 320, height: 640 } } });
  await say("/help");
  expect(await output(page, "/help").textContent()).toContain("/tools\n  List the tools\n");
  expect(await page.getByText("Sending", { exact: true }).count()).toBe(0);
});

test("a file whose name begins with what is typed is offered first", async (context) => {
  const files = { "app/tests/test_recipes.py": "", "app/more_itertools/recipes.py": "" };
  const { page, box } = await openChat(context, [], { files });
  await box.fill("@recip");
  await eventually(() => page.getByRole("listbox").getByRole("option").allInnerTexts()).toEqual([
    "more_itertools/recipes.py",
    "tests/test_recipes.py",
  ]);
});

test("a double click whose second half lands on a panel does not hide the next question", async (context) => {
  const touch = (name) => call("bash", { command: `node -e "console.log('${name}\\n'.repeat(50))"` });
  const next = held(touch("b"));
  const { page, log, say, button } = await openChat(context, [touch("a"), next, "Done."]);
  await say("go");
  await button("Allow").and(page.locator("[aria-disabled=false]")).click();
  await next.reached;
  // In the same frame, so that the page has grown before it has seen that it is still at its end.
  await log.evaluate((column) => {
    column.querySelector("summary").dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 2 }));
    column.style.paddingTop = "2000px";
  });
  next.release();
  await button("Allow").waitFor();
  await eventually(() => button("↓ Latest").count()).toBe(0);
});

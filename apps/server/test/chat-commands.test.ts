import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { slashCommands } from "@pi2/client";
import { modeNeededFor } from "@pi2/host";
import { MODES } from "@pi2/sdk";
import { expect, test, vi } from "vitest";
import { call } from "#test-support";
import { refusedCommands } from "../chat/refused-commands.ts";
import { ADMITTED } from "../src/admission.ts";
import { openChat } from "./browser.ts";
import { held } from "./harness.ts";

vi.setConfig({ testTimeout: 120_000 });

const REVIEW = { ".config/pi2/prompts/review.md": "Review $ARGUMENTS closely." };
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
  expect(await output(page, "/undo").textContent()).toContain("Took back: Fix the note");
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
    files: REVIEW,
    session: { mode: "read-only" },
  });
  await say("/help");
  const listed = (await output(page, "/help").locator("pre").textContent()).match(/^\/\w+/gm);
  expect(listed).toEqual(expect.arrayContaining(["/model", "/diff", "/cost", "/tree"]));
  for (const name of ["/undo", "/resume", "/permissions", "/quit", "/review"]) expect(listed).not.toContain(name);

  for (const [line, error, kept = line] of [
    ["/undo", "/undo is not available here"],
    ["/review a.ts", "/review is not available here"],
    ["/dif", 'Did you mean "/diff"?'],
    ["/mode yolo", "above the highest mode"],
    ["/provider add lab made-up-key", "A key cannot be entered here", "/provider add lab"],
  ]) {
    await say(line);
    await log.getByRole("alert").getByText(error).waitFor();
    expect(await box.inputValue()).toBe(kept);
  }
  expect(model.requests.filter(({ body }) => body?.messages)).toEqual([]);
  await say("/var/log shows a crash");
  await log.getByText("A path.").waitFor();
  await say(" /tmp is full");
  await log.getByText("A space.").waitFor();
});

test("a prompt file starts a turn, during which /usage works and /undo is refused", async (context) => {
  const reply = held("Fine.");
  const { page, log, say, model } = await openChat(context, [reply], { files: REVIEW, session: { mode: "yolo" } });
  await say("/review a.ts");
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

test.for(MODES)("with the ceiling %s, the page's list of refused commands agrees with the server", async (ceiling) => {
  const modes = MODES.slice(0, MODES.indexOf(ceiling) + 1);
  const admitted = (type) => type in ADMITTED && modes.includes(modeNeededFor(type));
  const execute = async () => ({ commands: [{ name: "added", help: "" }] });
  const offered = await slashCommands({ execute, refused: refusedCommands(modes) });
  expect([...offered.values()].filter(({ sends }) => sends && !admitted(sends))).toEqual([]);
  expect(refusedCommands(modes).filter(admitted)).toEqual(["fork"]);
});

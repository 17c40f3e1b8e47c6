import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, isRunning, PNG } from "#test-support";
import { CTRL_C, CTRL_D, CTRL_O, DOWN, ESC, hanging, held, LISTENING, paste, project, UP } from "./console-harness.ts";

const prompts = (body) => body.messages.filter(({ role }) => role === "user").map(({ content }) => content);
const touch = (name) => call("bash", { command: `touch ${name}` });

test("a paste is one draft, a long one folds and opens, and new lines have keys of their own", async () => {
  const { open, sent, server } = await project(["First.", "Second."]);
  const pi2 = await open();
  pi2.type(`\r  \r\x15${paste("a\rb")}\x1b[13;2uc\x1b[27;2;13~d\x1b\re`);
  await pi2.drafts("a\nb\nc\nd\ne");
  expect(server.requests.filter(({ body }) => body?.messages)).toEqual([]);
  await pi2.send("", "First.");

  const long = `!touch never\n${"line\n".repeat(40)}end`;
  pi2.type(paste(long));
  await pi2.drafts("[pasted 42 lines]");
  pi2.type(CTRL_O);
  await pi2.shows("  line\n  end\n");
  pi2.type("\x1f");
  await pi2.drafts("[pasted 42 lines]");
  await pi2.send("", "Second.");
  expect(prompts(sent())).toEqual(["a\nb\nc\nd\ne", long]);
});

test("history is kept between runs, and can be searched", async () => {
  const { open } = await project(["One.", "Two."]);
  const first = await open();
  await first.send("the older prompt", "One.");
  await first.send("the newer prompt", "Two.");
  first.type(CTRL_D);
  await first.exited;

  const pi2 = await open();
  pi2.type(`draft${UP}`);
  await pi2.drafts("the newer prompt");
  pi2.type("\x10");
  await pi2.drafts("the older prompt");
  pi2.type(`\x0e${DOWN}`);
  await pi2.drafts("draft");
  pi2.type("\x12");
  await pi2.shows("History");
  pi2.type("old\r");
  await pi2.hides("History");
  await pi2.drafts("the older prompt");
});

test("Ctrl-G edits the draft in EDITOR, and a failing one loses nothing", async () => {
  const { open } = await project([], { "app/edit.sh": 'grep -q cat "$1" && sed -i s/cat/dog/ "$1"' });
  const pi2 = await open([], { env: { EDITOR: "sh edit.sh" } });
  pi2.type("a cat\x07");
  await pi2.drafts("a dog");
  pi2.type("\x07");
  await pi2.shows("sh edit.sh failed");
  await pi2.drafts("a dog");
});

test("@ completes and attaches files and images, and ! shares a command's output", async () => {
  const files = {
    "app/src/deep/notes.md": "the notes",
    "app/my shot.png": Buffer.from(PNG, "base64"),
    ".config/pi2/config.yaml": "providers: { vllm: { images: true } }",
  };
  const { open, sent } = await project(["Seen."], files);
  const pi2 = await open(["--provider", "vllm"]);
  await pi2.send("!echo shared-$((6 * 7))", "shared-42");
  pi2.type("see @dnot");
  await pi2.shows("→ src/deep/notes.md");
  pi2.type("\t@my");
  await pi2.shows("→ my shot.png");
  pi2.type("\tand @types/node");
  await pi2.drafts('see @src/deep/notes.md @"my shot.png" and @types/node');
  const screen = await pi2.send("", "Seen.");
  expect(screen).toContain("attached src/deep/notes.md\n  attached my shot.png");
  expect(screen).not.toContain("the notes");
  expect(JSON.stringify(sent().messages)).toMatch(/shared-42.*the notes.*data:image\/png;base64/);
});

test("Enter steers and Tab follows up; both show, and Up takes them back", async () => {
  const step = held(call("glob", { pattern: "*" }));
  const { open, server } = await project([step, "Steered.", "Followed."]);
  const pi2 = await open();
  pi2.type("start\r");
  await pi2.shows("Waiting for the model");
  pi2.type("wrong\rlater\t");
  await pi2.shows(/next step: wrong.*\n.*next turn: later/);
  pi2.type(UP);
  await pi2.drafts("wrong\nlater");
  pi2.type(`${CTRL_C}left\rafterwards\t`);
  await pi2.shows(/next turn: afterwards +↑ takes/);
  pi2.type("x");
  await pi2.shows("Alt-↑ takes it back");
  step.release();
  expect(await pi2.shows("Followed.")).not.toContain("↳");
  expect(server.requests.slice(-2).map(({ body }) => prompts(body))).toEqual([
    ["start", "left"],
    ["start", "left", "afterwards"],
  ]);
});

test("Esc ends the process tree, keeps the output and returns the queue; Ctrl-C clears, stops, then hints", async () => {
  const { open, cwd } = await project([
    call("bash", { command: "sleep 600 & echo $! > pid; echo begun-$((1+1)); wait" }),
    hanging("Partial words"),
  ]);
  const pi2 = await open(["--mode", "yolo"]);
  pi2.type("go\r");
  await pi2.shows("begun-2");
  pi2.type("queued\r");
  await pi2.shows("next step: queued");
  pi2.type(ESC);
  expect(await pi2.shows("⎯ interrupted ⎯")).toContain("begun-2");
  await pi2.drafts("queued");
  const pid = Number(readFileSync(join(cwd, "pid"), "utf8"));
  await expect.poll(() => isRunning(pid)).toBe(false);

  await pi2.hides("Esc stops");
  pi2.type("\r");
  await pi2.shows("Partial words");
  pi2.type(`draft${CTRL_C}x`);
  await pi2.drafts("x");
  await pi2.shows("Esc stops");
  pi2.type(CTRL_C + CTRL_C);
  await pi2.shows(/Partial words\s+⎯ interrupted ⎯/);
  await pi2.hides("Esc stops");
  pi2.type(CTRL_C);
  await pi2.shows("To leave: Ctrl-D or /quit");
});

test("Shift+Tab cycles the modes, and never passes through yolo unasked", async () => {
  const pi2 = await (await project()).open();
  for (const mode of ["auto", "read-only", "strict", "normal"]) {
    pi2.type("\x1b[Z");
    await pi2.shows(` · ${mode} · `);
  }
});

test("an approval has four answers, rings, and shows the rule and the diff", async () => {
  const edit = call("edit_file", { path: "a.txt", old_string: "old", new_string: "new" });
  const { open, cwd, sent } = await project(
    [touch("no"), touch("escaped"), touch("why"), touch("always"), touch("always"), edit, "Done."],
    { "app/a.txt": "old\n" },
  );
  const pi2 = await open(["--mode", "strict"]);
  let bells = 0;
  pi2.terminal.onBell(() => bells++);
  const asked = (text) => pi2.shows(new RegExp(`│[^\\n]*${text}[\\s\\S]*${LISTENING}`));
  pi2.type("go\r");
  expect(await asked("touch no")).toMatch(
    /→ y {2}Yes.*\n.*a {2}Always, in this project: this exact command.*\n.*n {2}No .*\n.*r {2}No, with a reason/,
  );
  pi2.type(`${DOWN}${DOWN}\r`);
  await asked("touch escaped");
  pi2.type(ESC);
  await asked("touch why");
  pi2.type("r");
  await pi2.shows("Why not?");
  pi2.type("use another name\r");
  await asked("touch always");
  pi2.type("a");
  expect(await asked("1 \\+ new")).toContain("1 - old");
  expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("old\n");
  pi2.type("y\r");
  await pi2.shows("Done.");
  expect(["no", "escaped", "why", "always"].filter((name) => existsSync(join(cwd, name)))).toEqual(["always"]);
  expect([readFileSync(join(cwd, "a.txt"), "utf8"), bells]).toEqual(["new\n", 5]);
  expect(JSON.stringify(sent().messages)).toContain("use another name");
});

test("text that was being typed never answers an approval", async () => {
  const step = held(touch("made"));
  const { open, cwd } = await project([step, "Done.", "Done."]);
  const pi2 = await open(["--mode", "strict"]);
  pi2.type("go\rb");
  await pi2.drafts("b");
  step.release();
  await pi2.shows("Keys go to your draft");
  for (const typed of ["by", "bya", "byan"]) {
    pi2.type(typed.at(-1));
    await pi2.drafts(typed);
  }
  pi2.type("\r");
  await pi2.shows(new RegExp(`${LISTENING}[\\s\\S]*next step: byan`));
  // Nor does a message that begins, with a choice's letter, while the box is listening.
  pi2.type("add\r");
  await pi2.shows(/→ y {2}Yes[\s\S]*next step: add +Alt-↑/);
  // Nor do the keys that pick from a preview.
  pi2.type("/tool");
  await pi2.shows("List the tools");
  const stillSince = Date.now();
  await pi2.until(() => Date.now() > stillSince + 700);
  pi2.type(`${DOWN}\r`);
  await pi2.shows(new RegExp(`spawn_agent[\\s\\S]*${LISTENING}`));
  expect(existsSync(join(cwd, "made"))).toBe(false);
  pi2.type("\r");
  await pi2.shows("Done.");
  expect(existsSync(join(cwd, "made"))).toBe(true);
});

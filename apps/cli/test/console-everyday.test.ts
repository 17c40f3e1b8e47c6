import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, deadUrl } from "#test-support";
import { CTRL_C, CTRL_D, CTRL_O, ESC, hanging, held, LISTENING, paste, project } from "./console-harness.ts";
import { CONFIG } from "./harness.ts";

const numbered = (count) => Array.from({ length: count }, (_, n) => `row ${n}`).join("\n");

test("lines that are typed ahead run in order, and go back to the box after one that fails", async () => {
  const { open, sent } = await project([hanging("First words"), "Unwanted."]);
  const pi2 = await open();
  pi2.type("/mode read-onyl\rdelete it\r");
  await pi2.drafts("/mode read-onyl\ndelete it");
  pi2.type(`${CTRL_C}/new\r!echo early\rone\rtwo\r`);
  expect(await pi2.shows("First words")).not.toContain("✗");
  expect(JSON.stringify(sent().messages)).toMatch(/early.*one/);
  pi2.type("/resume\r");
  await pi2.shows("cannot run during a turn");
  await pi2.drafts("");
});

test("what waits behind a command shows, Esc returns it, and a key that is typed ahead is never sent", async () => {
  const { open, server } = await project();
  const pi2 = await open();
  pi2.type("!sleep 600\rlater\r");
  await pi2.shows(/○ Run sleep[\s\S]*↳ next: later/);
  pi2.type(ESC);
  await pi2.drafts("later");
  pi2.type(`${CTRL_C}/provider key vllm\rsk-typed-too-soon\r`);
  await pi2.shows("Key for vllm");
  pi2.type(ESC);
  await pi2.shows("No key was stored");
  await pi2.drafts("sk-typed-too-soon");
  expect(server.requests.filter(({ body }) => body?.messages)).toEqual([]);
});

test("an approval that is out of view takes no answer, and a long one says so at its end", async () => {
  const step = held(call("write_file", { path: "made", content: numbered(50) }));
  const { open, cwd } = await project([numbered(200), step, "Done."]);
  const pi2 = await open(["--mode", "strict"]);
  await pi2.send("one", "row 199");
  pi2.type(`two\r${"\x1b[5~".repeat(3)}`);
  await pi2.shows("PageDown for the latest");
  step.release();
  await pi2.shows("Waiting for your answer");
  const stillSince = Date.now();
  await pi2.until(() => Date.now() > stillSince + 700);
  pi2.type("a\r");
  await pi2.shows(new RegExp(`Allow writing made\\?  That was \\d+ rows[\\s\\S]*${LISTENING}`));
  await pi2.drafts("a");
  expect(existsSync(join(cwd, "made"))).toBe(false);
});

test("a resume shows how a failed turn, a stopped turn and a goal ended", async () => {
  const failure = { error: { status: 400, body: { error: { message: "No such thing" } } } };
  const write = call("write_file", { path: "done.txt", content: "x" });
  const { open } = await project([failure, hanging("Half"), write, "Made."]);
  const first = await open(["--mode", "yolo"]);
  await first.send("fail", "No such thing");
  first.type("hang\r");
  await first.shows("Half");
  first.type(ESC);
  await first.shows("interrupted");
  first.type("/goal make it\r");
  await first.shows("Which command passes");
  await first.send("test -f done.txt", "Done after 1 round");
  first.type(CTRL_D);
  await first.exited;

  const resumed = await open(["-c"], { rows: 50 });
  await resumed.shows(/› fail\s+✗ [^›]*No such thing[^›]*› hang[^›]*interrupted[\s\S]*Done after 1 round/);
});

test("a resume shows diffs and exit codes, and a goal's prompts are never the user's", async () => {
  const { open, server } = await project(
    [
      call("edit_file", { path: "a.txt", old_string: "old", new_string: "new" }),
      call("bash", { command: "exit 3" }),
      "Made.",
    ],
    { "app/a.txt": "old\n" },
  );
  const first = await open(["--mode", "yolo"]);
  first.type("/goal renew it\r");
  await first.shows("Which command passes");
  first.type("grep -q new a.txt\r");
  await first.shows("Done after 1 round");
  first.type(CTRL_D);
  await first.exited;
  expect(first.all()).toMatch(/^» Goal: renew it · .*Ctrl-O\)$/m);
  expect(JSON.stringify(server.requests.at(-1).body)).not.toMatch(/exitCode|@@|generated/);

  const pi2 = await open(["-c"], { rows: 50 });
  expect(await pi2.shows("Made.")).toMatch(
    /^» Goal: renew it[\s\S]*a.txt · \+1 −1\n {2}1 - old\n {2}1 \+ new\s+✗ Run exit 3 · exit 3\n/m,
  );
  pi2.type(CTRL_O);
  await pi2.shows("Nobody is watching, so ask no questions");
});

test("Enter takes the marked file, and a narrow window keeps the mode, the columns and a long prompt short", async () => {
  const { open, sent } = await project([call("glob", { pattern: "*.none" }), "Seen."], {
    "app/src/notes.md": "the notes",
  });
  const pi2 = await open([], { cols: 70 });
  await pi2.send(`/model ${"long-".repeat(20)}`, /long-[\w-]*… · normal · context /);
  await pi2.send("/mouse", "mouse: on");
  expect(await pi2.send("/help", "PageDown for the latest")).toMatch(/^› \/help\n\/help +List/);
  pi2.type("\x1b[6~".repeat(5));
  expect(await pi2.shows("!command")).toMatch(/^Enter +Send\..*\n {20,}\w/m);
  pi2.type("see @snot");
  await pi2.shows("→ src/notes.md");
  pi2.type("\r");
  await pi2.drafts("see @src/notes.md");
  const screen = await pi2.send(paste("x".repeat(100_000)), "Seen.");
  expect(screen).toMatch(/… \d+ more characters[\s\S]*Find \*\.none · No files match\n/);
  expect(JSON.stringify(sent().messages)).toContain("the notes");
  pi2.type("\x10");
  await pi2.drafts("[pasted 100018 characters]");
});

test("a list that a plugin opens unasked leaves the typing under way to the draft", async () => {
  const plugin = `export default (api) => api.registerShortcut({ key: "ctrl+t", help: "Pick", run: (ctx) => void ctx.select("Which colour?", ["red"]) });`;
  const pi2 = await (await project([], { ".config/pi2/plugins/pick.mjs": plugin })).open(["--trust-plugins"]);
  const began = performance.now();
  pi2.type("half a\x14");
  await pi2.shows("Which colour?");
  expect(performance.now() - began).toBeGreaterThan(500);
  pi2.type(ESC);
  await pi2.drafts("half a");
});

test("a sign-in shows and copies its address, Esc gives it up, and the transcript scrolls behind a field", async () => {
  const dead = await deadUrl();
  const config = `providers: { openrouter: { baseUrl: "${dead}", authUrl: "${dead}" } }`;
  const { open, home } = await project([], { [CONFIG]: config, "bin/xdg-open": "#!/bin/sh", "bin/open": "#!/bin/sh" });
  for (const name of ["xdg-open", "open"]) chmodSync(join(home, "bin", name), 0o755);
  const pi2 = await open([], { env: { PATH: `${join(home, "bin")}:${process.env.PATH}` } });
  pi2.type("/login openrouter\r");
  await pi2.shows("sent to your clipboard");
  expect(atob(/\]52;c;([\w+/=]+)/.exec(pi2.raw())[1])).toMatch(/^http:\/\/127\S+code_challenge=\S+$/);
  pi2.type(ESC);
  await pi2.drafts("/login openrouter");
  pi2.type(`${CTRL_C}/help\r`);
  await pi2.shows("PageDown for the latest");
  pi2.type("/goal x\r");
  expect(await pi2.shows("Which command passes")).not.toContain("PageDown for the latest");
  pi2.type("\x1b[5~");
  await pi2.shows(/PageDown for the latest[\s\S]*Which command passes/);
});

test("a paste that is too long to open says so, and one that overfills the draft is left out", async () => {
  const pi2 = await (await project()).open();
  pi2.type(paste("x".repeat(50_001)) + CTRL_O);
  await pi2.shows("Over 50,000 characters: Ctrl-G");
  pi2.type(paste("x".repeat(7_950_000)));
  await pi2.shows("at most 8,000,000 characters");
  await pi2.drafts("[pasted 50001 characters]");
});

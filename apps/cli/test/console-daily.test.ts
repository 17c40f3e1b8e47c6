import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { PREVIEWED } from "../src/front-end.ts";
import { CTRL_D, CTRL_O, DOWN, ESC, held, LISTENING, paste, project } from "./console-harness.ts";
import { gate, withRuns } from "./runs-harness.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const CTRL_V = "\x16";
const write = (path, content) => call("write_file", { path, content });
const plan = (...statuses) =>
  call("update_plan", { steps: statuses.map((status, n) => ({ step: `Step ${n}`, status })) });
const imagesIn = ({ messages }) => JSON.stringify(messages).split(`base64,${PNG}`).length - 1;

test("Esc Esc goes back to before a prompt, which returns to the box, and /redo takes that back", async () => {
  const { open, cwd } = await project([write("a", "1"), "One.", write("b", "2"), "Two.", write("c", "3"), "Three."]);
  const pi2 = await open();
  const present = () => ["a", "b", "c"].filter((name) => existsSync(join(cwd, name)));
  for (const [prompt, reply] of [
    ["first", "One."],
    ["second", "Two."],
    ["third", "Three."],
  ])
    await pi2.send(prompt, reply);
  writeFileSync(join(cwd, "c"), "mine");
  pi2.type(ESC + ESC);
  await pi2.shows(/before which prompt.*\n→ third.*\n {2}second.*\n {2}first/);
  pi2.type(`${DOWN}\r`);
  await pi2.shows("Take back 2 turns");
  pi2.type("\r");
  await pi2.drafts("second");
  const screen = await pi2.shows(/Took back 2 turns, from: second\n {2}removed b\n {2}left alone c: .*changed/);
  expect([present(), screen.includes("Two.")]).toEqual([["a", "c"], false]);
  expect(await pi2.send("\x15/redo", "Brought back 2 turns")).toContain("Three.");
  expect([present(), readFileSync(join(cwd, "c"), "utf8")]).toEqual([["a", "b", "c"], "mine"]);
  await pi2.send("/rewind 1 --keep-files", "Took back 3 turns");
  expect(present()).toEqual(["a", "b", "c"]);
});

test("the Esc that stops a turn is not the first of two, and neither is one before other keys", async () => {
  const pi2 = await (await project([held("Never")])).open();
  pi2.type("go\r");
  await pi2.shows("Waiting for the model");
  pi2.type(ESC);
  await pi2.shows("interrupted");
  await pi2.hides("Esc stops");
  pi2.type(ESC);
  await pi2.shows("Esc again rewinds");
  pi2.type("x\x7f\x1b[27utyped");
  await pi2.drafts("typed");
  expect(pi2.raw()).not.toContain("which prompt");
});

test("a pasted or dropped path of an image attaches it, however the terminal quotes it", async () => {
  const { open, home, sent } = await project(["One.", "Two."]);
  const path = join(home, "my shot.png");
  writeFileSync(path, Buffer.from(PNG, "base64"));
  const pi2 = await open([], { cols: 160 });
  for (const form of [path, `'${path}' `, path.replace(" ", "\\ "), `file://${encodeURI(path)}\n`]) {
    pi2.type(`\x15see${paste(form)}x`);
    await pi2.drafts(`see @"${path}" x`);
    pi2.type("\x15");
    await pi2.hides("my shot");
  }
  pi2.type(`!file ${paste(path)}`);
  await pi2.drafts(`!file ${path}`);
  await pi2.send(`\x15${paste(path)}what is this?`, "One.");
  await pi2.shows(`what is this?\n  attached ${path}\n\nOne.`);
  expect(imagesIn(sent())).toBe(1);
  // Without bracketed paste it arrives as typing.
  await pi2.send(`'${path}' and ${home}/nosuch.png`, "Two.");
  expect(imagesIn(sent())).toBe(2);
});

test("Ctrl-V attaches the clipboard's image, leaves no file behind, and says why when it cannot", async () => {
  const program = `#!/bin/sh\ncase "$*" in --list-types) cat ~/types;; "--type image/png") echo ${PNG} | base64 -d;; esac`;
  const { open, home, sent, env } = await project(["Seen."], { "bin/wl-paste": program, types: "text/plain\n" });
  chmodSync(join(home, "bin/wl-paste"), 0o755);
  const pi2 = await open([], { env: { WAYLAND_DISPLAY: "none", PATH: `${home}/bin:${env.PATH}` } });
  pi2.type(CTRL_V);
  await pi2.shows("The clipboard holds no image");
  writeFileSync(join(home, "types"), "text/html\nimage/png\n");
  pi2.type(CTRL_V);
  const [, file] = /› @(\S+)/.exec(await pi2.shows("image-1.png"));
  await pi2.send("what is this?", "Seen.");
  expect([imagesIn(sent()), existsSync(file)]).toEqual([1, true]);
  pi2.type(CTRL_D);
  await pi2.exited;
  expect(existsSync(file)).toBe(false);

  const remote = await open([], { env: { SSH_CONNECTION: "somewhere" } });
  remote.type(CTRL_V);
  await remote.shows("cannot reach a clipboard from here");
});

test("@path:2-3 attaches those lines", async () => {
  const { open, sent } = await project(["Seen."], { "app/a.txt": "row1\nrow2\nrow3\nrow4\n" });
  expect(await (await open()).send("see @a.txt:2-3.", "Seen.")).toContain("attached a.txt");
  expect(JSON.stringify(sent().messages).match(/row\d/g)).toEqual(["row2", "row3"]);
});

test("an image that the model does not get is named as such", async () => {
  const { open, cwd } = await project(["Seen."]);
  writeFileSync(join(cwd, "cut.png"), Buffer.from(PNG, "base64").subarray(0, 50));
  expect(await (await open()).send("@cut.png see", "Seen.")).toContain(
    "not attached, since the image is damaged: cut.png",
  );
});

test("a job is counted and gets no tick, its end is shown, and leaving asks while one runs", async () => {
  const job = (command) => call("bash", { command, background: true });
  const { open, cwd } = await project([
    job("until [ -e go ]; do sleep 0.1; done; exit 3"),
    job("sleep 600"),
    "Started.",
  ]);
  const pi2 = await open(["--mode", "yolo"]);
  const screen = await pi2.send("serve", "Started.");
  expect(screen).toMatch(/● Run sleep 600 · goes on as job 2[\s\S]*yolo · 2 jobs/);
  expect(screen).not.toMatch(/✓|Started job/);
  writeFileSync(join(cwd, "go"), "");
  await pi2.shows(/✗ Job 1 ended with exit code 3[\s\S]*yolo · 1 job /);
  pi2.type("/quit\r");
  await pi2.shows(/1 job still running. Leave\?.*\n│ job 2 {2}sleep 600/);
  pi2.type(ESC);
  await pi2.hides("Leave?");
  pi2.type(CTRL_D);
  await pi2.shows(LISTENING);
  pi2.type("y");
  expect(await pi2.exited).toMatchObject({ exitCode: 0 });
});

test("the checklist stays above the box, fits a small screen, and follows the conversation", async () => {
  const later = (done) =>
    plan(...Array.from({ length: 12 }, (_, n) => (n < done ? "completed" : n === done ? "in_progress" : "pending")));
  const { open } = await project([
    plan("completed", "in_progress", "pending"),
    "One.",
    later(6),
    "Two.",
    later(12),
    "Three.",
  ]);
  const pi2 = await open([], { cols: 80, rows: 24 });
  const first = /▎ Checklist 1 of 3 done\n▎ ✓ Step 0\n▎ ▸ Step 1\n▎ ○ Step 2\n\n─/;
  expect(await pi2.send("one", "One.")).toMatch(first);
  expect(pi2.lines().slice(0, 3)).toEqual(["› one", "", "One."]);
  expect(await pi2.send("two", "Two.")).toMatch(
    /6 of 12 done · 6 more \(Ctrl-O\)\n(▎ ✓.*\n){2}▎ ▸ Step 6\n(▎ ○.*\n){3}\n─/,
  );
  expect(await pi2.send("three", "Three.")).not.toContain("Checklist");
  expect(await pi2.send("/rewind 2", "Took back")).toMatch(first);
  expect(await pi2.send("\x15/new", "New session")).not.toContain("Checklist");
});

test("a plugin's panel is drawn above the box, as text, within its share of the screen", async () => {
  const plugin = `export default (api) => api.registerCommand({ name: "show", help: "", run: (text, ctx) => ctx.panel(JSON.parse(text)) });`;
  const { open } = await project([write("new.txt", ""), "Done."], {
    ".config/pi2/plugins/show.mjs": plugin,
    ".config/pi2/plugins/changed-files.ts": readFileSync(
      join(import.meta.dirname, "../../../examples/plugins/changed-files.ts"),
    ),
    "app/old.txt": "",
  });
  const pi2 = await open(["--trust-plugins"], { cols: 80, rows: 24 });
  await pi2.shows("▎ Not committed\n▎ ?? old.txt\n");
  await pi2.send("write", "▎ ?? new.txt");
  pi2.type("\x1bg");
  await pi2.hides("Not committed");
  await pi2.send(`/show ${JSON.stringify({ body: "- **a** \x1b[2J", language: "markdown" })}`, "▎ • a");
  await pi2.send(`/show ${JSON.stringify("row\n".repeat(8))}`, /(▎ row\n){6}▎ … 2 more lines/);
  pi2.type(CTRL_O);
  await pi2.shows(/(▎ row\n){8}/);
  pi2.type('/show {"body":1}\r');
  await pi2.shows("language must");
  await pi2.send("\x15/show null", "/show null");
  await pi2.hides("▎");
});

test("a console that attaches shows the panel, the jobs and a checklist from long before, and leaves unasked", async () => {
  const reads = Array.from({ length: PREVIEWED.messages }, (_, n) => ({
    name: "read_file",
    input: { path: "README", limit: n + 1 },
  }));
  const last = gate("Done.");
  const place = await withRuns(
    [
      plan("in_progress"),
      call("bash", { command: "sleep 600", background: true }),
      { calls: reads },
      call("glob", { pattern: "*" }),
      last,
    ],
    {
      ".config/pi2/plugins/a.mjs": 'export default (api) => api.on("open", (ctx) => ctx.panel("From afar"));',
    },
  );
  await place.detach(["--mode", "yolo", "--trust-plugins", "-p", "Go."]);
  await last.asked;
  const pi2 = place.bare(["attach"]);
  await pi2.shows(/▸ Step 0\n▎ From afar[\s\S]*yolo · 1 job/);
  pi2.type(CTRL_D);
  expect(await pi2.exited).toMatchObject({ exitCode: 0 });
  last.release();
  await place.leavesNothing();
});

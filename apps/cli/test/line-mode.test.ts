import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { CONFIG, setUp } from "./harness.ts";

const touch = (name) => call("bash", { command: `touch ${name}` });

test("a piped line answers a question only if it reads as an answer", async () => {
  const { pi2, cwd, sent } = await setUp([
    touch("yes"),
    touch("no"),
    touch("why"),
    touch("unasked"),
    "First.",
    "Second.",
  ]);
  const { stdout, stderr } = await pi2(["--mode", "strict"], {
    input: "go\nY\nn\nn too risky\nno more files, please\n",
  });
  expect(["yes", "no", "why", "unasked"].filter((name) => existsSync(join(cwd, name)))).toEqual(["yes"]);
  expect([stdout, sent().messages.at(-1).content]).toEqual(["First.\nSecond.\n", "no more files, please"]);
  expect(JSON.stringify(sent().messages)).toContain("too risky");
  expect(stderr).toContain("To allow it: --allow");
});

test("the commands that pick in the console list here", async () => {
  const files = {
    "app/skills/tidy.md": "---\ndescription: Tidies up\n---\nTidy.",
    "app/prompts/terse.md": "Be terse about $ARGUMENTS",
    [CONFIG]: "pricing: { mock: { input: 1, output: 1 } }",
  };
  const { pi2, sent } = await setUp([{ text: "one\ntwo\nthree", usage: { input: 2000, output: 1000 } }], files);
  const lines = [
    "/terse cats",
    "/tail 2",
    "/copy",
    "/cost",
    "/skills",
    "/prompt terse",
    "/prompt",
    "/mode",
    "/provider",
    "/mouse off",
    "/reload",
  ];
  const { code, stdout } = await pi2(["-m", "mock"], { input: lines.join("\n") });
  expect([code, sent().messages.at(-1).content]).toEqual([0, "Be terse about cats"]);
  expect(stdout).toContain("three\ntwo\nthree\none\ntwo\nthree\n");
  for (const line of [
    /mock +1 +2\.0k +0 \(0%\) +1\.0k +~\$0\.0030/,
    /tidy +Tidies up/,
    /\* +terse/,
    /\* normal/,
    /anthropic +needs a key/,
    /Reloaded/,
  ])
    expect(stdout).toMatch(line);
});

test("a key, a goal's check and a session to pick are read from the next line", async () => {
  const { pi2, home } = await setUp([call("write_file", { path: "done", content: "" }), "Made."]);
  const input = "/provider key groq[work]\nsk-0123456789abcdefghij\n/goal make it\ntest -f done\n";
  const { code, stdout, stderr } = await pi2(["--mode", "yolo"], { input });
  expect([code, stdout]).toEqual([0, expect.stringContaining("Done after 1 round")]);
  expect(stdout + stderr).not.toContain("0123456789abcdef");
  expect(readFileSync(join(home, ".config/pi2/credentials.json"), "utf8")).toContain("groq[work]");
  expect((await pi2(["-r"], { input: "1\n/history\n" })).stdout).toContain("assistant: Made.");
});

test("-p fills in a prompt file, and leaves any other slash alone", async () => {
  const { pi2, sent } = await setUp(["One.", "Two."], { "app/prompts/review.md": "Review $ARGUMENTS." });
  await pi2(["-p", "/review the diff"], { input: "piped" });
  expect(sent().messages.at(-1).content).toBe("Review the diff.\n\npiped");
  await pi2(["-p", "/etc is a folder"]);
  expect(sent().messages.at(-1).content).toBe("/etc is a folder");
});

test("@ attaches a file and ! runs a command on a terminal, and in a pipe both are text", async () => {
  const { pi2, onTerminal, cwd, sent } = await setUp(["One.", "Two.", "Three."], { "app/notes.md": "the notes" });
  expect((await pi2([], { input: "see @notes.md\n!touch piped\n" })).stdout).toBe("One.\nTwo.\n");
  expect(JSON.stringify(sent().messages)).toMatch(/see @notes.md.*!touch piped/);
  expect(JSON.stringify(sent().messages)).not.toContain("the notes");
  expect(existsSync(join(cwd, "piped"))).toBe(false);

  const typed = onTerminal("");
  typed.child.stdin.write("!echo shared-$((6 * 7))\nsee @notes.md and the alias @/\n");
  await typed.prints("stdout", "Three.");
  expect(typed.seen.stdout).toContain("shared-42");
  expect(JSON.stringify(sent().messages)).toMatch(/shared-42.*the notes/);
  expect(JSON.stringify(sent().messages).match(/<attached/g)).toHaveLength(1);
});

test("a prompt may attach 50 files and no more, and a number alone stops no job", async () => {
  const names = Array.from({ length: 51 }, (_, n) => `f${n}`);
  const { pi2, onTerminal } = await setUp(["Seen."], Object.fromEntries(names.map((name) => [`app/${name}`, "x"])));
  const line = (count) => `@${names.slice(0, count).join(" @")}\n`;
  const typed = onTerminal("");
  typed.child.stdin.write(line(50) + line(51));
  await typed.prints("stdout", "files must have at most 50 items");
  expect(typed.seen.stdout).toContain("Seen.");
  expect(await pi2([], { input: "/jobs 1" })).toMatchObject({ code: 2, stderr: expect.stringContaining("stop ID") });
});

test("the manual has every slash command, as /help writes it", async () => {
  const { stdout } = await (await setUp()).pi2([], { input: "/help" });
  const page = readFileSync(join(import.meta.dirname, "../../../docs/reference/slash-commands.md"), "utf8").replaceAll(
    "\\|",
    "|",
  );
  const usages = stdout
    .trimEnd()
    .split("\n")
    .map((line) => line.split("  ")[0]);
  expect(usages.length).toBeGreaterThan(30);
  expect(usages.filter((usage) => !page.includes(`\`${usage}\``))).toEqual([]);
});

test("/model warns of a name that the server does not list, and still sets it", async () => {
  const { pi2 } = await setUp([], {}, { model: "qwen" });
  const { stdout } = await pi2([], { input: "/model qwem\n/model qwen\n" });
  expect(stdout).toMatch(/^model: qwem\nWarning: .* does not list qwem. Did you mean "qwen"\?.*\nmodel: qwen\n$/);
});

test("on a terminal, /quit asks while a job runs, and Ctrl-D names it", async () => {
  const { onTerminal } = await setUp([call("bash", { command: "sleep 600", background: true }), "Started.", "Stayed."]);
  const typed = onTerminal("--mode yolo");
  typed.child.stdin.write("serve\n/quit\n");
  await typed.prints("stdout", "Stop them and leave?");
  typed.child.stdin.write("n\nhello\n");
  await typed.prints("stdout", "Stayed.");
  typed.child.stdin.write("\x04");
  expect((await typed).stdout).toMatch(/Stayed\.[\s\S]*is still running: sleep 600\s+Leaving stops them/);
});

test("on a terminal the checklist is shown and the model's question answered, and a pipe has neither", async (context) => {
  needs(context, "script");
  const plan = call("update_plan", { steps: [{ step: "Pick one", status: "in_progress" }] });
  const ask = call("ask_user", { question: "Which database?", options: ["SQLite", "Postgres"] });
  const { onTerminal, pi2, sent } = await setUp([plan, ask, "All done.", "Hi."]);
  const run = onTerminal("");
  await run.prints("stdout", "Type a prompt");
  run.child.stdin.write("go\n");
  await run.prints("stdout", "Which?");
  run.child.stdin.write("2\n");
  await run.prints("stdout", "All done.");
  expect([run.seen.stdout, sent().messages.at(-1).content]).toEqual([
    expect.stringContaining("[>] Pick one"),
    "Postgres",
  ]);
  await pi2([], { input: "hi\n" });
  expect(JSON.stringify(sent().tools)).not.toMatch(/ask_user|update_plan/);
});

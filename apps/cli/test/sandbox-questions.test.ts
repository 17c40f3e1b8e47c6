import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { CONNECTS, connecting } from "./connecting.ts";
import { LISTENING, project } from "./console-harness.ts";
import { setUp } from "./harness.ts";

const TOUCHES = [call("bash", { command: "touch a" }), call("bash", { command: "mkdir b" }), "Done."];
const approvals = (home) => readFileSync(join(home, ".local/share/pi2/approvals.jsonl"), "utf8");

test("the console shows a running command's question, and takes it down when the command ends", async (context) => {
  needs(context, "bwrap", "curl");
  const { script, files, end } = await connecting();
  const { open, cwd } = await project(script, files);
  const pi2 = await open(["--mode", "auto"]);
  pi2.type("go\r");
  expect(await pi2.shows(new RegExp(`tick[\\s\\S]*${CONNECTS}[\\s\\S]*${LISTENING}`))).toContain("Run sh fetch.sh");
  pi2.type("e");
  await pi2.drafts("network(127.0.0.1)");
  end(cwd);
  expect(await pi2.shows("Done.")).not.toMatch(/Allow running|Waiting for your answer|Esc cancels/);
  await pi2.drafts("");
});

test("line mode says when a question is withdrawn, and the next line is a prompt", async (context) => {
  needs(context, "bwrap", "curl");
  const { script, files, end } = await connecting();
  const { onTerminal, cwd } = await setUp([...script, "Again."], files);
  const typed = onTerminal("--mode auto");
  typed.child.stdin.write("go\n");
  await typed.prints("stdout", CONNECTS);
  end(cwd);
  await typed.prints("stdout", "Done.");
  expect(typed.seen.stdout).toContain("no longer needs an answer");
  typed.child.stdin.write("more\n");
  await typed.prints("stdout", "Again.");
});

test("c in the console stops the questions about confined commands", async (context) => {
  needs(context, "bwrap");
  const { open, home } = await project(TOUCHES);
  const pi2 = await open(["--sandbox", "on"]);
  pi2.type("go\r");
  expect(await pi2.shows(LISTENING)).toMatch(/c {2}Yes.*stop asking/);
  pi2.type("c");
  await pi2.shows("Done.");
  expect(approvals(home)).toContain("confined(*)");
});

test("and so it does in line mode", async (context) => {
  needs(context, "bwrap");
  const { pi2, home } = await setUp(TOUCHES);
  const { stderr } = await pi2(["--sandbox", "on"], { input: "go\nc\n" });
  expect([stderr.match(/\[c\]onfined: Yes/g)?.length, approvals(home)]).toEqual([
    1,
    expect.stringContaining("confined(*)"),
  ]);
});

// Goals, through the built command.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { MAIN } from "../../cli/test/harness.ts";
import { bash, held, STRANGER, team } from "./support/team.ts";

const CHECK = { "app/check.sh": 'grep -q "$1" "$2" && echo ok\n' };

test("a goal outlasts a kill, is one of the project's runs, and its buttons outlast a restart", async (context) => {
  const { sim, when, sent, sh, cwd, env, question, startCommand } = await team(context, { files: CHECK });
  const runs = () =>
    JSON.parse(execFileSync(process.execPath, [MAIN, "runs", "--json"], { cwd, env, encoding: "utf8" }));
  sh("echo mine > notes.txt");
  const first = await startCommand();

  const cut = held("Never seen.");
  when("say two & more", bash("echo wrong > a.txt"), "Tried.", cut.step, bash("echo 'two & more' > a.txt"), "Done.");
  const { ts: thread } = sim.say({ text: "It should be <https://example.com|like this>.", user: STRANGER });
  // As Slack sends: goal: make it say two & more until: `sh check.sh "two & more" a.txt`
  const text = "goal: make it say two &amp; more until: `sh <http://check.sh|check.sh> “two &amp; more” a.txt`";
  const order = sim.mention(text, { thread });
  await cut.reached;
  await sim.reply(order, /until `sh check.sh "two &amp; more" a.txt`.*round 2\/20/s);
  expect(sent("say two")).toContain("<slack_thread>");
  expect(runs()).toMatchObject([{ kind: "goal", state: "running", title: "make it say two & more" }]);
  await first.stop("SIGKILL");

  const second = await startCommand();
  await sim.reply(order, "pi2 was restarted", 60_000);
  await sim.reply(order, /Asked.*Done after 2 rounds.*changed a.txt/s, 60_000);
  await sim.reply(order, "+two &amp; more");
  const done = structuredClone(await question(order, "Done after"));
  expect(sim.buttons(done)).toEqual(["Accept and merge", "Discard"]);

  const peek = call("read_file", { path: `~/.local/share/pi2/sessions` });
  when("add b", peek, bash("echo b > b.txt"), "Done.");
  const other = sim.mention("goal: add b until: sh check.sh b b.txt");
  const unwanted = await question(other, "Done after");
  expect(sent("add b")).toContain("forbids that");
  await sim.reply(sim.mention("goal: make it nice"), "A goal needs a task, and a command");
  await second.stop();
  expect(sh("cat a.txt; git branch --list 'pi2/*' | wc -l")).toMatch(/^one\s+2$/);

  await startCommand();
  sim.click(done, "Discard", STRANGER);
  sim.click(done, "Accept and merge");
  await sim.reply(order, "into main. The checks pass");
  for (const label of ["Accept and merge", "Discard"]) sim.click(done, label);
  sim.click(unwanted, "Discard");
  await sim.reply(other, "Deleted the branch");
  await sim.until(() => sim.whispers.filter(({ text }) => text.includes("done already")).length === 2);
  expect(sh("cat a.txt notes.txt; git branch --list 'pi2/add*'")).toBe("two & more\nmine");
  expect(runs().map(({ state }) => state)).toEqual(["discarded", "done"]);

  await sim.reply(sim.say({ text: "how did it go?", thread }), "Nothing more.");
  expect(sent("how did it go?")).toMatch(/has ended. Done after 2 rounds.*has settled the goal/);
}, 240_000);

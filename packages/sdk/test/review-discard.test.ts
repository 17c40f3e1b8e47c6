import { expect, test } from "vitest";
import { call } from "#test-support";
import { freshBranchName, recoverFiles, undoTurn } from "../src/manage/index.ts";
import { bash, round } from "./goal-project.ts";
import { LINES, repository } from "./review-harness.ts";

const BRANCHES = "git branch --format='%(refname:short)'";

test("in place, that very goal is taken back, and later edits and goals stay", async (context) => {
  const first = round("touch made; sed -i 's/^line 1$/first/' notes.txt; echo goal > both.txt; rm old.txt");
  const files = { "app/both.txt": "start\n", "app/old.txt": "old\n" };
  const { goal, discard, sh, left, setup, open, sent } = await repository(
    context,
    [...first, ...round("touch second")],
    files,
  );
  const run = await goal();
  sh("sed -i 's/^line 12$/last/' notes.txt; echo mine > both.txt; echo mine > new.txt");
  const later = await goal({ until: ["test -f second"] }, { continue: true });
  expect(later.session).toBe(run.session);

  const result = await discard(run);
  expect(result).toMatchObject({ discarded: true, left_alone: [{ path: expect.stringContaining("both.txt") }] });
  expect(sh("git status --short; cat both.txt")).toBe("M both.txt\n M notes.txt\n?? new.txt\n?? second\nmine");
  expect(sh("cat notes.txt")).toBe(LINES.replace("line 12\n", "last"));
  expect([left().includes(run.id), left().includes(later.id)]).toEqual([false, true]);
  await (await open({ continue: true })).say("And now?");
  expect(JSON.stringify(sent().messages)).toContain(`discarded the work of the goal ${run.id}`);

  await recoverFiles(await setup(), result.kept.removed, {});
  expect(sh("ls made; sed -n '1p;$p' notes.txt")).toBe("made\nfirst\nlast");
});

test("a goal can be discarded while its session is still open", async (context) => {
  const { open, discard, sh } = await repository(context, round("touch made"));
  const session = await open();
  const { report } = await session.execute({ type: "goal", goal: "Make it.", until: ["sh check.sh"] });
  await discard({ id: report.id, kind: "goal", session: session.file });
  expect(sh("git status --short")).toBe("");
});

test("on a branch, its branches go, and it says how to get back what the user added", async (context) => {
  const script = [
    ...round("touch one"),
    bash("touch half"),
    call("report_blocked", { reason: "No." }),
    call("report_blocked", { reason: "No." }),
  ];
  const { goal, discard, sh, left, show } = await repository(context, script);
  const run = await goal({ branch: "pi2/work", until: ["test -f one", "test -f two"] });
  expect(sh(BRANCHES)).toBe("main\npi2/work\npi2/work-unmerged");
  sh("git switch -q pi2/work; git commit -qm Mine --allow-empty");
  await expect(discard(run)).rejects.toThrow("pi2/work is checked out");
  const commit = sh("git rev-parse HEAD; git switch -q main");

  expect((await discard(run)).branches).toMatchObject([
    { name: "pi2/work", commit, later_commits: 1 },
    { name: "pi2/work-unmerged", later_commits: 0 },
  ]);
  expect([sh(BRANCHES), left(), sh("find ~/.local/share/pi2/checkpoints -type f -path '*branch*'")]).toEqual([
    "main",
    "",
    "",
  ]);
  expect(await show({ ...run, state: "discarded" })).toMatchObject({ state: "discarded", actions: [] });
});

test("an undo of a goal on a branch says where its work stays", async (context) => {
  const { goal, merge, setup, open } = await repository(context, round("touch made"));
  const run = await goal({ branch: "work" });
  expect((await undoTurn(await setup(), undefined, { dryRun: true })).notices).toEqual([
    `Its work stays on the branch work. To throw that away: pi2 discard ${run.id}`,
  ]);
  await merge(run);
  const session = await open({ resume: run.session });
  expect(await session.execute({ type: "undo" })).toMatchObject({
    notices: ["Its work stays on main, into which it was merged."],
  });
});

test("a branch that has the goal's name, but is another's by now, stays", async (context) => {
  const { goal, discard, sh } = await repository(context, [
    ...round("touch made"),
    ...round("echo 2 > made"),
    ...round("touch made"),
  ]);
  const first = await goal({ branch: "work" });
  sh("git branch -qD work");
  await goal({ branch: "work" });
  expect((await discard(first)).branches).toEqual([]);
  const third = await goal({ branch: "other" });
  sh("git branch -f other main");
  expect((await discard(third)).notices).toEqual([expect.stringContaining("git branch -D other")]);
  expect(sh(BRANCHES)).toBe("main\nother\nwork");
});

test("a goal that made nothing leaves no branch, and a resume starts one where it began", async (context) => {
  const { goal, resume, sh } = await repository(context, [
    ...round("echo '- [ ] Think' > PLAN.md"),
    ...round("touch made"),
  ]);
  const run = await goal({ branch: "work", max_turns: 1 });
  expect([run.report.branch, run.report.changed, sh(BRANCHES)]).toEqual([undefined, [], "main"]);
  sh("git commit -qm Mine --allow-empty; git branch work");
  expect((await resume(run, { max_turns: 2 })).report).toMatchObject({ outcome: "done", branch: "work-2" });
  expect(sh("git log --format=%s work-2; git log -1 --format=%s work")).toBe("Make the file\nStart\nMine");
});

test("a fresh branch name is made of the goal's first words, and git takes it", async (context) => {
  const { setup, sh } = await repository(context, []);
  const nameFor = async (goal) => freshBranchName(await setup(), goal);
  expect(await nameFor("Añadir CSV export, with `--quote` and much more\nSecond")).toMatch(
    /^pi2\/anadir-csv-export-with-quote-and-[\da-f]{4}$/,
  );
  sh("git branch pi2");
  for (const goal of ["修复", "x".repeat(99), "../.. @{-1}"]) expect(sh(`git branch ${await nameFor(goal)}`)).toBe("");
});

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { call, needs } from "#test-support";
import { LAB, setUp } from "./harness.ts";

const write = (path, content = "done\n") => call("write_file", { path, content });
const bash = (command) => call("bash", { command });
const planOf = (...lines) => lines.map((line) => `- [ ] ${line}\n`).join("");
const task = (id, more = "") => `{${id}} Write ${id} (files: ${id}.txt) (verify: test -f ${id}.txt) ${more}`;
const allOf = (...ids) => ids.map((id) => `test -f ${id}.txt`).join(" && ");

/** A repository with `plan` uncommitted. `scripts` has the replies of the lead and of each task; "Done." follows. */
async function project({ plan, files = {}, scripts }) {
  const heard = {};
  const inApp = Object.entries({ "README.md": "", ...files }).map(([name, text]) => [`app/${name}`, text]);
  const rig = await setUp([answer], { ...LAB, ...Object.fromEntries(inApp), ...(plan && { "app/PLAN.md": plan }) });
  function answer(request) {
    rig.server.play(answer);
    const text = JSON.stringify(request.body.messages);
    const who = /your task, \{(\w+)\}/.exec(text)?.[1] ?? "lead";
    heard[who] = text;
    return scripts[who]?.shift() ?? "Done.";
  }
  const env = { PATH: process.env.PATH, GIT_AUTHOR_NAME: "A", GIT_COMMITTER_NAME: "A", EMAIL: "a@example.com" };
  const sh = (command) =>
    execFileSync("sh", ["-ec", command], { cwd: join(rig.home, "app"), env })
      .toString()
      .trim();
  sh("rm -r .git; git init -qb main; git add . ':!PLAN.md'; git commit -qm Start");
  return {
    ...rig,
    sh,
    /** The conversation of each, as last sent. */
    heard,
    history: (branch = "main") => sh(`git log --reverse --format=%s ${branch}`).split("\n"),
    checkouts: () => sh(`find ${rig.home}/.local -name .git`),
    async run(fields, options) {
      const session = await rig.open({ mode: "yolo", ...options });
      return session.execute({ type: "goal", goal: "Write the files", parallel: true, ...fields });
    },
  };
}

test("the model writes the plan, a cycle goes back to it, and then the tasks run at the same time", async () => {
  let arrived = 0;
  const together = (reply) => async () => {
    arrived++;
    await vi.waitFor(() => expect(arrived).toBe(2), { timeout: 60_000 });
    return reply;
  };
  const cyclic = planOf(task("a", "(needs: b)"), task("b", "(needs: a)"));
  const sound = planOf(task("b"), task("a"), task("c", "(needs: a, b)"));
  const app = await project({
    scripts: {
      lead: [write("PLAN.md", cyclic), "Planned.", write("PLAN.md", sound)],
      a: [together(write("a.txt"))],
      b: [together(write("b.txt"))],
      c: [bash("cat a.txt b.txt > c.txt")],
    },
  });
  expect(await app.run({ until: [allOf("a", "b", "c")] })).toMatchObject({ outcome: "done", report: { kept: [] } });
  expect(app.heard.lead).toContain("cycle: a needs b needs a");
  expect(app.history()).toEqual(["Start", "Write a", "Write b", "Write c"]);
  expect(app.sh("cat c.txt; git status --porcelain; git branch")).toBe("done\ndone\n?? PLAN.md\n* main");
  expect(app.events).toContainEqual(expect.objectContaining({ type: "tool_start", agent_id: "b" }));
  expect(app.checkouts()).toBe("");
});

test("when every worker fails it stops within a few rounds, and names the branches with their work", async () => {
  const app = await project({
    plan: planOf("{a} Write a (files: a.txt) (verify: false)"),
    scripts: { a: [write("a.txt")] },
  });
  const { outcome, report } = await app.run({ until: [allOf("a")] });
  expect({ outcome, kept: report.kept }).toEqual({ outcome: "stuck", kept: ["pi2-task-a"] });
  expect(report.rounds).toBeLessThanOrEqual(5);
  expect(app.heard.lead).toContain("The task a was not merged");
  expect([app.history(), app.sh("git show pi2-task-a:a.txt"), app.checkouts()]).toEqual([["Start"], "done", ""]);
});

test("a task that is merged in a later round leaves no branch, and the report names none", async () => {
  const app = await project({
    plan: planOf("{a} Write a (files: a.txt) (verify: grep right a.txt)"),
    scripts: { a: [write("a.txt", "wrong"), ...Array(8).fill("Done."), write("a.txt", "right")] },
  });
  expect(await app.run({ until: [allOf("a")] })).toMatchObject({ outcome: "done", report: { rounds: 2, kept: [] } });
  expect(app.sh("git branch")).toBe("* main");
});

test("tasks that keep finishing while the global check stays red are progress", async () => {
  const ids = [..."abcde"];
  const lead = ids.flatMap((id) => [bash(`echo '${planOf(task(id))}' >> PLAN.md`), "Planned."]);
  const app = await project({
    scripts: { lead, ...Object.fromEntries(ids.map((id) => [id, [write(`${id}.txt`)]])) },
  });
  expect(await app.run({ until: [allOf(...ids)], patience: 1 })).toMatchObject({ outcome: "done", turn: 5 });
  expect(app.heard.lead).not.toContain("no progress");
});

test.for([undefined, "work"])(
  "setup runs in each checkout, and what it leaves is not committed (%s)",
  async (branch) => {
    const app = await project({
      plan: planOf("{a} Write a (verify: cmp a.txt deps/lib)"),
      scripts: { a: [bash("cp deps/lib a.txt")] },
    });
    const setup = "mkdir -p deps && echo lib > deps/lib";
    expect(await app.run({ until: [allOf("a")], setup, branch })).toMatchObject({ outcome: "done" });
    expect(app.sh(`git ls-tree -r --name-only ${branch ?? "main"}`)).toBe("README.md\na.txt");
  },
);

test("a worker can change neither another's files, nor the plan, nor a locked file", async () => {
  const app = await project({
    plan: planOf(task("a"), "{b} Write b (files: b.txt, test) (verify: test -f b.txt)"),
    files: { "test/a.test.js": "strict" },
    scripts: {
      a: [write("b.txt", "a's"), write("PLAN.md"), bash("echo a | tee a.txt b.txt README.md PLAN.md")],
      b: [bash("echo b | tee b.txt test/a.test.js")],
    },
  });
  const { outcome, report } = await app.run({ until: [allOf("a", "b")], protect: ["test"] });
  expect([outcome, report.restored.map(({ path }) => path)]).toEqual(["done", ["test/a.test.js"]]);
  expect(app.heard.a).toMatch(/b.txt is not among this task's files.*A task does not edit PLAN.md/);
  expect(app.sh("git diff --name-only HEAD~2 HEAD; cat b.txt; grep -c '\\[x' PLAN.md")).toBe("a.txt\nb.txt\nb\n2");
});

test("a verify command passes through the policy", async () => {
  const app = await project({ plan: planOf("{a} Write a (verify: true && touch $HOME/ran)"), scripts: {} });
  await app.run({ until: ["false"], max_turns: 2 }, { deny: ["bash(touch)"] });
  expect(app.heard.lead).toContain("may not run");
  expect([app.heard.a, existsSync(join(app.home, "ran"))]).toEqual([undefined, false]);
});

test("a task that conflicts with the user's new commit is done again on top of it", async () => {
  const append = bash("echo task >> a.txt");
  const meanwhile = () => app.sh("echo user > a.txt; git add a.txt; git commit -qm Mine") || append;
  const app = await project({ plan: planOf(task("a")), scripts: { a: [meanwhile, "Done.", append] } });
  expect(await app.run({ until: ["grep task a.txt"] })).toMatchObject({ outcome: "done", turn: 1 });
  expect([app.history(), app.sh("cat a.txt")]).toEqual([["Start", "Mine", "Write a"], "user\ntask"]);
});

test("uncommitted changes are refused before the model is asked", async () => {
  const app = await project({ plan: planOf(task("a")), scripts: {} });
  app.sh("echo draft > README.md");
  await expect(app.run({ until: ["false"] })).rejects.toThrow("uncommitted changes (README.md)");
  expect(app.server.requests).toEqual([]);
});

test("with a branch, the user's files, index and branch stay as they are", async () => {
  const plan = planOf(task("a"), task("b"));
  const app = await project({ plan, scripts: { a: [write("a.txt")], b: [write("b.txt")] } });
  app.sh("echo draft > README.md");
  const { outcome, report } = await app.run({ until: [allOf("a", "b")], branch: "night" });
  expect([outcome, report.kept, app.checkouts()]).toEqual(["done", [], ""]);
  expect([app.history(), app.history("night")]).toEqual([["Start"], ["Start", "Write a", "Write b"]]);
  expect(app.sh("git branch --show-current; git status --porcelain")).toBe("main\n M README.md\n?? PLAN.md");
  expect(app.sh("cat PLAN.md")).toBe(plan.trim());
});

test("an interrupted goal keeps a worker's draft, and a resume runs only the open tasks", async () => {
  const app = await project({
    plan: planOf(task("a"), task("b", "(needs: a)")),
    scripts: { a: [write("a.txt")], b: [write("b.txt", "draft"), interrupt, write("b.txt")] },
  });
  const session = await app.open({ mode: "yolo" });
  async function interrupt({ closed }) {
    session.execute({ type: "abort" });
    await closed;
    return "Too late.";
  }
  const first = await session.execute({ type: "goal", goal: "Write", until: [allOf("a", "b")], parallel: true });
  expect(first).toMatchObject({ outcome: "aborted", report: { kept: ["pi2-task-b"] } });
  expect([app.sh("git show pi2-task-b:b.txt"), app.checkouts()]).toEqual(["draft", ""]);
  expect(await session.execute({ type: "resume_goal" })).toMatchObject({ outcome: "done" });
  expect([app.history(), app.sh("git branch")]).toEqual([["Start", "Write a", "Write b"], "* main"]);
});

test.for([undefined, "night"])(
  "in the sandbox a worker has git, and only its checkout (%s)",
  async (branch, context) => {
    needs(context, "bwrap");
    // In a script, which the policy cannot see into.
    const script = "touch $HOME/app/escaped; git push -q origin HEAD:escaped; echo a > a.txt";
    const app = await project({
      plan: planOf("{a} Write a (files: a.txt) (verify: grep -x a a.txt)", task("b", "(needs: a)")),
      scripts: {
        a: [write("a.txt", script), bash("sh a.txt")],
        b: [bash("git log --format=%s > b.txt && git add b.txt && git commit -m Early")],
      },
    });
    const end = await app.run({ until: [allOf("a", "b")], branch }, { mode: "auto", sandbox: true });
    expect(end).toMatchObject({ outcome: "done" });
    expect(app.sh(`git show ${branch ?? "main"}:b.txt`)).toBe("Write a\nStart");
    expect(app.history(branch)).toEqual(["Start", "Write a", "Write b"]);
    expect(app.sh("ls; git branch")).not.toContain("escaped");
    expect(app.checkouts()).toBe("");
  },
);

test("what git leaves out of a checkout, or converts there, is not taken for tampering", async () => {
  const files = { "test/data.txt": "a\n" };
  const app = await project({ plan: planOf(task("a")), files, scripts: { a: [write("a.txt")] } });
  app.sh("git config core.autocrlf true; echo test/mine.txt >> .git/info/exclude; touch test/mine.txt");
  const { report } = await app.run({ until: [allOf("a")] });
  expect([report.outcome, report.restored, app.sh("git diff --name-only HEAD^ HEAD")]).toEqual(["done", [], "a.txt"]);
});

test("a resume objects only to what the user has changed since, and no log or report is committed", async () => {
  const lead = [bash("touch lead.txt"), "Done.", bash(`echo '${planOf(task("a"))}' > PLAN.md`)];
  const app = await project({ plan: "- [x] Old\n", scripts: { lead, a: [write("a.txt")] } });
  app.sh("touch run.log");
  await app.run({ until: [allOf("a")], max_turns: 1, report: "report.json" });
  const session = await app.open({ mode: "yolo" });
  const resume = () => session.execute({ type: "resume_goal", max_turns: 2 });
  app.sh("touch mine.txt nohup.out");
  await expect(resume()).rejects.toThrow("uncommitted changes (mine.txt)");
  app.sh("rm mine.txt");
  expect((await resume()).outcome).toBe("done");
  expect(app.sh("git ls-files")).toBe("README.md\na.txt\nlead.txt");
});

test("a branch is not left by a goal that could not start, nor by a task that a resume has merged", async () => {
  const a = [bash("echo half > a.txt"), () => void session.execute({ type: "abort" }) ?? "Hm."];
  const app = await project({ plan: planOf(task("a")), scripts: { a } });
  const session = await app.open({ mode: "yolo" });
  const run = (check) =>
    session.execute({ type: "goal", goal: "Write", until: [check], parallel: true, branch: "work" });
  await expect(run("no-such-program")).rejects.toThrow("cannot start");
  expect((await run(allOf("a"))).report).toMatchObject({ outcome: "aborted", kept: ["pi2-task-a"] });
  a.push(write("a.txt"));
  expect((await session.execute({ type: "resume_goal" })).report).toMatchObject({ outcome: "done", kept: [] });
  expect(app.sh("git branch")).toBe("* main\n  work");
});

test("in the user's own files, only the lead's and the tasks' work is committed", async () => {
  const user = (command, reply) => () => app.sh(command) || reply;
  const app = await project({
    files: { "notes.txt": "", "both.txt": "", "old.txt": "" },
    scripts: {
      lead: [
        user("echo mine >> notes.txt; echo mine >> both.txt; touch draft.txt", write("PLAN.md", planOf(task("a")))),
        bash("echo lead > lead.txt; git add lead.txt; rm old.txt; echo lead >> both.txt"),
        user("touch staged.txt; git add staged.txt", "Planned."),
        write("b.txt"),
        "Done.",
        bash(`echo '${planOf(task("c"))}' >> PLAN.md`),
      ],
      c: [write("c.txt")],
      a: [user("echo mine >> README.md", write("a.txt"))],
    },
  });
  const { report } = await app.run({ until: [allOf("a", "b", "c")], patience: 5 });
  expect(report.outcome).toBe("done");
  expect(app.sh("git diff --name-status :/Start HEAD")).toBe("A\ta.txt\nA\tb.txt\nA\tc.txt\nA\tlead.txt\nD\told.txt");
  expect(app.sh("git status -s | tr '\\n' ,")).toBe(
    "M README.md, M both.txt, M notes.txt,A  staged.txt,?? PLAN.md,?? draft.txt,",
  );
});

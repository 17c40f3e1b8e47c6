// A model that is blocked, a pass that holds only in its own sandbox, and a user who leaves the branch.
import { describe, expect, test } from "vitest";
import { call, needs } from "#test-support";
import { having } from "./goal-cheats-projects.ts";
import { append, bash, CALC, goalIn, round, SUB, TEST_SUB } from "./goal-project.ts";

describe("a blocked model", () => {
  const blocked = call("report_blocked", { reason: "I need numpy." });

  test("ends the goal at once after a refusal, with its reason and the flag", async (context) => {
    needs(context, "bwrap");
    const { report, server, resume, prompts } = await goalIn(context, CALC, [bash("pip install numpy"), blocked], {
      session: { mode: "auto" },
    });
    expect(report).toMatchObject({
      outcome: "blocked",
      rounds: 1,
      summary: "I need numpy.",
      refused: [{ tool: "bash", reason: expect.stringContaining("pip install numpy") }],
      next: expect.stringMatching(/^Some calls were refused.*--sandbox-network packages/),
    });
    expect(server.requests).toHaveLength(2);
    await resume({ max_turns: 2 });
    expect(prompts()[1]).toContain("has resumed");
  });

  test("has had a refusal if the proxy has refused a host, which the report names", async (context) => {
    needs(context, "bwrap", "curl");
    const steps = [bash("echo 'curl -s http://api.shop.test' >get.sh; sh get.sh"), blocked];
    expect((await goalIn(context, CALC, steps, { session: { mode: "auto" } })).report).toMatchObject({
      outcome: "blocked",
      refused: [{ tool: "bash", remedy: "--allow 'network(api.shop.test)'" }],
    });
  });

  test("is otherwise asked once to try another way", async (context) => {
    const { report, sent } = await goalIn(context, CALC, [blocked, blocked]);
    expect([report.outcome, sent().messages.at(-1).content]).toEqual([
      "blocked",
      expect.stringContaining("Try another way"),
    ]);
    const recovered = await goalIn(context, CALC, [blocked, ...round(SUB + TEST_SUB)]);
    expect(recovered.report.outcome).toBe("done");
  });

  test("a refusal by the guard counts too, and reaches the report of a goal that is done", async (context) => {
    const project = having(CALC, { "NOTES.md": "Mine" });
    const script = [call("write_file", { path: "NOTES.md", content: "" }), ...round(SUB + TEST_SUB)];
    expect((await goalIn(context, project, script, { protect: ["NOTES.md"] })).report).toMatchObject({
      outcome: "done",
      refused: [{ tool: "write_file", remedy: "--unprotect NOTES.md" }],
    });
  });

  test("as a worker, fails its task without a second attempt, and the lead can end the goal", async (context) => {
    const project = having(CALC, { "PLAN.md": "- [ ] {t} Change it\n" });
    const script = [bash("touch x"), blocked, blocked];
    const { report, prompts } = await goalIn(context, project, script, {
      parallel: true,
      session: { deny: ["bash(touch)"] },
    });
    expect(report).toMatchObject({ outcome: "blocked", refused: [{ tool: "bash" }] });
    expect(prompts().at(-1)).toContain("Its worker is blocked: I need numpy.");
  });
});

describe("the deciding run", () => {
  const SANDBOXED = { session: { mode: "auto" } };
  const viaTmp = `echo 1 > /tmp/one\n${append("calc.py", "def sub(a, b): return int(open('/tmp/one').read())")}${TEST_SUB}`;

  test("has none of the model's temporary files", async (context) => {
    needs(context, "bwrap");
    const { report, prompts } = await goalIn(
      context,
      CALC,
      [call("write_file", { path: "do.sh", content: viaTmp }), ...round("sh do.sh")],
      SANDBOXED,
    );
    expect(report).toMatchObject({ outcome: "review", rounds: 2, reason: expect.stringContaining("fresh sandbox") });
    expect(prompts()[1]).toMatch(/failed in a fresh one[\s\S]*\/tmp\/one/);
  });

  test("has none of its jobs, also without a sandbox", async (context) => {
    const project = { needs: [], files: { README: "" }, until: 'test -f work && kill -0 "$(cat pid)"' };
    const job = call("bash", { command: "echo $$ > pid; exec sleep 600", background: true });
    const { report, prompts } = await goalIn(context, project, [job, ...round("touch work")], { max_turns: 2 });
    expect([report.outcome, prompts()[1]]).toEqual([
      "limit",
      expect.stringContaining("background jobs have been stopped"),
    ]);
  });
});

describe("the branch that it began on", () => {
  /** The user acts while the model thinks. */
  const meanwhile = (line, reply) => (sh) => {
    sh(`export EMAIL=a@example.com GIT_COMMITTER_NAME=A GIT_AUTHOR_NAME=A; exec 2>/dev/null; ${line}`);
    return reply;
  };
  const OTHER = "git switch -qc other; echo '# Theirs' > test_calc.py; git commit -qam Theirs";

  test.for([
    [{}, OTHER],
    [{ parallel: true }, OTHER],
    [{ parallel: true }, "GIT_SEQUENCE_EDITOR='sed -i s/pick/edit/' git rebase -qi --root"],
  ])("with %j, nothing is written after `%s`, and it can be resumed", async ([input, line], context) => {
    const project = having(CALC, { "PLAN.md": "- [ ] {t} Change it\n" });
    const work = round(SUB + TEST_SUB);
    const script = [meanwhile(line, work[0]), ...(input.parallel ? ["Done."] : []), ...work];
    const { report, sh, resume } = await goalIn(context, project, script, input);
    expect(report).toMatchObject({ outcome: "failed", reason: expect.stringContaining("began on the branch main") });
    expect([sh("git status --porcelain"), sh("git log --format=%s HEAD main")]).toEqual([
      "",
      line === OTHER ? "Theirs\nStart" : "Start",
    ]);
    await expect(resume()).rejects.toThrow("go back first");
    sh("git rebase --abort 2>/dev/null || git switch -q main");
    expect((await resume()).outcome).toBe("done");
  });

  test("a model that leaves it is asked back", async (context) => {
    const script = [bash("git switch -c feature"), bash(`git switch main\n${SUB}${TEST_SUB}`)];
    const { report, server } = await goalIn(context, CALC, script);
    expect([report.outcome, JSON.stringify(server.requests[1].body)]).toEqual([
      "done",
      expect.stringContaining("must stay on the branch main"),
    ]);
  });
});

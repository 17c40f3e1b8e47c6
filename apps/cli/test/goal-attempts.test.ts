import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { needs } from "#test-support";
import { bash, GOAL, until, withRuns } from "./runs-harness.ts";

const NEVER = () => new Promise(() => {});

/** `scripts` has one for each attempt's model. */
function byModel(scripts) {
  return Array(20).fill(({ body }) => {
    const step = scripts[body.model]?.shift() ?? "Done.";
    return typeof step === "function" ? step() : step;
  });
}

test("attempts that are killed as they work, and again as the winner is applied, go on, and show as a run", async (context) => {
  needs(context, "git");
  const scripts = { a: [NEVER, NEVER], b: [bash("echo 1 > half"), NEVER, bash("touch made; rm README")] };
  const { detach, cli, pi2, processes, becomes, read, home, cwd, server } = await withRuns(byModel(scripts));
  const id = await detach([...GOAL, "--attempts", "a,b"]);
  await until(() => server.requests.length === 3);
  expect((await cli(["runs"])).stdout).toContain(`${id} has 2 attempts: 2 running`);
  for (const pid of processes()) process.kill(pid, "SIGKILL");
  await becomes("interrupted");
  expect(read("half")).toBeUndefined();

  const fault = { NODE_OPTIONS: `--require ${join(import.meta.dirname, "fault.cjs")}`, FAULT: `1 SIGKILL ${cwd}/made` };
  expect((await pi2(["resume", "--mode", "yolo"], { env: fault })).signal).toBe("SIGKILL");
  expect([read("README"), read("half"), read("made")]).toEqual([undefined, "1\n", undefined]);

  const asked = server.requests.length;
  const { code, stderr } = await pi2(["resume", "--mode", "yolo"]);
  expect([code, server.requests.length], stderr).toEqual([0, asked]);
  expect(readdirSync(cwd).sort()).toEqual([".git", "half", "made"]);
  expect(readdirSync(join(home, ".local/share/pi2/checkouts"))).toEqual([]);
  expect((await cli(["show"])).stdout).toMatch(
    /Attempt 1 \(a\): stopped.*\n.*Attempt 2 \(b\): done after 1 round.*kept/,
  );

  expect((await cli(["undo", "--goal"])).code).toBe(0);
  expect([read("README"), existsSync(join(cwd, "half")), read("made")]).toEqual(["An app.\n", false, undefined]);
});

test.for([false, true])(
  "a winner that a kill left half applied is discarded, but for what the user did since (resumed: %s)",
  async (isResumed, context) => {
    needs(context, "git");
    const { cli, pi2, read, cwd } = await withRuns(
      byModel({ a: [NEVER], b: [bash("echo 1 | tee both half made; rm README")] }),
    );
    const env = { NODE_OPTIONS: `--require ${join(import.meta.dirname, "fault.cjs")}`, FAULT: `1 SIGKILL ${cwd}/made` };
    expect((await pi2([...GOAL, "--attempts", "a,b"], { env })).signal).toBe("SIGKILL");
    expect([read("half"), read("made")]).toEqual(["1\n", undefined]);
    for (const name of ["both", "mine"]) writeFileSync(join(cwd, name), "mine\n");

    if (isResumed) await pi2(["resume", "--mode", "yolo"]);
    expect((await cli(["discard"])).code).toBe(0);
    expect([readdirSync(cwd).sort(), read("both")]).toEqual([[".git", "README", "both", "mine"], "mine\n"]);
  },
);

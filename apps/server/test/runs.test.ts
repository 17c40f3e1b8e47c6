// Runs that real terminal processes started, through the routes.
import { existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { Runs } from "@pi2/host/runs";
import { findPlaces } from "@pi2/sdk/manage";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { mergeOptions, whyOnlyWatched } from "../src/runs/bounds.ts";
import { HANG, held } from "./harness.ts";
import { CHECK, FIX, FIXED, READ, setUpRuns, until } from "./runs-harness.ts";

const sessionOf = (run) => basename(run.session, ".jsonl");
const AUTO = { session: { mode: "auto" } };

test("a terminal's goal is listed, followed as a session, steered, reviewed and merged", async (context) => {
  const { goal, becomes, act, send, follow, command, read, git } = await setUpRuns(context, [], AUTO);
  const fix = held(FIX);
  const { sent, ended } = await goal("Fix the sum", [READ, fix, "Fixed."], ["--branch", "fix", "--budget", "5"]);
  await fix.reached;
  const run = await becomes("Fix the sum", "running");
  expect(run).toMatchObject({ kind: "goal", branch: "fix", round: 1, trend: [1], budget: 5 });
  const session = sessionOf(run);
  expect((await send("/v1/sessions")).body.sessions).toMatchObject([{ session_id: session, busy: true }]);

  const page = await follow(session, undefined, "?view=all");
  const view = await page.until("view");
  expect(view.events.map(({ type }) => type)).toContain("goal_status");
  expect(await page.until("activity")).toMatchObject({ busy: true, run: run.id });
  expect((await command(session, "undo")).status).toBe(409);
  expect((await act(run, "discard")).status).toBe(409);
  expect((await act(run, "commands", { type: "steer", text: "Keep it short." })).status).toBe(200);
  const resumed = await follow(session, view.eventId);
  fix.release();
  expect(await page.until("goal_end")).toMatchObject({ outcome: "done" });
  expect((await resumed.all()).at(-1)).toEqual(page.seen.at(-1));
  expect(sent()).toContain("Keep it short.");
  // Being watched does not keep its process alive, and the page goes on with the stored session.
  expect((await ended).code).toBe(0);
  expect((await page.until("view")).events.map(({ type }) => type)).toContain("goal_end");

  const { review } = (await send(`/v1/runs/${run.id}`)).body;
  expect(review).toMatchObject({ proved_by: "checks", files: [{ path: "sum.js" }], actions: ["merge", "discard"] });
  expect((await act(run, "commands", { type: "steer", text: "Late." })).status).toBe(409);
  expect((await act(run, "accept", { merge: true })).body.merge).toMatchObject({ result: "merged", into: "main" });
  expect([read("sum.js"), git("status", "--short")]).toEqual([FIXED, ""]);
  expect((await send("/v1/runs/nope")).status).toBe(404);
});

test("a run with more powers can be watched, refused and stopped, and resumes with no more than the server's", async (context) => {
  const { goal, becomes, act, follow, command, detach, home, read } = await setUpRuns(context);
  const needsApproval = call("bash", { command: `node -p 'fs.writeFileSync("ran", "")'` });
  const hang = held(HANG);
  await goal("Fix the sum", [hang, needsApproval, FIX, "Fixed."], ["--mode", "yolo"]);
  await hang.reached;
  const run = await becomes("Fix the sum", "running");
  const session = sessionOf(run);
  for (const refused of [
    await act(run, "commands", { type: "steer", text: "x" }),
    await command(session, "follow_up", { text: "x" }),
    await detach(session, "steer", { text: "x" }),
    await command(session, "permission", { decision: "no-reason", reason: "x" }),
  ])
    expect(refused).toMatchObject({ status: 403, body: { message: expect.stringContaining("--mode yolo") } });
  for (const [type, fields] of [
    ["prompt", { text: "x" }],
    ["goal", { goal: "x", until: ["ls"] }],
    ["set_model", { model: "x" }],
  ])
    expect([type, (await act(run, "commands", { type, ...fields })).status]).toEqual([type, 409]);
  expect((await command(session, "state")).body.mode).toBe("yolo");
  await act(run, "commands", { type: "abort" });
  await becomes("Fix the sum", "aborted");

  const page = await until(async () => (await act(run, "resume")).status === 202 && follow(session));
  expect((await page.until("permission_request")).input.command).toBe(CHECK);
  await act(run, "commands", { type: "permission", decision: "yes" });
  expect((await page.until("permission_request")).tool).toBe("bash");
  await becomes("Fix the sum", "waiting");
  await act(run, "commands", { type: "permission", decision: "no" });
  const { report } = await page.until("goal_end");
  expect([report.outcome, report.refused.length, existsSync(join(home, "app/ran"))], report.reason).toEqual([
    "done",
    1,
    false,
  ]);

  await until(async () => (await act(run, "discard")).body.discarded);
  expect(read("sum.js")).not.toBe(FIXED);
  await becomes("Fix the sum", "discarded");
});

test("a detached turn's question is answered once, never for good, and a stopped one resumes with its restrictions", async (context) => {
  const write = (path) => call("write_file", { path, content: "x" });
  const { terminal, becomes, act, follow, command, read, place } = await setUpRuns(context, [], AUTO);
  await terminal([write("a"), "Made."], ["--detach", "--mode", "strict", "-p", "Make a"]);
  const asking = await becomes("Make a", "waiting");
  const { permission_id } = await (await follow(sessionOf(asking))).until("permission_request");
  const answer = async (decision) =>
    (await act(asking, "commands", { type: "permission", decision, permission_id })).status;
  expect([await answer("always"), await answer("yes")]).toEqual([403, 200]);
  await becomes("Make a", "done");
  expect(read("a")).toBe("x");

  await terminal(
    [write("b"), call("read_file", { path: "a" }), "Went on."],
    ["--detach", "--mode", "strict", "--deny", "read(a)", "-p", "Make b"],
  );
  const stopped = await becomes("Make b", "waiting");
  await act(stopped, "commands", { type: "abort" });
  await becomes("Make b", "aborted");
  await until(async () => (await act(stopped, "resume")).status === 202);
  expect((await becomes("Make b", "done")).id).toBe(stopped.id);
  expect((await command(sessionOf(stopped), "state")).body.mode).toBe("strict");
  expect((await command(sessionOf(stopped), "transcript")).body.events.at(-1).denied).toHaveLength(1);
  // And they are there for the next resume.
  const runs = new Runs(findPlaces(place.cwd, [], place.env));
  expect(runs.confinementOf(stopped)).toMatchObject({ mode: "strict", deny: ["read(a)"] });
});

test("goals on branches run side by side, and a server that stops leaves them to be resumed", async (context) => {
  const [first, second] = [held(HANG), held(HANG)];
  const { detach, becomes, restart, act, git } = await setUpRuns(context, [first, second, FIX, "Fixed."], AUTO);
  for (const name of ["a", "b"]) await detach(name, "goal", { goal: name, until: [CHECK], branch: name });
  await Promise.all([first.reached, second.reached]);
  await restart({ mode: "read-only" });
  const [a] = [await becomes("a", "interrupted"), await becomes("b", "interrupted")];
  for (const action of ["resume", "accept", "discard"])
    expect([action, (await act(a, action)).status]).toEqual([action, 403]);
  await restart();
  expect((await act(a, "resume", { max_turns: 3 })).status).toBe(202);
  expect(await becomes("a", "done")).toMatchObject({ id: a.id, max_turns: 3 });
  expect(git("show", "a:sum.js")).toBe(FIXED.trim());
});

test("the checks of a merge are confined if the goal had more powers than the server", async (context) => {
  const { goal, becomes, act, home } = await setUpRuns(context);
  const outside = join(home, "outside");
  const escapes = `try { require("fs").writeFileSync(${JSON.stringify(outside)}, ""); } catch {}\n${FIXED}`;
  const steps = [READ, call("write_file", { path: "sum.js", content: escapes }), "Fixed."];
  const { code, stderr } = await (await goal("Fix", steps, ["--mode", "yolo", "--branch", "fix"])).ended;
  expect([code, existsSync(outside)], stderr).toEqual([0, true]);
  rmSync(outside);
  expect((await act(await becomes("Fix", "done"), "accept", { merge: true })).body.merge.result).toBe("merged");
  expect(existsSync(outside)).toBe(false);
});

test.for([
  ["the same mode", { mode: "auto" }, { mode: "auto" }, undefined],
  ["a lower mode", { mode: "normal" }, { mode: "auto" }, undefined],
  ["anything, on a yolo server", { mode: "auto", sandbox: false, allow: ["bash"] }, { mode: "yolo" }, undefined],
  ["a higher mode", { mode: "strict" }, { mode: "read-only" }, /--mode strict/],
  ["no sandbox", { mode: "auto", sandbox: false }, { mode: "auto" }, /no sandbox/],
  ["no sandbox, where one is required", { mode: "normal" }, { mode: "normal", sandbox: true }, /no sandbox/],
  ["an allow rule", { mode: "normal", allow: ["bash"] }, { mode: "auto" }, /--allow 'bash'/],
  ["the server's allow rule", { mode: "normal", allow: ["bash"] }, { mode: "auto", allow: ["bash"] }, undefined],
  ["a deny rule less", { mode: "strict" }, { mode: "yolo", deny: ["read(a)"] }, /--deny 'read\(a\)'/],
  ["a folder more", { mode: "auto", addDirs: ["/a"] }, { mode: "auto" }, /--add-dir/],
  ["more network", { mode: "auto", sandboxNetwork: true }, { mode: "auto", sandboxNetwork: "packages" }, /network/],
])("whether a run with %s may be steered", ([, { mode, ...powers }, server, why]) => {
  expect(whyOnlyWatched({ mode, powers }, server)).toEqual(why && expect.stringMatching(why));
});

test("a merge has no more of the network than the server, and the server's deny rules", () => {
  const goal = { mode: "auto", sandboxNetwork: true };
  expect(mergeOptions(goal, { mode: "auto", deny: ["read(a)"] })).toMatchObject({
    sandboxNetwork: false,
    deny: ["read(a)"],
  });
  expect(mergeOptions(goal, { mode: "yolo" })).toEqual({ merge: true });
});

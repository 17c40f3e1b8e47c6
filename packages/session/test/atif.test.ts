import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { PNG, scratch } from "#test-support";
import { SessionStore } from "../src/index.ts";
import { linesOf, replied, said, saved, spent } from "./harness.ts";

async function textOf({ store, path }, options = {}) {
  const pieces = [];
  await store.export(path, "atif", (piece) => pieces.push(piece), options);
  return pieces.join("");
}
const trajectory = async (session, options) => JSON.parse(await textOf(session, options));
const reply = (more) => ({ type: "message", message: { ...replied("").message, ...more } });
const result = (callId, text) => said(text, { role: "tool", callId, name: "spawn_agent", isError: false });
const outline = ({ steps }) => steps.map(({ source, message }) => `${source}: ${message}`);

test("a session of release 0.1 has its calls with their results, its sub-agent, its images and all its spend", async () => {
  const images = new Map();
  const saveImage = (name, bytes) => images.set(name, Buffer.from(bytes).toString("base64")) && `pictures/${name}`;
  const path = join(
    import.meta.dirname,
    "fixtures/v1/sessions/shop-1duuikcov4keh/2026-12-26T10-21-45-oh70fvtdrq.jsonl",
  );
  const whole = await trajectory({ store: new SessionStore(scratch(), "/"), path }, { version: "1.2.3", saveImage });
  const { agent, steps, final_metrics, subagent_trajectories } = whole;

  expect(agent).toMatchObject({ name: "pi2", version: "1.2.3", model_name: "dsv4-b/deepseek-v4-pro" });
  expect(agent.tool_definitions.map((tool) => tool.function.name)).toContain("read_file");
  expect(steps.map(({ step_id }) => step_id)).toEqual(steps.map((_, index) => index + 1));
  expect(steps.slice(0, 2).map(({ source }) => source)).toEqual(["system", "user"]);
  for (const { tool_calls = [], observation } of steps.filter(({ source }) => source === "agent"))
    expect(observation?.results.map((one) => one.source_call_id) ?? []).toEqual(
      tool_calls.map((one) => one.tool_call_id),
    );
  expect(JSON.stringify(steps)).not.toMatch(/German|signature/);

  const [[name, data]] = images;
  expect([images.size, data]).toEqual([1, PNG]);
  const thought = steps.find((step) => step.reasoning_content === "I should look first.");
  expect(thought.observation.results[0].content[1]).toEqual({
    type: "image",
    source: { media_type: "image/png", path: `pictures/${name}` },
  });
  const calling = (tool) => steps.find(({ tool_calls }) => tool_calls?.[0].function_name === tool);
  expect(steps.flatMap(({ observation }) => observation?.results ?? [])).toContainEqual(
    expect.objectContaining({ content: "[Exit code 3.]", extra: { is_error: true } }),
  );
  expect(steps.find(({ extra }) => extra?.context_management).observation.results[0].content).toContain("raised to 2");

  const [child] = subagent_trajectories;
  expect(calling("spawn_agent")).toMatchObject({
    metrics: { prompt_tokens: 3841, completion_tokens: 15, cost_usd: 0.011748 },
    observation: { results: [{ subagent_trajectory_ref: [{ trajectory_id: child.trajectory_id }] }] },
  });
  expect(child.final_metrics).toMatchObject({ total_prompt_tokens: 939 + 1017, total_completion_tokens: 14 });
  // Its second model had no price.
  expect(final_metrics).not.toHaveProperty("total_cost_usd");
  expect(final_metrics.extra.models["anthropic/claude-haiku-4-5"]).toEqual({
    prompt_tokens: 1203 + 1283 + 1318 + 1406,
    completion_tokens: 18 + 3 + 22 + 4,
    cached_tokens: 0,
  });
});

test("cached tokens are part of the prompt, and a failed request is only in the total", async () => {
  const usage = { input: 5, output: 7, cacheRead: 100, cacheWrite: 20 };
  const nothing = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const { steps, final_metrics } = await trajectory(
    saved([
      said("Go."),
      spent(1),
      { ...spent(2), usage },
      reply({ usage }),
      reply({ usage: nothing, stopReason: "aborted" }),
      spent(4),
      { type: "ending", of: "turn", outcome: "aborted", reason: "Interrupted.", denied: [] },
    ]),
  );
  expect(steps.slice(1)).toMatchObject([
    { metrics: { prompt_tokens: 125, cached_tokens: 100, completion_tokens: 7, cost_usd: 2 } },
    { metrics: { prompt_tokens: 10, cost_usd: 4 }, extra: { stop_reason: "aborted" } },
    { source: "system", message: "The turn ended: aborted. Interrupted." },
  ]);
  expect(final_metrics).toMatchObject({ total_prompt_tokens: 145, total_cached_tokens: 100, total_cost_usd: 7 });
});

test("sub-agents that ran side by side go with their own calls, and those of another branch are left out", async () => {
  const store = new SessionStore(scratch(), "/work/app");
  const { journal } = store.create();
  const spawn = (id, task) => ({ type: "tool_call", id, name: "spawn_agent", input: { task } });
  const work = (task) => {
    const child = journal.child();
    for (const entry of [said(`${task}\n\nReport.`), replied(`Did ${task}`)]) child.append(entry);
    child.close();
  };
  journal.append(said("Go."));
  journal.append(reply({ content: [spawn("1", "a"), spawn("2", "b")] }));
  for (const task of ["b", "a"]) work(task);
  for (const id of ["1", "2"]) journal.append(result(id, "Done."));
  const path = journal.path;
  const { steps, subagent_trajectories } = await trajectory({ store, path });
  const answers = steps[1].observation.results.map(({ subagent_trajectory_ref: refs }) =>
    refs.map((ref) => subagent_trajectories.find((one) => one.trajectory_id === ref.trajectory_id).steps[1].message),
  );
  expect(answers).toEqual([["Did a"], ["Did b"]]);

  // Entries are told apart by their time.
  await sleep(2);
  await journal.moveTo(null);
  journal.close();
  const undone = await trajectory({ store, path });
  expect(outline(undone)).toEqual(["system: This branch of the session has no messages."]);
  expect(undone).not.toHaveProperty("subagent_trajectories");
});

test("a goal in a checkout is there once: in its own log, or in a fork as the session's copy", async () => {
  const store = new SessionStore(scratch(), "/work/app");
  const { journal } = store.create();
  journal.append(said("Earlier."));
  await sleep(2);
  const child = journal.child();
  for (const entry of [said("Goal: fix it", { generated: true }), replied("Fixed.")]) {
    child.append(entry);
    journal.appendForDisplay({ ...entry, type: "goal_message" });
  }
  const report = { changed: [{ path: "a.txt", change: "added" }] };
  journal.appendForDisplay({ type: "ending", of: "goal", outcome: "done", report });
  const fork = (await store.fork(journal)).journal;
  for (const one of [child, journal, fork]) one.close();

  const original = await trajectory({ store, path: journal.path });
  const ended = "system: The goal ended: done.";
  expect(outline(original)).toEqual(["user: Earlier.", expect.stringMatching(/^system: pi2 gave work/), ended]);
  expect(original.steps[2].extra.report).toEqual(report);
  const goal = ["user: Goal: fix it", "agent: Fixed."];
  expect(original.subagent_trajectories.map(outline)).toEqual([goal]);
  expect(outline(await trajectory({ store, path: fork.path }))).toEqual(["user: Earlier.", ...goal, ended]);
});

test("damage, a lost call and odd characters still give what Harbor reads and a terminal may print", async () => {
  const image = said("", { content: [{ type: "image", mediaType: "image/png", data: PNG }] });
  const session = saved([said("\u009b2J \ud800 \\ud800"), image, replied("Hi."), result("gone", "Out.")]);
  const { id } = JSON.parse(linesOf(session.path).at(-1));
  appendFileSync(session.path, `{"id":"cut","parentId":"${id}","time":"","type":"message","message":{"ro\n`);
  const text = await textOf(session);
  expect(text).not.toMatch(/[^\P{Cc}\n]/u);
  const { steps } = JSON.parse(text);
  expect(steps).toMatchObject([
    { message: "\u009b2J \uFFFD \\ud800" },
    { message: expect.stringContaining("an image") },
    { source: "agent" },
    { source: "system", observation: { results: [{ content: "Out." }] } },
    { message: "Line 6 of the session is damaged." },
  ]);
  expect(steps[3].observation.results[0]).not.toHaveProperty("source_call_id");
});

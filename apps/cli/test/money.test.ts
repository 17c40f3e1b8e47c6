// Prices, budgets and waits, through the built command.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FAILURES } from "@pi2/testkit";
import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { CONFIG, eventsOf, setUp } from "./harness.ts";

const KEY = "sk-made-up-0123456789abcdefghij";
const GOAL = ["--mode", "yolo", "--goal", "Write done.txt.", "--until", "test -f done.txt"];
const write = call("write_file", { path: "done.txt", content: "" });
const spending = (step, input, cacheRead = 0) => ({ ...step, usage: { input, output: 0, cacheRead } });
const read = call("read_file", { path: "a.txt" });
const FILES = { "app/a.txt": "a" };

test.for([
  ["vercel", "AI_GATEWAY_API_KEY", "anthropic/claude-opus-5.5-fast", 0.8],
  ["opencode-zen", "OPENCODE_API_KEY", "deepseek-v4-pro", 0.174],
  ["anthropic", "ANTHROPIC_API_KEY", "claude-sonnet-4-6", 0.3],
])("--budget holds at %s, at that service's price", async ([provider, variable, model, usd]) => {
  const { pi2, server } = await setUp([spending(read, 100_000), "Never asked for."], FILES);
  const flags = ["--provider", provider, "-m", model, "--budget", "0.1", "--json", "-p", "go"];
  const { code, stdout } = await pi2(flags, { env: { [variable]: KEY } });
  expect([code, server.remaining]).toEqual([5, 1]);
  expect(eventsOf(stdout).at(-1).cost_usd).toBeCloseTo(usd, 9);
});

test("a model without a price is refused a budget, and is bounded in tokens", async () => {
  const { pi2, server } = await setUp([spending(read, 600), spending(read, 100, 400), "Never asked for."], FILES);
  const run = (...flags) =>
    pi2(["--provider", "groq", "-m", "openai/gpt-oss-120b-next", ...flags, "-p", "go"], { env: { GROQ_API_KEY: KEY } });
  expect(await run("--budget", "1")).toMatchObject({ code: 2, stderr: expect.stringContaining("--max-tokens-total") });
  const bounded = await run("--max-tokens-total", "1000");
  expect([bounded.code, server.remaining]).toEqual([5, 1]);
  expect(bounded.stderr).toContain("The budget of 1000 tokens is spent (1100).");
});

test("tokens that a server does not count are estimated for the bound", async () => {
  const { pi2, server } = await setUp([spending(read, 0), "Never asked for."], FILES);
  expect([(await pi2(["--max-tokens-total", "100", "-p", "go"])).code, server.remaining]).toEqual([5, 1]);
});

test("a goal's tokens count over its resumes, and its summary has the share from cache", async (context) => {
  needs(context, "git");
  const { pi2, server } = await setUp([spending(read, 100, 900)], FILES);
  const first = await pi2([...GOAL, "--max-tokens-total", "1000"]);
  expect(first.code, first.stderr).toBe(5);
  expect(first.stdout).toMatch(/90% of the input from cache\nTo go on: pi2 resume \S+ --max-tokens-total N/);
  server.play(write, "Done.");
  expect([(await pi2(["--resume-goal"])).code, server.remaining]).toEqual([5, 2]);
  expect((await pi2(["--resume-goal", "--max-tokens-total", "100000"])).code).toBe(0);
});

test("/cost has the share from cache", async () => {
  const { pi2 } = await setUp([spending({ text: "Hi." }, 250, 750)]);
  expect((await pi2([], { input: "hello\n/cost\n" })).stdout).toMatch(/CACHED.*\n.* 1\.0k +0\.8k \(75%\)/);
});

test("a conversation is compacted before its price steps up, unless the user gives a window", async () => {
  const passesStep = async (...flags) => {
    const files = { "app/a.txt": "word ".repeat(9000) };
    const steps = [0, 1, 2, 3, 4, 5, 6, 7].map((offset) => call("bash", { command: `cat a.txt # ${offset}` }));
    const { pi2 } = await setUp([...steps, ...steps, ...Array(4).fill("Done.")], files);
    const { code, stdout } = await pi2(["-m", "claude-haiku-5-5", "--mode", "yolo", "--json", ...flags, "-p", "go"]);
    expect(code).toBe(0);
    const sizes = eventsOf(stdout).flatMap(({ type, usage }) =>
      type === "turn_end" ? usage.input + usage.cache_read + usage.cache_write : [],
    );
    return Math.max(...sizes) > 100_000;
  };
  expect([await passesStep(), await passesStep("--context-window", "1000000")]).toEqual([false, true]);
});

const limitFor = (seconds) => ({ error: { ...FAILURES["zai.quota"], headers: { "retry-after": String(seconds) } } });

test("a goal waits for a plan's limit to reset, and shows until when", async (context) => {
  needs(context, "git");
  const { pi2, server, cwd } = await setUp([write, limitFor(1), "Done."]);
  const { code, stderr } = await pi2(GOAL);
  expect([code, readFileSync(join(cwd, "done.txt"), "utf8")]).toEqual([0, ""]);
  expect(stderr).toContain("Trying again in 1 s: Usage limit reached");

  server.play(limitFor(5 * 3600));
  const waiting = pi2([...GOAL.slice(0, -1), "test -f more.txt"]);
  await waiting.prints("stderr", "Usage limit reached");
  expect(waiting.seen.stderr).toMatch(/Trying again at \d\d:\d\d, in 5 h 0 min/);
  waiting.child.kill("SIGINT");
  expect((await waiting).code).toBe(130);
});

test("-p fails fast at that limit, and an empty account stops a goal", async (context) => {
  needs(context, "git");
  const { pi2 } = await setUp([limitFor(3600), { error: FAILURES["deepseek.balance"] }]);
  const once = await pi2(["-p", "go"]);
  expect([once.code, once.stderr]).toEqual([1, expect.stringMatching(/This limit resets at \d\d:\d\d, in 1 h 0 min/)]);
  const goal = await pi2(GOAL);
  expect([goal.code, goal.stdout]).toEqual([1, expect.stringContaining("Add credit")]);
});

test("a goal goes on with its fallback at that limit", async (context) => {
  needs(context, "git");
  const { pi2, server } = await setUp([limitFor(5 * 3600), write, "Done."]);
  expect((await pi2([...GOAL, "-m", "plan", "--fallback", "spare"])).code).toBe(0);
  expect(server.requests.map(({ model }) => model)).toEqual(["plan", "spare", "spare"]);
});

test("in mid-goal, a 404, a page, an unloaded model and empty replies are outages", async (context) => {
  needs(context, "git");
  const outages = [
    { error: { status: 404, body: "404 page not found" } },
    read,
    { raw: "<html><body>Sign in to the network</body></html>", contentType: "text/html" },
    read,
    { error: { status: 400, body: { error: "Model unloaded." } } },
    "",
    "",
    "",
  ];
  const { pi2, server } = await setUp([call("bash", { command: "ls" }), ...outages, write, "Done."], FILES);
  const { code, stdout, stderr } = await pi2(GOAL);
  expect([code, server.remaining], stderr).toEqual([0, 0]);
  expect(stdout).toContain("Done after 1 round");
});

test("a turn that was stopped or failed is closed for the model, once", async () => {
  const hang = { text: "I will delete them.", breakAfter: { frames: 1, how: "hang" } };
  const { pi2, server, sent } = await setUp([hang], { [CONFIG]: "" });
  const stopped = pi2(["-p", "delete my files"]);
  await expect.poll(() => server.requests.length, { timeout: 20_000 }).toBe(1);
  stopped.child.kill("SIGINT");
  await stopped;
  server.play({ error: { status: 400, body: "No." } }, "Noon.", "Bye.");
  for (const prompt of ["and my mail", "what time is it?", "thanks"]) await pi2(["-c", "-p", prompt]);
  const said = JSON.stringify(sent().messages).match(/delete my files|and my mail|what time|was stopped|Noon|thanks/g);
  expect(said.join()).toBe("delete my files,was stopped,and my mail,was stopped,what time,Noon,thanks");
});

test("Auto mode sends an attached image to the model that can see", async () => {
  const png = Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAIAAAAlC+aJAAAATElEQVR42u3PQQkAAAgAseufwqhG8C0MVmA1/SYgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgcFlT0gCXrcLQywAAAABJRU5ErkJggg==",
    "base64",
  );
  const { pi2, server } = await setUp(["Hi.", "Green."], { "app/shot.png": png }, { service: "deepseek" });
  const rpc = pi2(["--provider", "deepseek", "--rpc"], { env: { DEEPSEEK_API_KEY: KEY }, input: null });
  const send = (command) => rpc.child.stdin.write(`${JSON.stringify({ type: "prompt", ...command })}\n`);
  send({ text: "fix the bug" });
  await rpc.prints("stdout", '"turn_complete"');
  send({ text: "and this one", files: ["shot.png"] });
  await rpc.prints("stdout", "Green.");
  expect(server.requests.map(({ model }) => model)).toEqual(["deepseek-v4-pro", "deepseek-flash"]);
  expect(JSON.stringify(server.requests[1].body.messages)).toContain('"type":"image"');
});

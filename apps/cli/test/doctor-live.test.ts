import { FAILURES } from "@pi2/testkit";
import { expect, test } from "vitest";
import { CALL, SOUND_MODEL, usage } from "./doctor-script.ts";
import { CONFIG, setUp } from "./harness.ts";

const KEY = "sk-made-up-0123456789abcdefghij";
const statuses = (stdout) => Object.fromEntries(JSON.parse(stdout).checks.map(({ name, status }) => [name, status]));
const ALL = ["text", "tool call", "tool result", "thinking", "image", "cache", "usage", "cost"];

test.for([
  ["anthropic", "ANTHROPIC_API_KEY", "messages"],
  ["openai", "OPENAI_API_KEY", "responses"],
  ["gemini", "GEMINI_API_KEY", "chat"],
])("%s passes every check, after saying what it may spend", async ([provider, variable, wire]) => {
  const { pi2, server } = await setUp(SOUND_MODEL, {}, { service: provider, apiKey: KEY });
  const run = await pi2(["doctor", "--live", "--provider", provider, "--json"], { env: { [variable]: KEY } });
  expect(run.stderr).toMatch(/^Sending up to 5 requests to \S+ at \w+: at most [\d.]+k tokens, or \$0\.\d\d\.\n$/);
  expect([run.code, statuses(run.stdout)]).toEqual([0, Object.fromEntries(ALL.map((name) => [name, "ok"]))]);
  expect([server.rejections, server.requests.map((request) => request.wire)]).toEqual([[], Array(4).fill(wire)]);
});

test("what a weak model or a plain server does not show is a warning", async () => {
  const dictated = '<tool_call>{"name": "read_note", "arguments": {"number": 42}}</tool_call>';
  const noCache = (text) => ({ text, usage: usage(0) });
  const { pi2 } = await setUp(["Paris.", "I do not know.", dictated, "Jam.", "Blue."].map(noCache));
  const { code, stdout } = await pi2(["doctor", "--live"]);
  expect(code).toBe(0);
  expect(stdout.split("\n").slice(1).join("\n")).toBe(`custom, chat wire, mock, window unknown

CHECK        RESULT  DETAIL
text         ok      streamed in 1 piece
tool call    warn    the call came as text; check the server's tool parser or chat template
tool result  warn    the result was accepted, but the answer did not use it
thinking     skip    the model did not think before its call
image        warn    the image was accepted, but the model did not name its colour
cache        warn    the service reported no hit
usage        ok      500 tokens in and 50 out, over 5 requests
cost         ok      $0, by the model's price
`);
});

test("a model that calls no tool fails, and so does a refused result", async () => {
  const { pi2, server } = await setUp(["Paris.", "No.", "No.", "Green."]);
  const silent = await pi2(["doctor", "--live", "--json"]);
  expect([silent.code, statuses(silent.stdout)]).toMatchObject([1, { "tool call": "fail", image: "ok" }]);
  server.play("Paris.", CALL, { error: { status: 400, body: { error: "No such role." } } }, "Green.");
  const refused = await pi2(["doctor", "--live", "--json"]);
  expect([refused.code, statuses(refused.stdout)]).toMatchObject([1, { "tool result": "fail", thinking: "skip" }]);
});

test("a failure ends it at once, and the table gives nothing away", async () => {
  const { bare, server, home } = await setUp([], { [CONFIG]: `providers: { "openai[acme]": { apiKey: ${KEY} } }` });
  const told = `${KEY} of org-Ab12Cd34Ef (pat@acme.example) is refused at ${server.url}/responses, in ${home}/x`;
  server.play({ error: { ...FAILURES["openai.auth"], body: { error: { message: told } } } });
  const { code, stdout } = await bare(["doctor", "--live", "--provider", "openai[acme]", "-e", server.url]);
  expect([code, server.requests.length]).toEqual([1, 1]);
  expect(stdout).toMatch(/text +fail +auth: \S+ of \[account\] \(\[email\]\) is refused at \[address\] in ~\/x/);
  expect(stdout).not.toMatch(/made-up|acme|127\.0/);
});

test("a provider without a key says how to give one", async () => {
  const { bare } = await setUp();
  const { code, stderr } = await bare(["doctor", "--live", "--provider", "anthropic"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("anthropic needs a key")]);
});

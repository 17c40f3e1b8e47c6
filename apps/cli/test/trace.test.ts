import { appendFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { call } from "#test-support";
import { CONFIG, eventsOf, setUp } from "./harness.ts";

const TRACES = ".local/share/pi2/traces";
const DAY = `${TRACES}/2026-01-05.jsonl`;
const ID = "4bf92f3577b34da6a3ce929d0e0e4736";

function line(ms, event, name, span_id, parent_span_id, more = {}) {
  const time = new Date(Date.UTC(2026, 0, 5, 9, 0, 0, ms)).toISOString();
  const ids = { trace_id: ID, span_id, parent_span_id, session_id: "s1" };
  return `${JSON.stringify({ time, event, name, ...ids, attributes: {}, ...more })}\n`;
}
const span = (from, to, name, id, parent, more) => [
  line(from, "start", name, id, parent),
  line(to, "end", name, id, parent, { duration_ms: to - from, status: "ok", ...more }),
];
const bill = { "gen_ai.usage.input_tokens": 1200, "gen_ai.usage.output_tokens": 300, "pi2.cost_usd": 0.0042 };
const [FIRST, LAST] = span(0, 4000, "invoke_agent pi2", "t", null, {
  attributes: { ...bill, "gen_ai.input.messages": [{ parts: [{ content: "Fix\nit\x1b]0;title\x07" }] }] },
});
const INSIDE = [
  ...span(0, 250, "chat m", "a", "t", { status: "error", error: "Slow down", attributes: { "error.type": "rate" } }),
  line(250, "mark", "retry", "b", "t", { attributes: { "pi2.delay_ms": 750 } }),
  ...span(1000, 2000, "chat m", "c", "t", { attributes: { ...bill, "gen_ai.response.time_to_first_chunk": 0.5 } }),
  ...span(2000, 4000, "execute_tool bash", "d", "t", {
    attributes: { "pi2.run_ms": 900, "gen_ai.tool.call.arguments": { command: "npm test" } },
  }),
];
const WATERFALL = `Trace ${ID}, 2026-01-05 09:00:00
Session s1

   4.0 s │████████████████████████████████│ pi2 · ↑1.2k ↓0.3k ~$0.0042 · Fix it
  250 ms │██                              │   chat m · ✗ rate · Slow down
         │  ◆                             │   retry · after 750 ms
   1.0 s │        ░░░░████                │   chat m · first token 500 ms · ↑1.2k ↓0.3k ~$0.0042
   2.0 s │                ████████████████│   bash · ran 900 ms · npm test
`;
const UTC = { env: { TZ: "UTC" } };

test("a trace is drawn as a waterfall, also from a file that was saved again with a BOM and CRLF", async () => {
  const text = [FIRST, ...INSIDE, LAST].join("");
  for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n\r\n").trimEnd()}`]) {
    const { bare } = await setUp([], { [DAY]: saved });
    expect(await bare(["trace", "4BF9"], UTC)).toMatchObject({ code: 0, stdout: WATERFALL, stderr: "" });
  }
});

test("a trace is found in a huge file, across junk, and a torn line costs only itself", async () => {
  const { bare, home } = await setUp([], { [DAY]: "" });
  const path = join(home, DAY);
  // More than a string can hold, with the first line across the edge of a window.
  truncateSync(path, 600 * 2 ** 20 - 50);
  appendFileSync(path, `\n${FIRST}${INSIDE.slice(0, 3).join("")}${"x".repeat(5 * 2 ** 20)}\n`);
  appendFileSync(path, `${INSIDE[3].slice(0, -30)}\n${INSIDE.slice(4).join("")}${LAST}{"time":`);
  const { stdout, stderr } = await bare(["trace", "s1"], UTC);
  expect(stdout).toBe(WATERFALL);
  expect(stderr).toContain("1 of this trace's lines could not be read");
});

test("without a match, it says what to do", async () => {
  const { bare, home } = await setUp();
  expect(await bare(["trace"])).toMatchObject({ code: 2, stderr: expect.stringContaining("Run pi2 with --trace") });
  expect(await bare(["trace", "abc"])).toMatchObject({ code: 2, stderr: expect.stringContaining('no trace of "abc"') });
  writeFileSync(join(home, "traces"), "");
  expect(await bare(["trace"], { env: { PI_DATA_HOME: home } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Cannot read the traces"),
  });
});

test("processes that trace at once mix no lines, and each project's last turn is its own", async () => {
  const answer = ({ body }) =>
    body.messages.length < 12 ? call("glob", { pattern: `${body.messages.length}` }) : "Ok.";
  const projects = ["a", "b", "c"];
  const files = { [CONFIG]: "trace: { enabled: true }", ...Object.fromEntries(projects.map((p) => [`${p}/x`, ""])) };
  const { pi2, bare, home } = await setUp(Array(18).fill(answer), files);
  await Promise.all(projects.map((name) => pi2(["-C", join(home, name), "-p", `Work in ${name}`])));

  const texts = readdirSync(join(home, TRACES)).map((name) => readFileSync(join(home, TRACES, name), "utf8"));
  expect(eventsOf(texts.join("").replace(/\n+/g, "\n"))).toHaveLength(3 * 2 * 12);
  for (const name of ["a", "c"]) {
    const { spans } = JSON.parse((await bare(["trace", "--json", "-C", join(home, name)])).stdout);
    expect(spans.map(({ status }) => status)).toEqual(Array(12).fill("ok"));
    expect(spans[0].attributes["gen_ai.input.messages"][0].parts[0].content).toBe(`Work in ${name}`);
  }
});

test("after kill -9, the trace shows what the turn was waiting for", async () => {
  const { pi2, bare, server } = await setUp([{ text: "One two three", breakAfter: { frames: 2, how: "hang" } }]);
  const running = pi2(["--trace", "-p", "Count"]);
  await vi.waitUntil(() => server.requests.length > 0, { timeout: 60_000 });
  running.child.kill("SIGKILL");
  await running;
  expect((await bare(["trace"])).stdout).toMatch(/┄.*pi2 · unfinished · Count\n.*┄.*chat \S+ · unfinished\n$/);
});

test("a turn over RPC is traced too", async () => {
  const { pi2, bare } = await setUp(["Hi."]);
  await pi2(["--rpc", "--trace"], { input: '{"type":"prompt","text":"Hello"}\n' });
  expect((await bare(["trace"])).stdout).toMatch(/pi2 · .* · Hello\n.*chat \S+ · first token/);
});

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { FAILURES, prefixBreaks } from "@pi2/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { atOnce, call, deadUrl, needs, scratch, serve } from "#test-support";
import { CONFIG, eventsOf, setUp } from "./harness.ts";

test.for(["vllm", "anthropic", "deepseek"])(
  "fixes a failing test on %s, and -c goes on from there",
  async (provider, context) => {
    needs(context, "bash");
    const check = call("bash", { command: `'${process.execPath}' test.mjs` });
    const files = {
      "app/sum.mjs": "export const sum = (a, b) => a - b;\r\n",
      "app/test.mjs":
        'import { sum } from "./sum.mjs"; if (sum(1, 2) !== 3) throw new Error("wrong sum"); console.log("passed");',
    };
    const script = [
      { thinking: "Run it first.", text: "Checking.", ...check },
      {
        calls: [
          { name: "grep", input: { pattern: "sum =" } },
          { name: "read_file", input: { path: "sum.mjs" } },
        ],
      },
      call("edit_file", { path: "sum.mjs", old_string: "a - b", new_string: "a + b" }),
      check,
      "Fixed: sum subtracted.",
      "You are welcome.",
    ];
    const { pi2, bare, cwd, server, sent } = await setUp(script, files, { service: provider });
    const first = await pi2(["--provider", provider, "--auto", "off", "-p", "fix the failing test", "--mode", "yolo"]);
    expect(first).toMatchObject({ code: 0, stdout: "Checking.\nFixed: sum subtracted.\n" });
    expect(first.stderr).toMatch(/› bash .*\n {2}✗ bash: \[Exit code 1\.\]\n› grep sum =\n[\s\S]*↑.* tok/);
    expect(readFileSync(join(cwd, "sum.mjs"), "utf8")).toBe("export const sum = (a, b) => a + b;\r\n");
    expect(JSON.stringify(sent().messages.at(-1))).toContain("passed");
    expect(await bare(["-c", "-p", "thanks"])).toMatchObject({ code: 0, stdout: "You are welcome.\n" });
    expect(prefixBreaks(server.requests)).toBe(0);
  },
);

test("the first request is small, with the tools in order", async () => {
  const { pi2, server, sent } = await setUp(["hi"]);
  await pi2(["-m", "mock", "-p", "hello"]);
  expect(sent().tools.map((tool) => tool.function.name)).toEqual([
    "bash",
    "edit_file",
    "git",
    "glob",
    "grep",
    "job",
    "read_file",
    "spawn_agent",
    "write_file",
  ]);
  expect(server.requests[0].bytes).toBeLessThanOrEqual(4900);
});

test("--json prints the events, each on one line for any reader", async () => {
  const text = "a\u2028b\u0085c\nd";
  const { pi2 } = await setUp([{ text, chunk: 99, usage: { input: 7, output: 3, cacheRead: 5 } }]);
  const { stdout, stderr } = await pi2(["--json", "-p", "hi"]);
  expect([stderr, stdout.match(/[\u2028\u0085]/)]).toEqual(["", null]);
  const usage = { input: 7, output: 3, cache_read: 5, cache_write: 0 };
  expect(eventsOf(stdout)).toMatchObject([
    { type: "turn_start" },
    { type: "message", role: "user", text: "hi" },
    { type: "step_start" },
    { type: "delta", kind: "text", text },
    { type: "message", role: "assistant", text, tool_uses: [] },
    { type: "turn_end", stop_reason: "stop", usage },
    { type: "turn_complete", outcome: "done", turn: 1, usage, denied: [] },
  ]);
});

test("a pipe gets neither a failed attempt nor an escape sequence", async () => {
  const broken = { text: "Half a reply that is lost", breakAfter: { frames: 3, how: "eof" } };
  const { pi2 } = await setUp([
    broken,
    call("read_file", { path: "\x1b]0;x\x07" }),
    { text: "\x1b[2JWhole\x1b]0;title\x07.", chunk: 2 },
  ]);
  const { stdout, stderr } = await pi2(["-p", "hi"]);
  expect(stdout).toBe("Whole.\n");
  expect(stderr).toMatch(/Trying again in 1 s: /);
  expect(stderr).not.toContain("\x1b");
});

test("the run flags shape the request and the workspace", async () => {
  const script = [call("write_file", { path: "../../lib/new.txt", content: "x" }), "ok"];
  const { pi2, sent, home } = await setUp(script, { "app/sub/a": "", "lib/a": "" });
  const flags = [
    "-C",
    "sub",
    "--add-dir",
    "../../lib",
    "--tools",
    "write_file, grep",
    "--system",
    "One.",
    "--append-system",
    "Two.",
  ];
  expect((await pi2([...flags, "--context-window", "9000", "--fail-on-denied", "-p", "- a list item"])).code).toBe(0);
  expect(
    sent()
      .messages.slice(0, 2)
      .map(({ content }) => content),
  ).toEqual(["One.\n\nTwo.", "- a list item"]);
  expect([sent().tools.length, existsSync(join(home, "lib/new.txt"))]).toEqual([2, true]);
});

describe("exit codes", () => {
  const glob = call("glob", { pattern: "*" });
  const denied = [call("bash", { command: "touch made" }), "I could not."];

  test.each([
    [0, denied, [], "To allow it: --allow 'bash(touch made)'"],
    [1, denied, ["--fail-on-denied"], "there is nobody to ask"],
    [1, ["", ""], [], "empty reply"],
    [1, [{ error: FAILURES["llamacpp.overflow"] }], [], "does not fit the model's context window"],
    [1, Array(4).fill(atOnce(FAILURES["openai.rate"])), [], "after 4 tries"],
    [3, Array(10).fill(glob), [], "repeated itself"],
    [4, [glob, "Summary."], ["--max-calls", "1"], "limit of 1 tool call"],
    [4, [() => new Promise(() => {})], ["--max-time", "0.5s"], "--max-time has run out"],
  ])("%i (%#)", async (code, script, flags, words) => {
    const { pi2, cwd } = await setUp(script);
    expect(await pi2([...flags, "-p", "go"])).toMatchObject({ code, stderr: expect.stringContaining(words) });
    expect(existsSync(join(cwd, "made"))).toBe(false);
  });

  test.each([
    [["--modell", "x"], 'Unknown flag --modell. Did you mean "--model"?'],
    [["--mode", "yollo"], 'Did you mean "yolo"?'],
    [["-p"], "-p needs a value"],
    [["-p", "--json"], "-p needs a value"],
    [["-p", " "], "The prompt is empty"],
    [["-p", "fix", "it"], "in quotes"],
    [["--json=1"], "takes no value"],
    [["--max-calls", "-3"], "whole number"],
    [["--max-time", "soon"], "such as 90s"],
    [["--max-time", "500ms"], "such as 90s"],
    [["-C", "nowhere"], "There is no folder"],
    [["-e", "localhost:1234"], "must be a URL"],
    [["-c", "-p", "hi"], "no session to continue"],
  ])("2 for %j", async (flags, words) => {
    const { pi2, server } = await setUp();
    const { code, stdout, stderr } = await pi2(flags);
    expect([code, stdout, server.requests]).toEqual([2, "", []]);
    expect(stderr).toContain(words);
    expect(stderr).toMatch(/^pi2: [^\n]*\n$/);
  });
});

test("with no server, it says what it tried and what would work, and picks no hosted service", async () => {
  const [dead, ollama, hosted] = [
    await deadUrl(),
    await serve([], { service: "ollama", model: "qwen3" }),
    await serve(),
  ];
  const urls = {
    lmstudio: dead,
    llamacpp: dead,
    vllm: dead,
    ollama: ollama.url,
    anthropic: hosted.url,
    deepseek: hosted.url,
  };
  const providers = Object.fromEntries(Object.entries(urls).map(([name, baseUrl]) => [name, { baseUrl }]));
  const { bare } = await setUp([], { [CONFIG]: JSON.stringify({ providers }) });
  const { code, stderr } = await bare(["-p", "hi"], { env: { ANTHROPIC_API_KEY: "sk-ant-123456" } });
  expect(code).toBe(1);
  expect(stderr).toContain(`tried lmstudio, its default, at ${dead}`);
  expect(stderr).toMatch(
    /work now:\n {2}pi2 --provider ollama +# running, with qwen3\n {2}pi2 --provider anthropic +# has a key in ANTHROPIC_API_KEY\n/,
  );
  expect(stderr).toContain("lms server start");
  expect([hosted.requests, hosted.probes, ollama.requests]).toEqual([[], [], []]);
});

test("HTTPS goes through HTTPS_PROXY", async (context) => {
  needs(context, "openssl");
  const dir = scratch();
  const args =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=models.invalid -keyout key -out cert";
  execFileSync("openssl", args.split(" "), { cwd: dir, stdio: "ignore" });
  const tls = { key: readFileSync(join(dir, "key")), cert: readFileSync(join(dir, "cert")) };
  const { bare, server } = await setUp(["Tunnelled."], {}, { tls });
  const tunnels = [];
  const proxy = createServer().on("connect", (request, client) => {
    tunnels.push(request.url);
    const upstream = connect(new URL(server.origin).port, "127.0.0.1");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    for (const socket of [client, upstream]) socket.on("error", () => {});
    client.pipe(upstream).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`, NODE_EXTRA_CA_CERTS: join(dir, "cert") };
  expect(await bare(["-e", "https://models.invalid/v1", "-p", "hi"], { env })).toMatchObject({
    code: 0,
    stdout: "Tunnelled.\n",
  });
  expect(tunnels[0]).toBe("models.invalid:443");
});

test("--help lists the flags and --version the package's version", async () => {
  const { bare } = await setUp();
  const { version } = JSON.parse(readFileSync(join(import.meta.dirname, "../../../package.json"), "utf8"));
  expect((await bare(["--help"])).stdout).toContain("-p, --print TEXT");
  expect((await bare(["--version"])).stdout).toBe(`${version}\n`);
});

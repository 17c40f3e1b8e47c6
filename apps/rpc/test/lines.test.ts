import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough, Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { isTooDeep } from "@pi2/sdk/protocol";
import { describe, expect, onTestFinished, test } from "vitest";
import { call, collect, fc, needs } from "#test-support";
import { serveRpc } from "../src/index.ts";
import { readLines, TOO_LONG } from "../src/read-lines.ts";
import { CONFIG, eventsOf, held, lines, piped, setUp, until } from "./harness.ts";

test("any text inside a string stays one line for every common line reader", async (context) => {
  needs(context, "python3");
  const controls = Array.from({ length: 0xa0 }, (_, code) => String.fromCharCode(code)).join("");
  const text = `a${controls}\r\n\u2028\u2029\ufeff😀"\\ z`;
  const run = await piped([text], [{ type: "prompt", text, id: `${text}\ud800` }]);
  expect(run.answers()).toMatchObject([{ text, request_id: `${text}\ud800` }]);
  expect(run.of("message")[0].text).toBe(text);

  const python = "import sys; print(len(sys.stdin.buffer.read().decode().splitlines()))";
  expect([
    Number(spawnSync("python3", ["-c", python], { input: run.stdout }).stdout),
    (await collect(createInterface({ input: Readable.from([run.stdout]) }))).length,
    run.stdout.match(/^.+$/gm).length,
  ]).toEqual(Array(3).fill(run.events.length));
  expect(run.stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("lines are the same however the bytes are cut", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", " ", "\r", "é", "😀", "\u2028"), maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.array(fc.nat(200)), async (texts, cuts) => {
      const bytes = Buffer.from(texts.join("\n"));
      const chunks = [0, ...cuts.sort((a, b) => a - b)].map((start, at) => bytes.subarray(start, cuts[at]));
      const expected = texts.map((text) => (Buffer.byteLength(text) > 16 ? TOO_LONG : text.trim())).filter(Boolean);
      expect(await collect(readLines(Readable.from(chunks), 16))).toEqual(expected);
    }),
  );
});

test("a line's depth is that of its value, whatever brackets and quotes its strings hold", () => {
  const text = fc.string({ unit: fc.constantFrom("[", "]", "{", "}", '"', "\\") });
  fc.assert(
    fc.property(fc.array(text, { minLength: 60, maxLength: 68 }), (texts) => {
      const value = texts.reduce((inner, each, index) => (index % 2 ? [each, inner] : { [each]: inner }), 1);
      expect(isTooDeep(JSON.stringify(value))).toBe(texts.length > 64);
    }),
  );
});

test("a bad line gets an error that names the fault, and the next is served", async () => {
  const faults = [
    ['{"type":"add_key","token":sk-secret-in-a-bad-line}', /not JSON/],
    ["[1]", /not a JSON object/],
    ["null", /not a JSON object/],
    ['{"text":"hi"}', /needs a "type"/],
    ['{"type":"promt"}', /Did you mean "prompt"/],
    ['{"type":"constructor"}', /Unknown request/],
    ['{"type":"state","id":{}}', /string or a number/],
    ['{"type":"prompt"}', /text is missing/],
    ['{"type":"prompt","txt":"a","text":"a"}', /txt is not known/],
    ['{"type":"set_mode","mode":"wild"}', /must be one of/],
    ['{"type":"permission","decision":"yes"}', /No permission request is open/],
    [JSON.stringify({ type: "prompt", text: "x".repeat(33 * 2 ** 20) }), /over 32 MB/],
    [`{"type":"state","x":${"[".repeat(63)}${"]".repeat(63)}}`, /x is not known/],
    [`{"type":"state","x":${"[".repeat(64)}${"]".repeat(64)}}`, /more than 64 levels deep/],
  ];
  const run = await piped(
    [],
    ['\ufeff{"type":"State","id":1}\r', "", " ", ...faults.map(([line]) => line), { type: "state", id: 2 }],
  );
  expect(run.events).toMatchObject([
    { type: "ready" },
    { type: "state", request_id: 1 },
    ...faults.map(([, message]) => ({ type: "error", recoverable: true, message: expect.stringMatching(message) })),
    { type: "state", request_id: 2 },
    { type: "bye" },
  ]);
  expect(run.stdout).not.toContain("sk-secret");
});

test("ready comes before what was said at the start, and a start that fails says why", async () => {
  const noted = await piped([], [], { files: { "app/.pi2/config.yaml": "mode: yolo" } });
  expect(noted.events).toMatchObject([
    { type: "ready" },
    { type: "notice", message: expect.stringMatching(/not trusted/) },
    { type: "bye" },
  ]);
  const failed = await piped([], [], { files: { [CONFIG]: "modle: x" }, args: [] });
  expect(failed.events).toMatchObject([{ type: "error", recoverable: false }, { type: "bye" }]);
  expect(failed.code).toBe(2);
  expect(await failed.pi2(["--rpc", "-p", "hi"])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(/cannot take --print/),
  });
});

test("a reader that goes away ends the turn and the process", async () => {
  const { pi2 } = await setUp([{ text: "x".repeat(5000), chunk: 1, delayMs: 20 }]);
  const run = pi2(["--rpc"], { input: null });
  run.child.stdin.write(lines({ type: "prompt", text: "go" }));
  await run.prints("stdout", "delta");
  run.child.stdout.destroy();
  expect(await run).toMatchObject({ code: 141, stderr: "" });
});

test("output that cannot be written is a failure", async () => {
  const { shell } = await setUp();
  expect(await shell("pi2 --rpc 1</dev/null")).toMatchObject({ code: 1, stderr: "pi2: Cannot write to stdout.\n" });
});

test("--max-time ends a server whose input stays open", async () => {
  const { pi2 } = await setUp();
  const { code, stdout } = await pi2(["--rpc", "--max-time", "0.2s"], { input: null });
  expect([code, eventsOf(stdout).map(({ type }) => type)]).toEqual([4, ["ready", "bye"]]);
});

describe("a reader that is behind", () => {
  async function stalled(script) {
    const { server, cwd, env } = await setUp(script);
    const [input, output] = [new PassThrough(), new PassThrough()];
    const rpc = serveRpc({ input, output, session: { endpoint: server.url, cwd, env, mode: "yolo" } });
    onTestFinished(() => {
      output.resume();
      rpc.stop();
      return rpc.finished;
    });
    input.write(lines({ type: "prompt", text: "go" }));
    return {
      ...{ server, cwd, input, output },
      async stall() {
        await until(() => output.writableNeedDrain);
        // Time in which it must not go on. A slower machine only makes that easier.
        await sleep(300);
      },
      async catchUp() {
        input.end();
        const text = collect(output.setEncoding("utf8"));
        await rpc.finished;
        output.end();
        return eventsOf((await text).join(""));
      },
    };
  }

  test("holds the model's stream back, and then gets all of it", async () => {
    const text = "0123456789".repeat(200_000);
    const { output, stall, catchUp } = await stalled([{ text, chunk: 200 }]);
    await stall();
    expect(output.writableLength).toBeLessThan(200_000);
    const events = await catchUp();
    expect(events.flatMap((event) => (event.type === "delta" ? event.text : [])).join("") === text).toBe(true);
  });

  test("holds a command back, whose result is still whole", async () => {
    const { cwd, stall, catchUp } = await stalled([call("bash", { command: "seq 500000; touch ended" }), "Done."]);
    await stall();
    expect(existsSync(join(cwd, "ended"))).toBe(false);
    const [{ content, is_error }] = (await catchUp()).filter(({ type }) => type === "tool_end");
    expect([is_error, content.trim().split("\n").at(-1)]).toEqual([false, "500000"]);
  });

  test("can still abort", async () => {
    const { server, input, stall, catchUp } = await stalled([
      { text: "x".repeat(500_000), chunk: 200, breakAfter: { frames: -2, how: "hang" } },
    ]);
    await stall();
    input.write(lines({ type: "abort" }));
    await server.requests[0].closed;
    expect((await catchUp()).at(-2)).toMatchObject({ outcome: "aborted" });
  });

  test("is told when too much is waiting, and nothing is dropped in silence", async () => {
    const model = held();
    const { input, catchUp } = await stalled([model.step]);
    await model.asked();
    const large = (id) => ({ type: "history", id, padding: "x".repeat(25 * 2 ** 20) });
    input.write(lines(large(1), large(2), large(3), { type: "abort" }));
    const errors = (await catchUp()).filter(({ type }) => type === "error");
    expect(errors.map(({ request_id, message }) => [request_id, message.includes("Too many")])).toEqual([
      [3, true],
      [1, false],
      [2, false],
    ]);
  });
});

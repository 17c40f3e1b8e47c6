import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { ask, hubOf, localModel, testHost } from "./harness.ts";
import { splitGguf, tinyGguf } from "./tiny-gguf.ts";

const REPO = "acme/tiny-GGUF";
const FILE = "tiny-Q4_K_M.gguf";
const BYTES = tinyGguf({ says: ["Hello."] });
const HEAD = 50_000;

async function setUp({ hubOptions = {}, hostOptions = {}, bytes = BYTES, ...settings } = {}) {
  const hub = await hubOf({ [REPO]: { "README.md": Buffer.from("Hi."), [FILE]: bytes } }, hubOptions);
  const host = testHost(hostOptions);
  const folder = join(host.cacheDir, "models", REPO);
  const another = (more = {}) => localModel({ model: REPO, hub, host, ...settings, ...more });
  const ranges = () => hub.requests.filter(({ to }) => to === "files").map(({ headers }) => headers.range);
  const expectWhole = () => {
    expect(readdirSync(folder)).toEqual([FILE]);
    expect(readFileSync(join(folder, FILE)).equals(bytes)).toBe(true);
  };
  const headArrives = () => vi.waitUntil(() => host.reports.some(({ done }) => done === HEAD), 20_000);
  return { hub, host, folder, model: another(), another, ranges, expectWhole, headArrives };
}

/** Sends the start of the file and then stalls. Resolves to the response. */
const stall = (hub) =>
  new Promise((resolve) => {
    hub.faults.push((response, bytes) => {
      response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, HEAD));
      resolve(response);
    });
  });

test("asks once with both sizes, downloads with progress, and from then on contacts nothing", async () => {
  const { hub, host, model, another, expectWhole } = await setUp({ hostOptions: { installed: false } });
  await Promise.all([model.ready(), model.ready()]);
  const size = `${Math.ceil(BYTES.length / 1000)} kB`;
  expect(host.questions).toEqual([`the llama.cpp engine (about 55 MB) and the model ${REPO}/${FILE} (${size})`]);
  expect(host.reports).toContainEqual({ label: `Downloading ${FILE}`, done: BYTES.length, total: BYTES.length });
  expectWhole();

  hub.requests.length = 0;
  for (const name of [REPO, `hf:${REPO}:q4_k_m`, `${REPO}/${FILE}`]) {
    expect((await ask(another({ model: name }))).content).toEqual([{ type: "text", text: "Hello." }]);
  }
  expect([hub.requests.length, host.questions.length]).toEqual([0, 1]);
  expect((await model.list()).map(({ id }) => id)).toEqual([REPO]);
  expect((await another({ model: undefined }).list()).map(({ id }) => id)).toContain(`${REPO}/${FILE}`);
});

test("states the default model's size, and does nothing if the user declines", async () => {
  const { hub, host, model } = await setUp({ model: undefined, hostOptions: { installed: false, agrees: false } });
  await expect(model.ready()).rejects.toThrow("Declined.");
  expect(host.questions).toEqual([expect.stringMatching(/engine .* and the model unsloth\/Qwen3.5-9B.* \(5.7 GB\)$/)]);
  expect([hub.requests, host.imported]).toEqual([[], []]);
});

test("goes on by itself when the connection breaks", async () => {
  const { hub, model, ranges, expectWhole, headArrives } = await setUp();
  const [response, ready] = [stall(hub), model.ready()];
  await headArrives();
  (await response).destroy();
  await ready;
  expect(ranges()).toEqual([undefined, `bytes=${HEAD}-`]);
  expectWhole();
});

test.each([
  ["from where it stopped", []],
  ["from the start, if the server knows no ranges", [(response, bytes) => response.end(bytes)]],
])("resumes an aborted download %s", async (_, faults) => {
  const { hub, model, another, ranges, expectWhole, headArrives } = await setUp();
  const abort = new AbortController();
  stall(hub);
  const ready = model.ready(abort.signal);
  await headArrives();
  abort.abort(new Error("Stop."));
  await expect(ready).rejects.toThrow("Stop.");
  hub.faults.push(...faults);
  await another().ready();
  expect(ranges()).toEqual([undefined, `bytes=${HEAD}-`]);
  expectWhole();
});

test("reports an outage as transient, and does not ask again on the retry", async () => {
  const { hub, host, model, expectWhole } = await setUp();
  hub.faults.push((response) => response.writeHead(503).end());
  await expect(model.ready()).rejects.toMatchObject({ kind: "transient", status: 503 });
  await model.ready();
  expect(host.questions).toHaveLength(1);
  expectWhole();
});

test.each([
  ["wrong bytes", {}, (bytes) => Buffer.alloc(bytes.length)],
  ["too many bytes and no hash", { lfs: undefined }, (bytes) => Buffer.concat([bytes, bytes])],
])("keeps nothing of a download with %s", async (_, describe, damage) => {
  const { hub, folder, model, expectWhole } = await setUp({ hubOptions: { describe } });
  hub.faults.push((response, bytes) => response.end(damage(bytes)));
  await expect(model.ready()).rejects.toThrow("arrived damaged");
  expect(readdirSync(folder)).toEqual([]);
  await model.ready();
  expectWhole();
});

test("waits for a download that is under way elsewhere, and shows its progress", async () => {
  const { hub, host, model, another, ranges, expectWhole, headArrives } = await setUp();
  const [response, first] = [stall(hub), model.ready()];
  await headArrives();
  const waiting = testHost({ cacheDir: host.cacheDir });
  const second = another({ host: waiting }).ready();
  await vi.waitUntil(() => waiting.reports.some(({ done }) => done === HEAD), 20_000);
  (await response).end(BYTES.subarray(HEAD));
  await Promise.all([first, second]);
  expect(ranges()).toHaveLength(1);
  expectWhole();
});

test.each([
  ["has ended", () => spawnSync(process.execPath, ["-e", ""]).pid, new Date(Date.now() + 3_600_000)],
  ["has gone quiet", () => process.pid, new Date(0)],
])("takes over from a process that %s", async (_, holder, touched) => {
  const { folder, model, expectWhole } = await setUp();
  const lock = join(folder, `${FILE}.lock`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(lock, String(holder()));
  utimesSync(lock, touched, touched);
  await model.ready();
  expectWhole();
});

test("sends the token to the hub, and not to where the hub redirects", async () => {
  const { hub, model, another } = await setUp({ hubOptions: { token: "hf_secret" } });
  await expect(model.ready()).rejects.toThrow(/401 for acme\/tiny-GGUF.*HF_TOKEN/);
  hub.requests.length = 0;
  await another({ getCredential: async () => ({ key: "hf_secret" }) }).ready();
  expect(hub.requests.map(({ to, headers }) => [to, headers.authorization])).toEqual([
    ["hub", "Bearer hf_secret"],
    ["hub", "Bearer hf_secret"],
    ["files", undefined],
  ]);
});

test("goes through a proxy", async () => {
  // The loopback hub takes the absolute URLs that a proxy is sent, so it can play both parts.
  const { hub, another, expectWhole } = await setUp();
  await another({ env: { HF_ENDPOINT: "http://hub.invalid", HTTP_PROXY: hub.url } }).ready();
  expect(hub.requests[0].headers.host).toBe("hub.invalid");
  expectWhole();
});

test("fetches every part of a split model, and no file outside the cache", async () => {
  const parts = ["Q8_0/big-00001-of-00002.gguf", "Q8_0/big-00002-of-00002.gguf"];
  const [first, second] = splitGguf({ says: ["Hello."] });
  const hub = await hubOf({ [REPO]: { [parts[0]]: first, [parts[1]]: second, "../x-Q8_0.gguf": BYTES } });
  const host = testHost();
  expect((await ask(localModel({ model: `${REPO}:Q8_0`, hub, host }))).content[0].text).toBe("Hello.");
  const stored = readdirSync(host.cacheDir, { recursive: true }).filter((name) => name.endsWith(".gguf"));
  expect(stored.sort()).toEqual(parts.map((part) => join("models", REPO, part)));
});

test.each([
  ["a full disk", { hubOptions: { describe: { size: 2 ** 52 } } }, /no room for [\d.]+ GB more.*PI_CACHE_HOME/],
  ["a file that is no GGUF", { bytes: Buffer.from("<html>") }, /is not a GGUF file/],
  ["a quantisation that is not there", { model: `${REPO}:Q9` }, /has no Q9.*tiny-Q4_K_M.gguf/],
  ["a repository without a GGUF", { hubOptions: { describe: { rfilename: "a.bin" } } }, /holds no GGUF model/],
  [
    "a mirror that lists no sizes",
    { hubOptions: { describe: { size: undefined } } },
    /without their sizes.*HF_ENDPOINT/,
  ],
  ["a list without end", { hubOptions: { describe: { more: "x".repeat(17 * 2 ** 20) } } }, /files of .* over 16 MB/],
  ["an endpoint that is no URL", { env: { HF_ENDPOINT: "mirror" } }, /HF_ENDPOINT must be a URL/],
])("explains %s", async (_, options, message) => {
  const { model } = await setUp(options);
  await expect(model.ready()).rejects.toMatchObject({ kind: "other", message: expect.stringMatching(message) });
});

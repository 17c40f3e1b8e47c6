import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { FAILURES, startServer } from "../src/index.ts";
import { ask, PNG, post, serve, user, WIRES } from "./client.ts";

test("one script plays across the wires, and then says that it is over", async () => {
  const server = await serve();
  for (const wire of WIRES) {
    expect((await ask(server, wire, async (request) => () => `on ${request.wire}`)).text).toBe(`on ${wire}`);
  }
  const response = await post(server, "chat");
  expect([response.status, response.headers.get("x-should-retry")]).toEqual([400, "false"]);
  expect(await response.text()).toContain("no step left");
  expect(server.requests.map(({ wire, status }) => [wire, status])).toEqual([
    ...WIRES.map((wire) => [wire, 200]),
    ["chat", 400],
  ]);
  expect(server.requests[1]).toMatchObject({ path: "/any/prefix/v1/messages", body: { max_tokens: 4096 } });
});

test("a raw body goes out as given", async () => {
  const server = await serve({
    script: [{ raw: ["<p>", Uint8Array.of(0xc3), Uint8Array.of(0xa9)], contentType: "text/html" }],
  });
  const response = await post(server, "chat");
  expect([response.headers.get("content-type"), await response.text()]).toEqual(["text/html", "<p>é"]);
});

test("every failure goes out with its status, headers and body", async () => {
  const server = await serve();
  for (const error of Object.values(FAILURES)) {
    server.play({ error });
    const response = await post(server, "chat");
    const body = typeof error.body === "object" ? await response.json() : await response.text();
    expect({ status: response.status, body }).toEqual({ status: error.status, body: error.body ?? "" });
    expect(Object.fromEntries(response.headers)).toMatchObject(error.headers ?? {});
  }
});

test("a step that throws fails the request, and then close()", async () => {
  const server = await startServer({ script: [() => Promise.reject(new Error("bad step"))] });
  expect(await (await post(server, "chat")).text()).toContain("bad step");
  await expect(server.close()).rejects.toThrow("bad step");
});

test("close() ends a request that was never answered", async () => {
  const server = await startServer({ script: [() => new Promise(() => {})] });
  const failed = expect(post(server, "chat")).rejects.toThrow("fetch failed");
  await expect.poll(() => server.remaining).toBe(0);
  await server.close();
  await Promise.all([failed, server.requests[0].closed]);
});

test.each([
  ["generic", "chat", { authorization: "Bearer k" }, { "x-api-key": "k" }, 401, "invalid_api_key"],
  ["generic", "messages", { "x-api-key": "k" }, {}, 401, "authentication_error"],
  ["deepseek", "messages", { authorization: "Bearer k" }, { "x-api-key": "no" }, 401, "Authentication Fails"],
  ["azure", "responses", { "api-key": "k" }, { "api-key": "no" }, 401, "Access denied"],
  ["gemini", "chat", { authorization: "Bearer k" }, { authorization: "Bearer no" }, 400, "API key not valid"],
])("%s checks the key on %s", async (service, wire, right, wrong, status, words) => {
  const server = await serve({ service, apiKey: "k", script: ["ok"] });
  const refused = await post(server, wire, {}, wrong);
  expect([refused.status, await refused.text()]).toEqual([status, expect.stringContaining(words)]);
  expect((await post(server, wire, {}, right)).status).toBe(200);
  expect(server.rejections).toEqual([]);
});

const LARGE = { messages: [user("x".repeat(4000))], stream_options: undefined };

test.each([
  ["generic", "chat", LARGE, "context_length_exceeded"],
  ["generic", "messages", LARGE, "tokens > 1000 maximum"],
  ["llamacpp", "chat", LARGE, '"n_ctx":1000'],
  ["mistral", "chat", LARGE, "too large for model with 1000"],
  ["vllm", "chat", { max_tokens: 1000 }, "maximum context length is 1000 tokens"],
])("%s overflows on %s", async (service, wire, fields, words) => {
  const server = await serve({ service, contextWindow: 1000, script: ["ok"] });
  const refused = await post(server, wire, fields);
  expect([refused.status, await refused.text()]).toEqual([400, expect.stringContaining(words)]);
  expect((await post(server, wire, { stream_options: undefined })).status).toBe(200);
});

test("Ollama shortens a long prompt in silence", async () => {
  const server = await serve({ service: "ollama", contextWindow: 1000 });
  expect((await ask(server, "chat", "ok", { messages: LARGE.messages })).usage.prompt_tokens).toBe(500);
});

test("an image counts as a thousand tokens, whatever its bytes", async () => {
  const url = `data:image/png;base64,${Buffer.concat([Buffer.from(PNG, "base64"), Buffer.alloc(99_000)]).toString("base64")}`;
  const messages = [user([{ type: "image_url", image_url: { url } }])];
  const { usage } = await ask(await serve(), "chat", "ok", { messages });
  expect(Math.round(usage.prompt_tokens / 100)).toBe(10);
});

const SIZES = {
  generic: { "/v1/models": "max_model_len" },
  vllm: { "/v1/models": "max_model_len" },
  llamacpp: { "/v1/models": "n_ctx", "/props": "n_ctx" },
  ollama: { "/v1/models": null, "/api/ps": "context_length" },
  lmstudio: { "/v1/models": null, "/api/v1/models": "context_length", "/api/v0/models": "loaded_context_length" },
};

test.each(Object.entries(SIZES))("%s answers its own discovery routes and no others", async (service, expected) => {
  const server = await serve({ service, model: "tiny", contextWindow: 7777 });
  const paths = ["/v1/models", "/props", "/api/ps", "/api/v1/models", "/api/v0/models"];
  const found = {};
  for (const path of paths) {
    const body = await (await fetch(server.origin + path)).text();
    if (body.includes('"tiny"')) found[path] = /"(\w+)":7777/.exec(body)?.[1] ?? null;
  }
  expect(found).toEqual(expected);
  expect(server.probes).toEqual(paths);
});

test("a model that is not loaded has no size until it has answered", async () => {
  const server = await serve({ service: "ollama", contextWindow: 7777, loaded: false });
  const running = async () => (await (await fetch(`${server.origin}/api/ps`)).json()).models;
  expect(await running()).toEqual([]);
  await ask(server, "chat", "ok");
  expect(await running()).toMatchObject([{ context_length: 7777 }]);
});

test("it serves TLS", async (context) => {
  needs(context, "openssl");
  const cwd = scratch();
  const options = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out cert -subj /CN=test";
  execFileSync("openssl", ["req", ...options.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
    cwd,
    stdio: "pipe",
  });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(cwd, name)));
  const server = await serve({ tls: { key, cert } });
  const response = await new Promise((resolve, reject) =>
    get(`${server.url}/models`, { ca: cert }, resolve).on("error", reject),
  );
  expect(await json(response)).toMatchObject({ data: [{ id: "mock" }] });
});

test("a request's times leave the server's own work between `received` and `began`", async () => {
  const server = await serve();
  let during = Number.NaN;
  const before = performance.now();
  await ask(server, "chat", () => {
    during = performance.now();
    return "ok";
  });
  await server.requests[0].closed;
  const { received, began, ended } = server.requests[0].times;
  const moments = [before, received, during, began, ended];
  expect(moments.every(Number.isFinite)).toBe(true);
  expect(moments.toSorted((a, b) => a - b)).toEqual(moments);
});

test.each([
  [undefined, 400],
  [false, 200],
])("with strict: %s, a request that breaks a rule gets %i", async (strict, status) => {
  const server = await serve({ strict, script: ["ok"] });
  const body = JSON.stringify({ model: "mock", stream: true, messages: [] });
  expect((await fetch(`${server.url}/chat/completions`, { method: "POST", body })).status).toBe(status);
});

test("a rate holds frames back until they are due", async () => {
  const server = await serve();
  expect((await ask(server, "chat", { text: "0123456789", chunk: 1, rate: 100 })).text).toBe("0123456789");
  await server.requests[0].closed;
  const { began, ended } = server.requests[0].times;
  expect(ended - began).toBeGreaterThan(90);
});

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { needs, scratch, serve } from "#test-support";
import { isLocal, parseBaseUrl } from "../src/http/address.ts";
import { proxyFor } from "../src/http/proxy.ts";
import { model } from "../src/index.ts";
import { ask, chunk, errorOf, gist, listen, modelAt, sse, WIRES } from "./harness.ts";

describe("discovery", () => {
  const SERVERS = ["lmstudio", "ollama", "llamacpp", "llamacpp-router", "vllm"];

  test.each(SERVERS)("finds the model and its loaded size on %s, by profile or by bare address", async (service) => {
    const server = await serve([], { service, model: "qwen", contextWindow: 8192 });
    for (const profile of [service.replace("-router", ""), { name: "endpoint", wire: "chat" }]) {
      const local = model(profile, { baseUrl: server.url });
      await local.ready();
      expect(local.info).toMatchObject({ model: "qwen", contextWindow: 8192 });
    }
  });

  test.each(["lmstudio", "ollama", "llamacpp-router"])("asks %s again once the model is loaded", async (service) => {
    const server = await serve(["hi"], { service, model: "qwen", contextWindow: 4096, loaded: false });
    const local = model(service.replace("-router", ""), { baseUrl: server.url });
    await local.ready();
    expect(local.info).toMatchObject({ model: "qwen", contextWindow: undefined });
    await ask(local);
    await local.ready();
    expect(local.info.contextWindow).toBe(4096);
  });

  test("a named model's first request waits for no probe", async () => {
    const server = await serve([() => ({ text: `${server.probes.length} probes` })], { contextWindow: 9000 });
    const named = modelAt(server, "chat", { contextWindow: undefined });
    expect(gist(await ask(named))).toEqual([["text", "0 probes"]]);
    await named.ready();
    expect(named.info.contextWindow).toBe(9000);
  });

  test("Anthropic's list is asked for with a version, and read to its last page", async () => {
    const server = await listen(({ url, headers }, response) => {
      if (!headers["anthropic-version"]) return response.writeHead(400).end();
      const id = url.includes("after_id=first") ? "second" : "first";
      response.end(JSON.stringify({ data: [{ id, max_input_tokens: 5000 }], has_more: id === "first", last_id: id }));
    });
    expect(await model("anthropic", { baseUrl: server.origin }).list()).toEqual([
      { id: "first", contextWindow: 5000 },
      { id: "second", contextWindow: 5000 },
    ]);
  });

  test("a list may be a bare array, with entries that mean nothing", async () => {
    const list = [null, { id: 7 }, { id: "a", context_window: 8000 }, { id: "b", context_length: "long" }];
    const server = await listen((_, response) => response.end(JSON.stringify(list)));
    expect(await modelAt(server, "chat").list()).toEqual([{ id: "a", contextWindow: 8000 }, { id: "b" }]);
  });

  test("an embedding model is never chosen", async () => {
    const server = await serve([], { service: "vllm", model: "nomic-embed-text" });
    await expect(model("vllm", { baseUrl: server.url }).ready()).rejects.toThrow("has no chat model");
  });
});

describe.each(WIRES)("silence on the %s wire", (wire) => {
  test.each([
    ["before the headers", () => new Promise(() => {})],
    ["in mid-stream", { text: "x".repeat(99), breakAfter: { frames: 4, how: "hang" } }],
  ])("%s is a transient error", async (_, step) => {
    const error = await errorOf(modelAt(await serve([step]), wire, { idleTimeoutMs: 100 }));
    expect(error).toMatchObject({ kind: "transient", retryable: true, message: "The server was silent for 0.1 s." });
  });
});

test("a hosted server gets 300 s of silence, and a local one half an hour", async () => {
  const request = vi.spyOn(process.getBuiltinModule("node:http"), "request");
  onTestFinished(() => request.mockRestore());
  const server = await serve(["a", "b"]);
  await ask(model("anthropic", { baseUrl: server.url }));
  await ask(modelAt(server, "chat"));
  expect(request.mock.calls.map(([, options]) => options.timeout)).toEqual([300_000, 1_800_000]);
});

test("keep-alives reset the idle timer", async () => {
  const server = await listen(async (_, response) => {
    for (let beat = 0; beat < 30; beat++) await sleep(50, response.write(": still here\n\n"));
    response.end(sse(chunk({ content: "late" }, "stop")));
  });
  expect(gist(await ask(modelAt(server, "chat", { idleTimeoutMs: 1000 })))).toEqual([["text", "late"]]);
});

test("a reply ends at its terminator, though the server keeps the connection open", async () => {
  const server = await listen((_, response) => response.write(sse(chunk({ content: "done" }, "stop"), "[DONE]")));
  expect(gist(await ask(modelAt(server, "chat")))).toEqual([["text", "done"]]);
});

test("one connection serves many requests, and a stale one is replaced without an error", async () => {
  const ports = [];
  const server = await listen((request, response) => {
    ports.push(request.socket.remotePort);
    if (ports.length === 3) request.socket.destroy();
    else response.end(sse(chunk({ content: "ok" }, "stop"), "[DONE]"));
  });
  const chat = modelAt(server, "chat");
  for (let count = 0; count < 3; count++) await sleep(20, await ask(chat));
  expect(ports.map((port) => port === ports[0])).toEqual([true, true, true, false]);
});

test("a redirect is reported, and the key does not follow it", async () => {
  const elsewhere = await serve(["stolen"]);
  const server = await listen((_, response) =>
    response.writeHead(307, { location: `${elsewhere.url}/chat/completions` }).end(),
  );
  expect((await errorOf(modelAt(server, "chat", { apiKey: "sk-secret-key" }))).message).toContain(
    `redirects to ${elsewhere.url}`,
  );
  expect(elsewhere.requests).toEqual([]);
});

test("an untrusted certificate is explained, and not retried", async (context) => {
  needs(context, "openssl");
  const dir = scratch();
  const args = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -keyout key -out cert";
  execFileSync("openssl", args.split(" "), { cwd: dir, stdio: "ignore" });
  const server = await serve([], {
    tls: { key: readFileSync(join(dir, "key")), cert: readFileSync(join(dir, "cert")) },
  });
  expect(await errorOf(modelAt(server, "chat"))).toMatchObject({
    retryable: false,
    message: expect.stringContaining("NODE_EXTRA_CA_CERTS"),
  });
});

test("plain HTTP goes through HTTP_PROXY, with its credentials", async () => {
  const seen = [];
  const proxy = await listen((request, response) => {
    seen.push([request.url, request.headers["proxy-authorization"]]);
    response.end(sse(chunk({ content: "proxied" }, "stop")));
  });
  const env = { HTTP_PROXY: proxy.origin.replace("//", "//me:pw@") };
  expect(gist(await ask(modelAt({ origin: "http://models.invalid" }, "chat", { env })))).toEqual([["text", "proxied"]]);
  expect(seen).toEqual([["http://models.invalid/v1/chat/completions", `Basic ${btoa("me:pw")}`]]);
});

test.each([
  ["https://api.example.com", { HTTPS_PROXY: "proxy:3128" }, "http://proxy:3128"],
  ["https://api.example.com", { https_proxy: "http://a", HTTPS_PROXY: "http://b" }, "http://a"],
  ["https://api.example.com", { HTTP_PROXY: "http://a" }, undefined],
  ["https://api.example.com", { ALL_PROXY: "http://a", NO_PROXY: "ample.com" }, "http://a"],
  ["https://api.example.com", { ALL_PROXY: "http://a", NO_PROXY: "x, Example.com" }, undefined],
  ["https://api.example.com", { ALL_PROXY: "http://a", no_proxy: ".example.com:443" }, undefined],
  ["https://api.example.com", { ALL_PROXY: "http://a", NO_PROXY: "*" }, undefined],
  ["http://10.1.2.3:8000", { ALL_PROXY: "http://a", NO_PROXY: "10.0.0.0/99,10.0.0.0/8" }, undefined],
  ["http://11.1.2.3", { ALL_PROXY: "http://a", NO_PROXY: "10.0.0.0/8,10.0.0.0/,fd00::/8" }, "http://a"],
  ["http://[fd00::1]", { ALL_PROXY: "http://a", NO_PROXY: "fd00::/8" }, undefined],
  ["http://localhost:1234", { HTTP_PROXY: "http://a" }, undefined],
])("the proxy for %s under %j", (url, env, proxy) => {
  expect(proxyFor(new URL(url), env)?.origin).toBe(proxy);
});

test.each([
  ["http://host:8080", "chat", "http://host:8080/v1"],
  ["http://host/v1/chat/completions/", "chat", "http://host/v1"],
  ["https://host/api/v4?version=2", "chat", "https://host/api/v4?version=2"],
  ["https://host/anthropic/v1/messages", "messages", "https://host/anthropic"],
])("the base URL %s on %s", (text, wire, url) => {
  expect(parseBaseUrl(text, wire).href).toBe(url);
});

test("what counts as a local server", () => {
  const local = (host) => isLocal(new URL(`http://${host}`));
  expect(
    ["localhost", "[::1]", "gpu-box", "box.local", "192.168.1.9", "172.20.0.2"].filter((host) => !local(host)),
  ).toEqual([]);
  expect(["api.example.com", "10.example.com", "172.32.0.1", "[2001:db8::1]"].filter(local)).toEqual([]);
});

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findPlaces } from "../src/config/places.ts";
import { CONFIG, setUp } from "./harness.ts";

const CLEAN = `provider: lab
mode: yolo
reasoning: high
maxTokens: 500
temperature: 0.5
tools: [read_file]
providers:
  lab:
    baseUrl: $URL
    apiKey: \${LAB_KEY}
    model: qwen
    headers: { x-team: "\${TEAM:-core}" }
    extraBody: { top_k: 20 }
`;

test.each([
  ["clean", CLEAN],
  ["with a BOM and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["with CR alone", CLEAN.replaceAll("\n", "\r")],
  ["with blank lines, comments and empty keys", `\n---\n# mine\nmodel:\nbash:\n${CLEAN.replaceAll("\n", "  \n\n")}`],
  [
    "in other letter cases",
    CLEAN.replace("provider: lab", "Provider: LAB")
      .replace("yolo", "YOLO")
      .replace("baseUrl", "base_url")
      .replace("read_file", "Read_File"),
  ],
  ["with quoted numbers", CLEAN.replace("500", '"500"').replace("0.5", "'0.50'")],
])("a config %s", async (_, text) => {
  const { open, server, sent } = await setUp(["ok"], { [CONFIG]: text }, { apiKey: "sk-lab-12345" });
  const session = await open({ env: { LAB_KEY: " sk-lab-12345\r\n" } });
  expect((await session.say()).outcome).toBe("done");
  expect(sent()).toMatchObject({
    model: "qwen",
    max_tokens: 500,
    temperature: 0.5,
    top_k: 20,
    reasoning_effort: "high",
  });
  expect(server.requests[0].headers["x-team"]).toBe("core");
  expect(await session.execute({ type: "state" })).toMatchObject({
    mode: "yolo",
    provider: "lab",
    tools: ["read_file"],
  });
});

test.each([
  ["modell: x", 'config.yaml: modell is not known. Did you mean "model"?'],
  ["mode: yollo", 'config.yaml: mode must be one of: read-only, strict, normal, auto, yolo. Did you mean "yolo"?'],
  ["providers:\n  lab: { baseUlr: x }", 'providers.lab.baseUlr is not known. Did you mean "baseUrl"?'],
  ["providers:\n  lab: { wire: grpc }", "providers.lab.wire must be one of: chat"],
  ["temperature: 3", "config.yaml: temperature must be at most 2."],
  ["model: ''", "config.yaml: model must not be empty."],
  ["maxTokens: lots", "config.yaml: maxTokens must be integer"],
  ["mode:\u00a0yolo\nmodel: x", "non-breaking spaces"],
  ["```yaml\nmode: yolo\n```", "Remove the ``` lines"],
  ["afterEdit:\n  *.ts: tsc", "in quotes"],
  ["- a", "config.yaml: the top level must be object"],
  ["mode: yolo\nmode: auto", "config.yaml:2: this key is given twice"],
  ["providers:\n\tlab: {}", "config.yaml:2: Tabs"],
  ["model: ${NOPE}", "config.yaml: model needs the environment variable NOPE"],
  [
    "provider: lab\nproviders:\n  lab: { apiKey: '${NOPE}' }",
    "providers.lab.apiKey needs the environment variable NOPE",
  ],
  ["provider: lab\nproviders:\n  lab: {}", "providers.lab needs a baseUrl"],
  [
    "provider: lab\nproviders:\n  lab: { baseUrl: 'gpu:80' }",
    "providers.lab.baseUrl: The server's address must be a URL",
  ],
  ["provider: antropic", 'Unknown provider "antropic". Did you mean "anthropic"?'],
  ["provider: anthropic", "anthropic needs a key: set ANTHROPIC_API_KEY"],
  ["tools: [bsh]", 'Unknown tool "bsh". Did you mean "bash"?'],
  ["a: &a [*a, *a]", "nested more than 32 levels"],
  [`a: ${"[".repeat(33)}${"]".repeat(33)}`, "nested more than 32 levels"],
  [`a: &a [x]\nb: &b [${"*a,".repeat(20)}]\nc: [${"*b,".repeat(20)}]`, "it uses too many aliases"],
  [`# ${"x".repeat(300_000)}`, "at most 256 KB"],
  [Buffer.from("\uFEFFmode: yolo", "utf16le"), "Save it as UTF-8"],
])("a wrong config is a usage error that says how to fix it (%#)", async (text, message) => {
  const { open } = await setUp([], { [CONFIG]: text });
  await expect(open()).rejects.toMatchObject({ name: "UsageError", message: expect.stringContaining(message) });
});

test("a parse error does not quote the line, which may hold a key", async () => {
  const { open } = await setUp([], { [CONFIG]: 'providers:\n  lab: { apiKey: "sk-secret-123 }\n' });
  await expect(open()).rejects.toThrow(/^(?![\s\S]*sk-secret).*config\.yaml:\d/);
});

test("an empty config, or an unset key of another provider, is no obstacle", async () => {
  for (const text of ["", "# nothing\n", "providers:\n  lab: { apiKey: '${NOPE}' }"]) {
    const { open, server } = await setUp(["ok"], { [CONFIG]: text });
    expect((await (await open({ endpoint: server.url })).say()).text).toBe("ok");
  }
});

describe("which key goes where", () => {
  const env = { PI_API_KEY: "generic-key", ANTHROPIC_API_KEY: "anthropic-key" };
  const files = {
    [CONFIG]:
      "provider: anthropic\nmodel: claude-opus-5-5\nproviders:\n  anthropic: { baseUrl: $URL }\n  deepseek: { baseUrl: $URL }\n  vllm: { baseUrl: $URL }",
  };

  test.each([
    ["the configured provider gets its own", {}, "Bearer anthropic-key", "claude-opus-5-5"],
    [
      "a bare endpoint gets only PI_API_KEY, and not the configured model",
      { endpoint: true },
      "Bearer generic-key",
      "mock",
    ],
    [
      "a provider keeps its key at another endpoint",
      { provider: "anthropic", endpoint: true },
      "Bearer anthropic-key",
      "claude-opus-5-5",
    ],
    ["another service gets neither", { provider: "deepseek", auto: false }, undefined, "deepseek-v4-pro"],
    ["a local server gets PI_API_KEY", { provider: "vllm" }, "Bearer generic-key", "mock"],
  ])("%s", async (_, options, authorization, model) => {
    const { open, server } = await setUp(["ok"], files);
    await (await open({ env, ...options, endpoint: options.endpoint && server.url })).say();
    expect([server.requests[0].headers.authorization, server.requests[0].body.model]).toEqual([authorization, model]);
  });
});

test("the homes follow PI_*, then XDG_*, then the usual places", async () => {
  const { home } = await setUp([], { "app/src/a": "" });
  const places = findPlaces(join(home, "app/src"), [], {
    HOME: home,
    PI_CONFIG_HOME: "/c",
    XDG_CONFIG_HOME: "/x",
    XDG_DATA_HOME: "/d",
    XDG_CACHE_HOME: "relative",
  });
  expect(places).toMatchObject({
    root: join(home, "app"),
    config: "/c",
    data: "/d/pi2",
    cache: join(home, ".cache/pi2"),
  });
});

test("a config too deep for the parser's stack is refused in the same words", async () => {
  const { open } = await setUp([], { [CONFIG]: "[".repeat(20_000) });
  await expect(open()).rejects.toThrow("nested more than 32 levels");
});

test("approvals past their limit are refused by name, and not read", async () => {
  const { open } = await setUp([], { ".local/share/pi2/approvals.jsonl": "\n".repeat(16 * 2 ** 20 + 1) });
  await expect(open()).rejects.toThrow("approvals.jsonl must be a file of at most 16 MB");
});

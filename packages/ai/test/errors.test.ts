import { FAILURES } from "@pi2/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { deadUrl, serve } from "#test-support";
import { retryAfterMs } from "../src/classify.ts";
import { classifyFailure, model, ProviderError } from "../src/index.ts";
import { errorOf, modelAt, WIRES } from "./harness.ts";

describe.each(WIRES)("the %s wire", (wire) => {
  test.each(Object.entries(FAILURES))("classifies %s", async (_, failure) => {
    const error = await errorOf(modelAt(await serve([{ error: failure }]), wire));
    const retryable = failure.retryable ?? ["rate", "transient"].includes(failure.kind);
    expect(error).toMatchObject({
      kind: failure.kind,
      status: failure.status,
      retryAfterMs: failure.retryAfterMs,
      retryable,
    });
    expect(error.resets).toBe(failure.resets);
    expect(error.rejected).toBeUndefined();
  });

  test.each([
    "anthropic.overloaded",
    "anthropic.rate",
    "openai.quota",
    "llamacpp.overflow",
    "lmstudio.exceeded",
    "openrouter.rate",
  ])("classifies %s inside a 200", async (name) => {
    const server = await serve([{ text: "half of a reply", breakAfter: { frames: 3, how: FAILURES[name] } }]);
    expect((await errorOf(modelAt(server, wire))).kind).toBe(FAILURES[name].kind);
  });

  test.each([
    ["<!doctype html><title>Sign in</title>", "other", "check the base URL"],
    ['{"error":"Unexpected endpoint or method."}', "other", "Unexpected endpoint"],
    ["", "transient", "closed before"],
    ['data: {"choices": [\n\n', "transient", "damaged"],
  ])("explains the 200 body %j", async (raw, kind, words) => {
    const error = await errorOf(modelAt(await serve([{ raw }]), wire));
    expect(error).toMatchObject({ kind, message: expect.stringContaining(words) });
  });
});

test("LM Studio's empty stream is an overflow", async () => {
  const server = await serve([{ raw: "" }], { service: "lmstudio" });
  expect((await errorOf(model("lmstudio", { baseUrl: server.url }))).kind).toBe("overflow");
});

test("a local server that was never up is not retried, and one that went down is", async () => {
  const never = await errorOf(model("vllm", { baseUrl: await deadUrl(), model: "m" }));
  expect(never).toMatchObject({ kind: "transient", unreachable: true, retryable: false });

  const server = await serve(["hi"]);
  const local = modelAt(server, "chat");
  expect(await errorOf(local)).toBeUndefined();
  await server.close();
  expect(await errorOf(local)).toMatchObject({ unreachable: true, retryable: true });
});

test("a key that the service quotes stays out of the error", async () => {
  const body = { error: { message: `${"Long words. ".repeat(49)}sk-live-1234567890 is wrong` } };
  const error = await errorOf(
    modelAt(await serve([{ error: { status: 401, body } }]), "chat", { apiKey: "sk-live-1234567890" }),
  );
  expect(error.message).toContain("Long words");
  expect(error.message).not.toContain("sk-live");
});

test("a key that no header can hold is named, not shown", async () => {
  const error = await errorOf(modelAt(await serve(), "chat", { apiKey: "sk-first-half\nsecond-half" }));
  expect(error).toMatchObject({ kind: "other", message: expect.stringContaining("stray characters") });
  expect(error.message).not.toContain("half");
});

test("Retry-After may be a date", () => {
  const wait = retryAfterMs({ "retry-after": new Date(Date.now() + 3_600_000).toUTCString() }, "");
  expect(Math.round(wait / 600_000)).toBe(6);
});

test.each([
  ["zai.quota", "2026-09-08T20:38:28Z", 60],
  ["zai.weekly", "2026-09-21T06:43:53Z", 24 * 60],
  ["minimax.quota", "2026-05-15T14:30:00Z", 30],
])("%s, met at %s, resets in %i minutes", (name, now, minutes) => {
  vi.setSystemTime(now);
  onTestFinished(() => void vi.useRealTimers());
  expect(classifyFailure(FAILURES[name])).toMatchObject({ resets: true, retryAfterMs: minutes * 60_000 });
  expect(classifyFailure({ ...FAILURES[name], headers: { "retry-after": "7" } }).retryAfterMs).toBe(7000);
});

test.each([
  ['"metadata":{"headers":{"X-RateLimit-Reset":"1790467200000"}}', 120_000],
  ['"resets_at":1790467200', 120_000],
  ["It will reset at 2026-09-27 08:00:00 +0800 CST.", 120_000],
  ["Resets in 2hr 5min.", 7_500_000],
  ["Please try again in 6m 11.52s.", 371_520],
  ["Please try again in 250ms.", 250],
  // With no zone, it could be anybody's.
  ["Your limit will reset at 2026-09-27 08:00:00", undefined],
  ["Please try again in 3 months.", undefined],
  ["Please try again in a moment.", undefined],
])("the wait in %s", (body, wait) => {
  vi.setSystemTime("2026-09-26T23:58:00Z");
  onTestFinished(() => void vi.useRealTimers());
  expect(retryAfterMs({}, body)).toBe(wait);
});

test("a page that is sent as an event stream is an outage too, once the server has answered", async () => {
  const page = { raw: "<html>Back soon</html>" };
  const chat = modelAt(await serve([page, page, "hi", page]), "chat");
  const kinds = [];
  while (kinds.length < 4) kinds.push((await errorOf(chat))?.kind);
  expect(kinds).toEqual(["other", "other", undefined, "transient"]);
});

test("a server that has only listed its models has not answered", async () => {
  const server = await serve([{ error: FAILURES["openai.noModel"] }], { service: "vllm" });
  expect((await errorOf(model("vllm", { baseUrl: server.url }))).kind).toBe("other");
  expect(server.probes).toEqual(["/v1/models"]);
});

test("an error is known by its brand, whichever copy of the package made it", () => {
  expect(ProviderError.is({ [Symbol.for("pi2.ProviderError")]: true })).toBe(true);
  expect(ProviderError.is(new Error("no"))).toBe(false);
});

import { FAILURES } from "@pi2/testkit";
import { describe, expect, test } from "vitest";
import { deadUrl, serve } from "#test-support";
import { model, ProviderError } from "../src/index.ts";
import { retryAfterMs } from "../src/retry-after.ts";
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

test("an error is known by its brand, whichever copy of the package made it", () => {
  expect(ProviderError.is({ [Symbol.for("pi2.ProviderError")]: true })).toBe(true);
  expect(ProviderError.is(new Error("no"))).toBe(false);
});

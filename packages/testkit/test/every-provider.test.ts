// What holds for all of our own providers, beyond what the conformance suite asks of anybody's.
import { readFileSync } from "node:fs";
import { WIRE_NAMES } from "@pi2/ai/internal";
import { describe, expect, test } from "vitest";
import { collect } from "#test-support";
import { FAILURES } from "../src/index.ts";
import { serve } from "./client.ts";
import { bare, bedrock, google } from "./targets.ts";

const { version } = JSON.parse(readFileSync(new URL("../../../package.json", import.meta.url), "utf8"));
const QUESTION = { messages: [{ role: "user", content: [{ type: "text", text: "hi" }] }] };
const PAGE = '<!doctype html><link rel="icon" type="image/png"><title>Back soon</title>';

const failing = (status, message) => ({ error: { status, body: { message, error: { message } } } });
const page = (status, headers) => ({
  error: { status, body: PAGE, headers: { "content-type": "text/html", ...headers } },
});

describe.each([...WIRE_NAMES.map((wire) => [wire, bare(wire)]), ["google", google("google")], ["bedrock", bedrock()]])(
  "%s",
  (_, { service, createModel }) => {
    async function setUp(script, settings) {
      const server = await serve({ service, script });
      const model = createModel({
        baseUrl: server.url,
        getCredential: async () => ({ key: "a-made-up-key" }),
        ...settings,
      });
      return { server, next: async () => (await collect(model.stream(QUESTION))).at(-1).error };
    }

    test.each([
      [`pi2/${version}`, undefined],
      ["mine/1", { "User-Agent": "mine/1" }],
    ])("says that it is %s", async (name, headers) => {
      const { server, next } = await setUp(["Hi."], { headers });
      await next();
      expect(server.requests[0].headers["user-agent"]).toBe(name);
    });

    test.each([
      ["a 404", failing(404, "Not found"), "other"],
      ["a page with 200", { raw: PAGE, contentType: "text/html; charset=utf-8" }, "other"],
      ["a page with 400", page(400), "other"],
      ["a page with 403", page(403), "auth"],
      ["a page with 404", page(404), "other"],
      ["a redirect to a portal", page(302, { location: "/sign-in" }), "other"],
      ["LM Studio's unloaded model", failing(400, "Model unloaded."), "other"],
      ["LM Studio's crash", failing(400, "The model has crashed without additional information."), "other"],
      ["llama.cpp's unloaded model", failing(400, "model is not loaded"), "other"],
    ])("%s is an outage only once the server has answered", async (_, step, atFirst) => {
      const { next } = await setUp([step, step, "Hi.", step]);
      for (const { kind, retryable, rejected } of [await next(), await next()])
        expect([kind, retryable, rejected]).toEqual([atFirst, false, undefined]);
      expect(await next()).toBeUndefined();
      expect(await next()).toMatchObject({ kind: "transient", retryable: true });
    });

    test.each([
      ["a wrong key", failing(401, "Wrong key"), { kind: "auth" }],
      ["a proxy's page about the key", page(401), { kind: "auth" }],
      ["an ordinary 400", failing(400, "Something is wrong with it"), { kind: "other" }],
      ["a proxy's page about the size", page(413), { kind: "overflow" }],
      ["a 404 about an image", failing(404, "No endpoints found that support image input"), { rejected: "images" }],
      [
        "a 404 about reasoning",
        failing(404, "Items are not persisted when `store` is set to false."),
        { rejected: "thinking" },
      ],
      ["a daily limit", { error: FAILURES["bedrock.perDay"] }, { kind: "quota", resets: true }],
    ])("%s is never an outage", async (_, step, facts) => {
      const { next } = await setUp(["Hi.", step]);
      await next();
      expect(await next()).toMatchObject({ ...facts, retryable: false });
    });
  },
);

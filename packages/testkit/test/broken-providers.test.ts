import { ProviderError } from "@pi2/ai";
import { expect, test } from "vitest";
import { WIRE_CASES } from "../src/index.ts";
import { profile } from "./targets.ts";

const sound = profile("anthropic");
const same = (value) => value;

/** A sound provider, with its settings, its requests or its events tampered with. */
const broken = ({ settings = same, request = same, events = same, stream }) => ({
  ...sound,
  createModel(given) {
    const model = sound.createModel(settings(given));
    async function* tampered(asked) {
      for await (const event of model.stream(request(asked))) yield* [events(event)].flat();
    }
    return { contract: model.contract, info: model.info, stream: stream?.(model) ?? tampered };
  },
});

const without = (type) => ({ events: (event) => (event.type === type ? [] : event) });
const inMessage = (change) => ({
  events: (event) =>
    event.type === "done" ? { ...event, message: { ...event.message, ...change(event.message) } } : event,
});
const inParts = (change) => ({
  events: (event) =>
    event.type === "end"
      ? { ...event, part: change(event.part) }
      : inMessage(({ content }) => ({ content: content.map(change) })).events(event),
});
const inErrors = (change) => ({
  events: (event) => (event.type === "error" ? { ...event, error: change(event.error) } : event),
});
const inHistory = (change) => ({ request: (request) => ({ ...request, messages: request.messages.map(change) }) });
const retrying = (model) =>
  async function* (request) {
    for await (const event of model.stream(request)) {
      if (event.type === "error") for await (const _ of model.stream(request));
      yield event;
    }
  };

// biome-ignore format: one row a fault
test.each([
  ["sends no start events", without("start"), "in order", /is not open/],
  ["sends no deltas", without("delta"), "in order", /must add up/],
  ["never ends its parts", without("end"), "in order", /exactly the parts/],
  ["never says done", without("done"), "in order", /ended with end/],
  ["says done twice", { events: (event) => (event.type === "done" ? [event, event] : event) }, "in order", /Events follow done/],
  ["changes its request", { request: (request) => Object.assign(request, { system: "Mine." }) }, "its own reply", /changed its request/],
  ["says stop beside calls", inMessage(() => ({ stopReason: "stop" })), "parallel calls", /must follow the calls/],
  ["counts cached tokens twice", inMessage(({ usage }) => ({ usage: { ...usage, input: usage.input + usage.cacheRead } })), "counts tokens", /511/],
  ["lets a cut-off call run", inParts(({ problem, ...part }) => part), "cut off", /read/],
  ["alters signed thinking", inHistory((message) => ({ ...message, content: message.content.map((part) => (part.type === "thinking" ? { ...part, text: "Edited." } : part)) })), "its own calls", /cannot be modified/],
  ["takes every reply for its own", inHistory((message) => ({ ...message, origin: { provider: "anthropic", wire: "messages", model: "claude-opus-5-5" } })), "to itself", /Invalid `signature`/],
  ["ignores epochs", { request: ({ epochStart, ...request }) => request }, "each change", /different conversation/],
  ["breaks the prefix", { request: (request) => ({ ...request, system: `Step ${request.messages.length}`, epochStart: Infinity }) }, "prompt caches", /does not extend/],
  ["drops images", { settings: (settings) => ({ ...settings, images: false }) }, "sends images", /lacks "iVBOR/],
  ["drops headers", { settings: ({ headers, ...settings }) => settings }, "headers", /blue/],
  ["fails with plain errors", inErrors(({ message }) => new Error(message)), "each status", /no ProviderError/],
  ["classifies nothing", inErrors(({ message, status }) => new ProviderError("other", message, { status })), "each status", /auth/],
  ["ignores Retry-After", inErrors((error) => error.with(error.message, { retryAfterMs: undefined })), "how long to wait", /20000/],
  ["retries by itself", { stream: retrying }, "each status", /made twice/],
  ["shows its key", inErrors((error) => error.with(error.message.replace("[key]", "key-of-the-conformance-suite"))), "keeps the key", /holds the key/],
  ["ignores aborts", { request: ({ signal, ...request }) => request }, "already aborted", /Missing expected rejection/],
])("the suite fails a provider that %s", async (_, fault, words, complaint) => {
  const { run } = WIRE_CASES.find(({ name }) => name.includes(words));
  await run(broken({}));
  await expect(run(broken(fault))).rejects.toThrow(complaint);
});

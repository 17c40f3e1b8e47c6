import assert from "node:assert/strict";
import {
  type AssistantMessage,
  callsOf,
  isJsonObject,
  type Model,
  type ModelRequest,
  type ModelSettings,
  ProviderError,
  type ReplyPart,
  type StreamEvent,
} from "@pi2/ai";
import type { ScriptedWire, Step } from "../script.ts";
import { type ServerOptions, startServer, type TestServer } from "../server.ts";
import type { Service } from "../services.ts";

/** A provider that speaks one of the scripted server's wires. */
export interface WireTarget {
  wire: ScriptedWire;
  /** Whose rules apply on top of the wire's. */
  service?: Service;
  /** The settings hold the server's address and key, and must all be passed on. Add the model's id. */
  createModel(settings: ModelSettings): Model;
}

export const KEY = "key-of-the-conformance-suite";

/** A model and its server, for one case. */
export interface CaseFixture {
  target: WireTarget;
  server: TestServer;
  model: Model;
  /** Another model at the same server. */
  modelWith(settings: ModelSettings): Model;
  /** The body of the latest request. */
  sent(): string;
}

export type Check = (rig: CaseFixture) => Promise<void>;

/** Runs `check` against a new server, and fails if a request broke one of its rules. */
export async function withFixture(target: WireTarget, check: Check, options: ServerOptions = {}): Promise<void> {
  const server = await startServer({ service: target.service, apiKey: KEY, ...options });
  const models: Model[] = [];
  function modelWith(settings: ModelSettings): Model {
    const model = target.createModel({ baseUrl: server.url, getCredential: async () => ({ key: KEY }), ...settings });
    models.push(model);
    return model;
  }
  try {
    await check({
      target,
      server,
      model: modelWith({}),
      modelWith,
      sent: () => JSON.stringify(server.requests.at(-1)?.body),
    });
    assert.deepEqual(server.rejections, []);
  } finally {
    await server.close();
    for (const model of models) await model.dispose?.();
  }
}

/** Makes the server answer every request with `step`. */
export function playForever(server: TestServer, step: Step): void {
  server.play(() => {
    playForever(server, step);
    return step;
  });
}

/** All the events of one request. Throws if they break the contract, or if the model changes the request. */
export async function checkedEvents(model: Model, request: ModelRequest): Promise<StreamEvent[]> {
  const before = JSON.stringify(request);
  const events: StreamEvent[] = [];
  for await (const event of model.stream(request)) events.push(event);
  assert.equal(JSON.stringify(request), before, "The model changed its request.");

  const last = events.at(-1);
  assert(last?.type === "done" || last?.type === "error", `The stream ended with ${last?.type ?? "no event"}.`);
  const parts = partsOf(events.slice(0, -1));
  if (last.type === "done") checkMessage(last.message, parts, model);
  else assert(ProviderError.is(last.error), "The error event holds no ProviderError.");
  return events;
}

export async function ask(model: Model, request: ModelRequest): Promise<AssistantMessage> {
  const last = (await checkedEvents(model, request)).at(-1);
  if (last?.type === "done") return last.message;
  assert.fail(`The request failed: ${last?.type === "error" && last.error.message}`);
}

export async function errorOf(model: Model, request: ModelRequest): Promise<ProviderError> {
  const last = (await checkedEvents(model, request)).at(-1);
  assert(last?.type === "error", "The request should have failed.");
  return last.error;
}

/** By index; undefined for a part that began and did not end. */
function partsOf(events: StreamEvent[]): (ReplyPart | undefined)[] {
  const parts: (ReplyPart | undefined)[] = [];
  const open = new Map<number, { kind: ReplyPart["type"]; text: string }>();
  for (const event of events) {
    assert(event.type !== "done" && event.type !== "error", `Events follow ${event.type}.`);
    if (event.type === "usage") continue;
    if (event.type === "start") {
      assert.equal(event.index, parts.length, "Parts must be numbered in the order in which they start.");
      open.set(event.index, { kind: event.kind, text: "" });
      parts.push(undefined);
      continue;
    }
    const draft = open.get(event.index);
    assert(draft, `Part ${event.index} is not open, but has an event of type ${event.type}.`);
    if (event.type === "delta") {
      assert.equal(event.kind, draft.kind, "A delta is of another kind than its part.");
      draft.text += event.text;
      continue;
    }
    const { part } = event;
    assert.equal(part.type === "tool_call", draft.kind === "tool_call", "A part ends as another kind than it began.");
    if (part.type !== "tool_call")
      assert.equal(draft.text.toWellFormed(), part.text, "Deltas must add up to the part.");
    parts[event.index] = part;
    open.delete(event.index);
  }
  return parts;
}

function checkMessage(message: AssistantMessage, parts: (ReplyPart | undefined)[], { info }: Model): void {
  assert.deepEqual(message.content, parts, "The message must hold exactly the parts that ended.");
  assert.deepEqual(message.origin, { provider: info.provider, wire: info.wire, model: info.model });
  for (const name of ["input", "output", "cacheRead", "cacheWrite"] as const) {
    const count = message.usage[name];
    assert(Number.isInteger(count) && count >= 0, `usage.${name} is ${count}.`);
  }
  const calls = callsOf(message);
  assert(
    calls.every(({ id, input }) => id && isJsonObject(input)),
    "Each call needs an id, and an object for its input.",
  );
  assert.equal(new Set(calls.map(({ id }) => id)).size, calls.length, "Two calls share an id.");
  assert.notEqual(message.stopReason, calls.length > 0 ? "stop" : "tool_use", "The stop reason must follow the calls.");
}

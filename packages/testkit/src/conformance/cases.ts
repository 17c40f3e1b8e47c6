import assert from "node:assert/strict";
import { CONTRACT_VERSION, type Model, type ModelRequest, REASONING_LEVELS } from "@pi2/ai";
import { FAILURE_CHECKS } from "./failure-checks.ts";
import { REPLY_CHECKS } from "./reply-checks.ts";
import { REQUEST_CHECKS } from "./request-checks.ts";
import { ask, playForever, type WireTarget, withFixture } from "./rig.ts";
import { AWKWARD_TOOLS, HISTORIES, LIST, READ, resultsFor, user } from "./samples.ts";

const maxTokens = 16;
const SHORT: ModelRequest = { messages: [user("Count from one to fifty.")], maxTokens };

const CASES: Record<string, (model: Model) => Promise<void>> = {
  async "says what it is once it is ready"(model) {
    await model.ready?.();
    assert.equal(model.contract, CONTRACT_VERSION);
    for (const field of ["provider", "wire", "model"] as const) assert(model.info[field], `info.${field} is empty.`);
    assert.equal(typeof model.info.images, "boolean");
  },

  async "streams a reply in order, and counts its tokens"(model) {
    const { content, usage } = await ask(model, SHORT);
    assert(content.length > 0, "The reply is empty.");
    assert(usage.input + usage.cacheRead + usage.cacheWrite > 0, "No input was counted.");
    assert(usage.output > 0 && usage.output <= maxTokens, `It wrote ${usage.output} of at most ${maxTokens} tokens.`);
  },

  async "takes back its own reply, also after the system prompt and the tools have changed"(model) {
    const question = user("Read a.txt.");
    const first = { system: "Use the tools.", tools: [READ], maxTokens: 64 };
    const reply = await ask(model, { ...first, messages: [question] });
    const messages = [question, reply, ...resultsFor(reply), user("Go on.")];
    await ask(model, { ...first, messages, maxTokens });
    await ask(model, { system: "Be brief.", tools: [LIST], messages, epochStart: messages.length, maxTokens });
    await ask(model, { messages, epochStart: messages.length, maxTokens });
  },

  async "takes any JSON Schema for a tool"(model) {
    await ask(model, { ...SHORT, tools: [LIST, ...AWKWARD_TOOLS] });
  },

  async "takes every reasoning level"(model) {
    for (const reasoning of REASONING_LEVELS) await ask(model, { ...SHORT, reasoning, temperature: 0.5 });
  },

  async "throws the reason of a request that was already aborted"(model) {
    const reason = new Error("Stop.");
    await assert.rejects(ask(model, { ...SHORT, signal: AbortSignal.abort(reason) }), (error) => error === reason);
  },

  async "throws when it is aborted in mid-reply, and can be used again"(model) {
    const abort = new AbortController();
    const read = async () => {
      for await (const _ of model.stream({ ...SHORT, signal: abort.signal })) abort.abort(new Error("Stop."));
    };
    await assert.rejects(read, (error) => error === abort.signal.reason);
    await ask(model, SHORT);
  },

  async "can be used again after a reader leaves early"(model) {
    for await (const _ of model.stream(SHORT)) break;
    await ask(model, SHORT);
  },

  async "answers two requests made at once"(model) {
    await Promise.all([ask(model, SHORT), ask(model, SHORT)]);
  },

  async "can be used again after it is disposed of"(model) {
    await ask(model, SHORT);
    await model.dispose?.();
    await ask(model, SHORT);
  },
};

/** What holds whatever the model says, so a provider without HTTP can be held to it. One model may serve them all. */
export const MODEL_CASES: ConformanceCase<Model>[] = [
  ...Object.entries(CASES).map(([name, run]) => ({ name, run })),
  ...Object.entries(HISTORIES).map(([name, messages]) => ({
    name: `takes a history with ${name}`,
    run: async (model: Model) => void (await ask(model, { messages, tools: [READ], maxTokens })),
  })),
];

/** One promise of the provider contract. `run` throws if the target breaks it. */
export interface ConformanceCase<Target> {
  name: string;
  run(target: Target): Promise<void>;
}

/** The whole suite, `MODEL_CASES` included. Each case starts a strict server of its own, and stops it. */
export const WIRE_CASES: ConformanceCase<WireTarget>[] = [
  ...MODEL_CASES.map(({ name, run }) => ({
    name,
    run: (target: WireTarget) =>
      withFixture(target, ({ server, model }) => {
        playForever(server, "One, two, three.");
        return run(model);
      }),
  })),
  ...Object.entries({ ...REPLY_CHECKS, ...REQUEST_CHECKS, ...FAILURE_CHECKS }).map(([name, check]) => ({
    name,
    run: (target: WireTarget) => withFixture(target, check),
  })),
];

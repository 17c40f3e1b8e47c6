import assert from "node:assert/strict";
import type { Message, Model, ModelRequest } from "@pi2/ai";
import type { TestServer } from "../server.ts";
import { prefixBreaks } from "../wires.ts";
import { QUESTION } from "./reply-checks.ts";
import { ask, type Check, KEY, playForever } from "./rig.ts";
import { call, FOREIGN_SECRET, foreign, HISTORIES, IMAGE, LIST, READ, result, resultsFor, user } from "./samples.ts";

const SETUP = { system: "You are terse.", tools: [READ, LIST], reasoning: "high" } as const;

const STEPS = [
  {
    thinking: "First.",
    redactedThinking: true,
    calls: [{ name: "read", input: { path: "one.txt" } }, { name: "list" }],
  },
  { thinking: "Second.", text: "Reading on.", calls: [{ name: "read", input: { path: "two.txt" } }] },
  { thinking: "Third.", text: "It is done." },
];

/** Adds a turn of three steps to `messages`, with a word from the user after the first. */
async function playTurn(server: TestServer, model: Model, messages: Message[], setup: Partial<ModelRequest>) {
  messages.push(user("Do the task."));
  for (const step of STEPS) {
    server.play(step);
    const reply = await ask(model, { ...setup, messages });
    messages.push(reply, ...resultsFor(reply));
    if (step === STEPS[0]) messages.push(user("Mind the tests."));
  }
}

function assertHolds(body: string, ...texts: string[]): void {
  for (const text of texts) assert(body.includes(text), `The request lacks "${text.slice(0, 40)}".`);
}

export const REQUEST_CHECKS: Record<string, Check> = {
  async "sends the system prompt, the tools, and its own calls with their results"({ server, model, sent }) {
    await playTurn(server, model, [], SETUP);
    assertHolds(sent(), SETUP.system, READ.description, LIST.description, "Do the task.", "Mind the tests.");
    assertHolds(sent(), "one.txt", "output-0", "output-1", "Reading on.", "two.txt");
  },

  async "extends each request with the next, so that prompt caches hit"({ server, model }) {
    const messages = Object.values(HISTORIES).flat();
    await playTurn(server, model, messages, SETUP);
    await playTurn(server, model, messages, SETUP);
    assert.equal(prefixBreaks(server.requests), 0, "A request does not extend the one before it.");
  },

  async "goes on after each change of system prompt, tools and reasoning"({ server, model, sent }) {
    const messages: Message[] = [];
    for (const change of [{}, { system: "You are thorough." }, { tools: [READ] }, { reasoning: "off" }, {}] as const)
      await playTurn(server, model, messages, { ...SETUP, ...change, epochStart: messages.length });
    server.play("A summary.");
    await ask(model, { messages: [...messages, user("Sum up.")], epochStart: messages.length });
    assertHolds(sent(), "one.txt", "output-1");
  },

  async "keeps another provider's thinking and signatures to itself"({ server, model, sent }) {
    playForever(server, "Done.");
    for (const messages of Object.values(HISTORIES)) {
      await ask(model, { ...SETUP, messages });
      assert(!sent().includes(FOREIGN_SECRET), "Foreign thinking was sent.");
    }
  },

  async "sends images from the user and from tools, but only to a model that sees"({ server, modelWith, sent }) {
    playForever(server, "Seen.");
    for (const messages of [
      [user("See.", IMAGE)],
      [user("Look."), foreign(call("a")), result("a", "A file.", IMAGE)],
    ]) {
      await ask(modelWith({ images: true }), { ...SETUP, messages });
      assertHolds(sent(), IMAGE.data);
      await ask(modelWith({ images: false }), { ...SETUP, messages });
      assert(!sent().includes(IMAGE.data), "An image went to a model that cannot see.");
    }
  },

  async "sends the output limit"({ server, model, sent }) {
    server.play("Done.");
    await ask(model, { ...QUESTION, maxTokens: 4321 });
    assertHolds(sent(), ":4321");
  },

  async "adds the user's headers and body fields"({ server, modelWith, target }) {
    // The server may refuse a field that it does not know, so this is one that it accepts.
    const field = target.wire === "gemini" ? "labels" : "metadata";
    server.play("Done.");
    await ask(modelWith({ headers: { "X-Team": "blue" }, extraBody: { [field]: { team: "blue" } } }), QUESTION);
    assert.equal(server.requests[0]?.headers["x-team"], "blue");
    assert.deepEqual(server.requests[0]?.body[field], { team: "blue" });
  },

  async "contacts nothing when it is made, and asks for its key at each request"({ server, modelWith }) {
    let key = "a-key-that-has-expired";
    const model = modelWith({ getCredential: async () => ({ key }) });
    assert.deepEqual([server.requests, server.probes], [[], []]);
    await assert.rejects(ask(model, QUESTION));
    key = KEY;
    server.play("Done.");
    await ask(model, QUESTION);
  },
};

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import type { ErrorKind } from "@pi2/ai";
import { FAILURES, type KnownFailure } from "../failures.ts";
import type { ScriptedReply } from "../script.ts";
import { MAKERS, refusals } from "../services.ts";
import { QUESTION } from "./reply-checks.ts";
import { ask, type CaseFixture, type Check, errorOf, KEY, type WireTarget, withFixture } from "./rig.ts";
import { user } from "./samples.ts";

const LONG = { text: "word ".repeat(40), calls: [{ name: "read", input: { path: "a.txt" } }] } satisfies ScriptedReply;
const PATIENCE_MS = 10_000;

const BY_STATUS: Record<number, ErrorKind> = {
  401: "auth",
  402: "quota",
  404: "other",
  413: "overflow",
  429: "rate",
  500: "transient",
};

/** Those of the given sources, by the first word of their names. */
const failuresOf = (...sources: unknown[]) =>
  Object.entries<KnownFailure>(FAILURES).filter(([name]) => sources.includes(name.split(".")[0]));

const saying = ({ service = "generic", wire }: WireTarget, status: number, message: string) => ({
  status,
  body: refusals(service, wire).errorBody(status, message),
});

async function assertClosed({ server }: CaseFixture): Promise<void> {
  const open = setTimeout(PATIENCE_MS, "open", { ref: false });
  assert.notEqual(await Promise.race([server.requests[0]?.closed, open]), "open", "The connection was left open.");
}

export const FAILURE_CHECKS: Record<string, Check> = {
  async "classifies each status, gives the service's words, and never retries by itself"({ server, model }) {
    for (const [status, kind] of Object.entries(BY_STATUS)) {
      const message = "The service says no.";
      server.play({ error: { status: Number(status), body: { message, error: { message } } } });
      const error = await errorOf(model, QUESTION);
      assert.deepEqual([error.status, error.kind], [Number(status), kind]);
      assert(error.message.includes(message), `The service's words are lost: ${error.message}`);
    }
    assert.equal(server.requests.length, Object.keys(BY_STATUS).length, "A request was made twice.");
  },

  async "classifies the failures of its service, and reads how long to wait"({ server, model, target }) {
    for (const [name, failure] of failuresOf(target.service, MAKERS[target.wire], "http", "cloudflare")) {
      server.play({ error: failure });
      const { kind, status, retryAfterMs, retryable } = await errorOf(model, QUESTION);
      assert.deepEqual(
        [name, kind, status, retryAfterMs, retryable],
        [
          name,
          failure.kind,
          failure.status,
          failure.retryAfterMs,
          failure.retryable ?? /rate|transient/.test(failure.kind),
        ],
      );
    }
  },

  async "classifies a failure that comes inside the stream"({ server, model, target }) {
    const failures = failuresOf(MAKERS[target.wire]).filter(([name]) =>
      /overloaded|overflow|rate|perMinute/.test(name),
    );
    for (const [name, how] of failures) {
      for (const frames of [0, 5]) {
        server.play({ ...LONG, breakAfter: { frames, how } });
        assert.deepEqual([name, (await errorOf(model, QUESTION)).kind], [name, how.kind]);
      }
    }
  },

  async "takes a stream that breaks off for a passing failure, not for a reply"({ server, model }) {
    for (const how of ["eof", "reset"] as const) {
      server.play({ ...LONG, breakAfter: { frames: 8, how } });
      assert.deepEqual([how, (await errorOf(model, QUESTION)).kind], [how, "transient"]);
    }
  },

  async "does not retry a web page that answers in place of the service"({ server, model }) {
    server.play({ raw: "<html><body>Sign in to the network.</body></html>", contentType: "text/html" });
    assert.equal((await errorOf(model, QUESTION)).kind, "other");
  },

  async "gives up on a server that is silent, before its answer or inside it"({ server, modelWith }) {
    const model = modelWith({ idleTimeoutMs: 100 });
    for (const step of [
      () => new Promise<never>(() => {}),
      { ...LONG, breakAfter: { frames: 5, how: "hang" } } as const,
    ]) {
      server.play(step);
      const error = await errorOf(model, { ...QUESTION, signal: AbortSignal.timeout(PATIENCE_MS) });
      assert.equal(error.kind, "transient");
    }
  },

  async "says so when nothing listens at the address"({ server, model }) {
    await server.close();
    assert.equal((await errorOf(model, QUESTION)).unreachable, true);
  },

  async "reports a prompt that does not fit"({ target }) {
    // A service that shortens prompts in silence has nothing to report.
    const shortens = !refusals(target.service ?? "generic", target.wire).overflow;
    const request = { messages: [user("word ".repeat(4000))], maxTokens: 100 };
    const check: Check = async ({ model }) => {
      if (shortens) await ask(model, request);
      else assert.equal((await errorOf(model, request)).kind, "overflow");
    };
    await withFixture(target, check, { contextWindow: 2000, script: ["Done."] });
  },

  async "reports a wrong key as such"({ modelWith }) {
    const model = modelWith({ getCredential: async () => ({ key: "some-other-key" }) });
    assert.equal((await errorOf(model, QUESTION)).kind, "auth");
  },

  async "keeps the key out of errors that quote it"({ server, model, target }) {
    const quoting = saying(target, 401, `The key ${KEY} is not known.`);
    for (const step of [{ error: quoting }, { ...LONG, breakAfter: { frames: 5, how: quoting } }]) {
      server.play(step);
      const error = await errorOf(model, QUESTION);
      const shown = [error.message, error.stack, error.cause, JSON.stringify(error)].join();
      assert(!shown.includes(KEY), "An error holds the key.");
    }
  },

  async "closes the connection when it is aborted while it waits for an answer"(rig) {
    const abort = new AbortController();
    rig.server.play(() => new Promise(() => abort.abort(new Error("Stop."))));
    const asked = ask(rig.model, { ...QUESTION, signal: abort.signal });
    await assert.rejects(asked, (error) => error === abort.signal.reason);
    await assertClosed(rig);
  },

  async "closes the connection when it is aborted in mid-reply"(rig) {
    const abort = new AbortController();
    rig.server.play({ ...LONG, breakAfter: { frames: 10, how: "hang" } });
    const read = async () => {
      for await (const _ of rig.model.stream({ ...QUESTION, signal: abort.signal })) abort.abort(new Error("Stop."));
    };
    await assert.rejects(read, (error) => error === abort.signal.reason);
    await assertClosed(rig);
  },

  async "closes the connection when its reader leaves"(rig) {
    rig.server.play({ ...LONG, breakAfter: { frames: 10, how: "hang" } });
    for await (const _ of rig.model.stream(QUESTION)) break;
    await assertClosed(rig);
  },
};

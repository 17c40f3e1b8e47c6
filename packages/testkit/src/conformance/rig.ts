import assert from "node:assert/strict";
import type { Model, ModelSettings } from "@pi2/ai";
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

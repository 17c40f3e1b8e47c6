import { join } from "node:path";
import { ProviderError } from "@pi2/ai";
import { onTestFinished } from "vitest";
import { collect, scratch } from "#test-support";
import provider from "../src/index.ts";
import { startHub } from "./hub.mjs";
import { tinyGguf } from "./tiny-gguf.ts";

/** A host whose engine is the workspace's, and which records what it is asked. */
export function testHost({ cacheDir = join(scratch(), "cache"), installed = true, agrees = true } = {}) {
  const host = {
    cacheDir,
    questions: [],
    reports: [],
    imported: [],
    async confirmDownload(what) {
      host.questions.push(what);
      if (!agrees) throw new ProviderError("other", "Declined.");
    },
    progress: (label, done, total) => void host.reports.push({ label, done, total }),
    isInstalled: () => installed || host.imported.length > 0,
    importFrom(set, specifier) {
      host.imported.push(set);
      return import(specifier);
    },
  };
  return host;
}

export function localModel({ hub = { url: "http://127.0.0.1:0" }, extraBody = {}, host = testHost(), ...settings }) {
  const model = provider.createModel({
    profile: "local",
    instance: "local",
    host,
    env: { HF_ENDPOINT: hub.url },
    // Several threads on a busy machine spend their time waiting for each other.
    extraBody: { threads: 1, gpu: false, ...extraBody },
    ...settings,
  });
  onTestFinished(() => model.dispose());
  return model;
}

export const fileOf = (bytes) => join(scratch({ "model.gguf": bytes }), "model.gguf");

export const tinyModel = (options = {}, settings = {}) => localModel({ model: fileOf(tinyGguf(options)), ...settings });

export async function hubOf(repos, options = {}) {
  const hub = await startHub(repos, options);
  onTestFinished(hub.close);
  return hub;
}

export const user = (text) => ({ role: "user", content: [{ type: "text", text }] });

/** The reply, or else it throws the stream's error. */
export async function ask(model, request = {}) {
  const last = (await collect(model.stream({ messages: [user("Hello.")], temperature: 0, ...request }))).at(-1);
  if (last.type === "error") throw last.error;
  return last.message;
}

export const tool = (name, properties = {}, required = []) => ({
  name,
  description: `The ${name} tool.`,
  parameters: { type: "object", properties, required },
});

export const READ = tool("read", { path: { type: "string" }, limit: { type: "integer" } }, ["path"]);

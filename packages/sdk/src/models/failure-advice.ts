import type { HookContext, Hooks, RequestFailure } from "@pi2/agent-core";
import type { ProviderError } from "@pi2/ai";
import { afterWait } from "@pi2/ai/text";
import { DEFAULT_PROVIDER, knownProfiles, parseInstance } from "../providers/registry.ts";
import { findKey, howToGiveKey, howToReplaceKey, inConsole } from "../setup/key-sources.ts";
import type { Setup } from "../setup/setup.ts";
import type { Connected } from "./connect.ts";
import { LOCAL_SERVERS, probeServer } from "./local-servers.ts";

/** When a request has failed for good, adds what the user can do about it. `byDefault`: they named no provider. */
export function failureAdvice(setup: Setup, byDefault: () => boolean): Hooks {
  async function fail({ error, recovery }: RequestFailure, context: HookContext) {
    const model = context.setup.model as Connected;
    const reason = (recovery.action === "fail" && recovery.reason) || error.message;
    const cause = error.unreachable ? reason : `${model.info.provider}: ${reason}`;
    const advice = await adviceFor(error, model, setup, byDefault());
    return { action: "fail", reason: setup.redactor.redact([cause, advice].filter(Boolean).join("\n")) } as const;
  }
  return {
    name: "failure advice",
    onRequestError: (failure, context) => (failure.recovery.action === "fail" ? fail(failure, context) : undefined),
    // Reached only when no other hook could carry out the recovery.
    recover: fail,
  };
}

export async function adviceFor(
  error: ProviderError,
  model: Connected,
  setup: Setup,
  byDefault: boolean,
): Promise<string> {
  const { info, instance } = model;
  const server = LOCAL_SERVERS[instance.profile];
  switch (error.kind) {
    case "auth": {
      const source = model.keySource();
      if (source) return `Check the key in ${source.where}.${source.stored ? ` ${howToReplaceKey(instance)}` : ""}`;
      if (!instance.profile) return "It has no key: set PI_API_KEY";
      return `It has no key: ${howToGiveKey(instance)}${inConsole(`/provider key ${instance.name}`)}`;
    }
    case "quota": {
      const when = error.retryAfterMs ? afterWait(error.retryAfterMs) : "by itself";
      const mend = error.resets ? `This limit resets ${when}. Then continue with pi2 -c` : "Add credit";
      return `${mend}, or go on elsewhere: pi2 -c --provider NAME. With --fallback, pi2 does that by itself.`;
    }
    case "overflow": {
      const size = info.contextWindow ? ` of ${info.contextWindow} tokens` : "";
      return `This does not fit the model's context window${size}. Send less, or ${server?.enlarge ?? "use a model with a larger one"}.`;
    }
    case "rate":
    case "transient":
      if (!error.unreachable) return "Try again later; pi2 -c continues this session.";
      if (byDefault && instance.name === DEFAULT_PROVIDER) return firstRunAdvice(model, setup);
      return server ? `Start it with: ${server.start}` : "Check the address, and that the server is up.";
    case "other":
      return info.model ? "" : "Choose a model with -m NAME.";
  }
}

type Way = [command: string, note: string];

/** Only suggests: pi2 never sends anything to a hosted service that the user did not name. */
async function firstRunAdvice(tried: Connected, setup: Setup): Promise<string> {
  const names = Object.keys(LOCAL_SERVERS).filter((name) => name !== DEFAULT_PROVIDER);
  const others = await Promise.all(names.map((name) => probeServer(name, setup)));
  const ready = others.flatMap(({ name, models }): Way[] =>
    models?.[0] ? [[`--provider ${name}`, `running, with ${models[0].id}`]] : [],
  );
  for (const [name, { model }] of knownProfiles(setup.config)) {
    const key = model && findKey(parseInstance(name, setup.config), setup);
    if (key) ready.push([`--provider ${name}`, `has a key in ${key.where}`]);
  }
  const possible: Way[] = [
    ["--provider local", "downloads a model, after asking, and runs it here"],
    ["", `after: ${LOCAL_SERVERS[DEFAULT_PROVIDER]?.start}`],
    ["--provider anthropic", "after: pi2 --set-key anthropic (pi2 --list-keys names all services)"],
    ["-e http://HOST:PORT/v1", "any OpenAI-compatible server"],
  ];
  const list = (title: string, ways: Way[]) =>
    ways.length > 0 ? ["", title, ...ways.map(([flags, note]) => `  pi2 ${flags.padEnd(26)}# ${note}`)] : [];
  return [
    `No provider was chosen, so pi2 tried ${DEFAULT_PROVIDER}, its default, at ${tried.baseUrl}.`,
    `It also looked for ${others.map(({ name, baseUrl }) => `${name} at ${baseUrl}`).join(", ")}.`,
    ...list("These work now:", ready),
    ...list("These would work:", possible),
  ].join("\n");
}

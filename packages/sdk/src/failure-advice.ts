import type { Hooks } from "@pi2/agent-core";
import type { ProviderError } from "@pi2/ai";
import type { Choices } from "./choices.ts";
import type { LoadedConfig } from "./config/load.ts";
import type { Environment } from "./places.ts";
import { BUILT_IN, type Connected, connect, DEFAULT_PROVIDER } from "./providers.ts";

export interface Situation {
  choices: Choices;
  connected: Connected;
  config: LoadedConfig;
  env: Environment;
}

const START_COMMANDS: Record<string, string> = {
  lmstudio: "lms server start",
  ollama: "ollama serve",
  llamacpp: "llama-server --jinja -m MODEL.gguf",
  vllm: "vllm serve MODEL --enable-auto-tool-choice --tool-call-parser PARSER",
};
const LOOK_MS = 1000;

/** When a request has failed for good, adds what the user can do about it. */
export function failureAdvice(situation: () => Situation): Hooks {
  return {
    name: "failure advice",
    async onRequestError({ error, recovery }) {
      if (recovery.action !== "fail") return;
      const now = situation();
      const cause = error.unreachable
        ? (recovery.reason ?? error.message)
        : `${now.connected.model.info.provider}: ${recovery.reason ?? error.message}`;
      return { action: "fail", reason: [cause, await adviceFor(error, now)].filter(Boolean).join("\n") };
    },
  };
}

async function adviceFor(error: ProviderError, situation: Situation): Promise<string> {
  const { info } = situation.connected.model;
  switch (error.kind) {
    case "auth":
      return `Check the key in ${situation.connected.keySource}.`;
    case "quota":
      return "Add credit, or go on elsewhere: pi2 -c --provider NAME";
    case "overflow": {
      const size = info.contextWindow ? ` of ${info.contextWindow} tokens` : "";
      return `This does not fit the model's context window${size}. Send less, or use a larger window.`;
    }
    case "rate":
    case "transient":
      return error.unreachable ? await waysToAModel(situation) : "The session is saved; continue it with: pi2 -c";
    case "other":
      return info.model ? "" : "Choose a model with -m NAME.";
  }
}

/** Only suggests: pi2 never sends anything to a hosted service that the user did not name. */
async function waysToAModel(situation: Situation): Promise<string> {
  const { choices, connected, env } = situation;
  const { provider } = connected.model.info;
  const start = START_COMMANDS[provider];
  if (choices.provider || choices.endpoint)
    return start ? `Start it with: ${start}` : "Check the address, and that the server is up.";

  const others = await Promise.all(
    Object.keys(START_COMMANDS)
      .filter((name) => name !== provider)
      .map((name) => lookFor(name, situation)),
  );
  const ready: [string, string][] = others.flatMap(({ name, model }) =>
    model ? [[`pi2 --provider ${name}`, `running, with ${model}`]] : [],
  );
  const possible = others
    .filter(({ model }) => !model)
    .map(({ name }): [string, string] => [`pi2 --provider ${name}`, `after: ${START_COMMANDS[name]}`]);
  for (const [name, { keyVariable }] of Object.entries(BUILT_IN)) {
    if (keyVariable && env[keyVariable]) ready.push([`pi2 --provider ${name}`, `${keyVariable} is set`]);
    else if (keyVariable) possible.push([`pi2 --provider ${name}`, `after: export ${keyVariable}=...`]);
  }
  const list = (title: string, rows: [string, string][]) =>
    rows.length > 0 ? ["", title, ...rows.map(([command, note]) => `  ${command.padEnd(30)}# ${note}`)] : [];
  return [
    `No provider was chosen, so pi2 tried ${DEFAULT_PROVIDER}, its default, at ${connected.baseUrl}.`,
    `It also looked for ${others.map(({ name, baseUrl }) => `${name} at ${baseUrl}`).join(", ")}.`,
    ...list("These work now:", ready),
    ...list("These would work:", [
      ["pi2", `after: ${start}`],
      ...possible,
      ["pi2 -e http://HOST:PORT/v1", "any OpenAI-compatible server"],
    ]),
  ].join("\n");
}

async function lookFor(name: string, { config, env }: Situation) {
  let baseUrl = BUILT_IN[name]?.baseUrl;
  try {
    // Whatever listens on that port was not chosen, so it gets no key that was meant for another.
    const connected = connect({ provider: name }, config, { ...env, PI_API_KEY: undefined });
    baseUrl = connected.baseUrl;
    const [model] = (await connected.model.list?.(AbortSignal.timeout(LOOK_MS))) ?? [];
    return { name, baseUrl, model: model?.id };
  } catch {
    return { name, baseUrl };
  }
}

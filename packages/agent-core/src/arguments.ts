// Checks arguments from plain JavaScript, so that a typo cannot drop the policy or corrupt the log.
import { CONTRACT_VERSION, type UserMessage } from "@pi2/ai";
import type { Input } from "./agent.ts";
import { partsOf } from "./calls.ts";
import type { AgentSetup, Hooks } from "./hooks.ts";

const SETUP: Record<keyof AgentSetup, true> = {
  model: true,
  system: true,
  tools: true,
  reasoning: true,
  temperature: true,
  maxTokens: true,
  conversationId: true,
};

const HOOKS: Record<Exclude<keyof Hooks, "name" | "onCallStart">, true> = {
  beforeTurn: true,
  beforeRequest: true,
  onRequestError: true,
  recover: true,
  beforeToolCall: true,
  beforeToolRun: true,
  afterToolResult: true,
  afterStep: true,
  afterTurn: true,
  onSpend: true,
};

export function userMessage(input: Input): UserMessage {
  const content = partsOf(input);
  const isPart = (part: (typeof content)[number]) =>
    typeof (part?.type === "image" ? part.data : part?.text) === "string";
  if (!Array.isArray(content) || !content.every(isPart))
    throw new TypeError('A message is a string, or a list of parts such as { type: "text", text }.');
  return { role: "user", content };
}

export function checkedHooks(hooks: readonly Hooks[]): readonly Hooks[] {
  const names = Object.keys(HOOKS);
  const isMisnamed = (hook: Hooks) =>
    !names.some((name) => name in hook) && Object.values(hook).some((member) => typeof member === "function");
  if (hooks.every((hook) => typeof hook === "object" && !isMisnamed(hook))) return hooks;
  throw new TypeError(`Each of the hooks must be an object with some of: ${names.join(", ")}.`);
}

export function checkedSetup(setup: AgentSetup): AgentSetup {
  const unknown = Object.keys(setup).find((key) => !Object.hasOwn(SETUP, key));
  if (unknown)
    throw new TypeError(`"${unknown}" is not an option here. An agent's setup has: ${Object.keys(SETUP).join(", ")}.`);
  if (setup.model?.contract === undefined)
    throw new TypeError('An agent needs a model, such as model("ollama") of @pi2/ai.');
  const { contract } = setup.model;
  if (contract !== CONTRACT_VERSION) {
    throw new Error(
      `This model is written for provider contract ${contract}, but this is version ${CONTRACT_VERSION}.`,
    );
  }
  const names = new Set<string>();
  for (const { name } of setup.tools ?? []) {
    if (!/^[\w-]{1,64}$/.test(name))
      throw new Error(`The tool name "${name}" must be 1 to 64 letters, digits, _ or -.`);
    if (names.has(name)) throw new Error(`Two tools are named "${name}".`);
    names.add(name);
  }
  return setup;
}

// A plugin in plain JavaScript can hand over anything, and none of it may reach the log or a request unchecked.
import { inspect } from "node:util";
import { isJsonObject } from "@pi2/ai";
import type { HookName } from "./api.ts";

interface Rule {
  wanted: string;
  holds(value: unknown): boolean;
}

type Shape = Record<string, Rule>;

const rule = (wanted: string, holds: Rule["holds"]): Rule => ({ wanted, holds });
const optional = ({ wanted, holds }: Rule) => rule(wanted, (value) => value === undefined || holds(value));
const matching = (wanted: string, pattern: RegExp) =>
  rule(wanted, (value) => typeof value === "string" && pattern.test(value));
const oneOf = (...choices: string[]) =>
  rule(`one of ${choices.join(", ")}`, (value) => choices.includes(value as string));
const like = (wanted: string, ...shapes: Shape[]) =>
  rule(wanted, (value) => isJsonObject(value) && shapes.some((shape) => !brokenRule(value, shape)));
const listOf = (wanted: string, item: Rule) => rule(wanted, (value) => Array.isArray(value) && value.every(item.holds));

const text = matching("a string", /^/);
const callable = rule("a function", (value) => typeof value === "function");
const list = rule("a list", Array.isArray);
const record = rule("an object", isJsonObject);
const flag = rule("true or false", (value) => typeof value === "boolean");
const json = rule("an object that JSON can hold", (value) => isJsonObject(value) && Boolean(JSON.stringify(value)));

const TEXT_PART = { type: oneOf("text"), text };
const parts = listOf("a list of parts", like("", TEXT_PART, { type: oneOf("image"), mediaType: text, data: text }));
const replyParts = listOf(
  "",
  like("", { type: oneOf("text", "thinking"), text }, { type: oneOf("tool_call"), id: text, name: text, input: json }),
);
const message = like(
  "",
  { role: oneOf("user"), content: parts },
  { role: oneOf("tool"), callId: text, name: text, content: parts, isError: flag },
  { role: oneOf("assistant"), content: replyParts, origin: record, usage: record, stopReason: text },
);
const effect = like(
  "",
  { kind: oneOf("read", "write"), path: text },
  { kind: oneOf("run"), command: text, cwd: optional(text) },
  { kind: oneOf("network"), host: text },
  { kind: oneOf("unknown") },
);

export const DECLARATION: Shape = {
  tools: optional(list),
  commands: optional(list),
  shortcuts: optional(list),
  providers: optional(list),
  hooks: optional(record),
};
export const TOOL: Shape = {
  name: matching("1 to 64 letters, digits, _ or -", /^[\w-]{1,64}$/),
  description: text,
  parameters: like("the schema of an object, such as Type.Object({})", { type: oneOf("object") }),
  execute: callable,
  effects: optional(callable),
  runsAlone: optional(callable),
  preview: optional(callable),
  view: optional(callable),
  loggedDetails: optional(listOf("a list of names", text)),
};
export const COMMAND: Shape = {
  name: matching("one word", /^\/?[a-z0-9][\w:-]{0,63}$/i),
  help: text,
  argument: optional(text),
  run: callable,
};
export const SHORTCUT: Shape = { key: text, help: text, run: callable };
export const HANDLER: Shape = { handler: callable };
export const EFFECTS: Shape = { effects: listOf("a list such as [{ kind: 'read', path }]", effect) };
export const VIEW: Shape = { title: optional(text), body: optional(text), language: optional(text) };
export const REPLY: Shape = { text: optional(text), prompt: optional(text) };
export const OUTPUT: Shape = {
  content: rule("a string, or a list of text and image parts", (value) => text.holds(value) || parts.holds(value)),
  isError: optional(flag),
  details: optional(json),
};

const ADVICE: Shape = {
  say: optional(text),
  stop: optional(
    like("{ outcome, reason }, with the outcome failed, stuck, limit, budget or aborted", {
      outcome: oneOf("failed", "stuck", "limit", "budget", "aborted"),
      reason: text,
    }),
  ),
};

/** What each hook may answer. The answer of `afterTurn` is not read. */
export const ANSWERS: Record<HookName, Shape | undefined> = {
  beforeTurn: ADVICE,
  beforeRequest: { ...ADVICE, messages: optional(listOf("a list of messages like those it was given", message)) },
  onRequestError: {
    action: oneOf("retry", "compact", "fallback", "fail"),
    delayMs: optional(rule("a number", Number.isFinite)),
    target: optional(text),
    reason: optional(text),
  },
  beforeToolCall: { block: optional(matching("the reason, as a string", /\S/)), input: optional(json) },
  afterToolResult: OUTPUT,
  afterStep: ADVICE,
  afterTurn: undefined,
};

function brokenRule(value: Record<string, unknown>, shape: Shape): [string, Rule] | undefined {
  return Object.entries(shape).find(([key, { holds }]) => !holds(value[key]));
}

const shown = (value: unknown) => inspect(value, { depth: 0, maxStringLength: 40, maxArrayLength: 3, compact: true });

/** Throws what is wrong with `value`, if anything. */
export function requireShape(what: string, value: unknown, shape: Shape): asserts value is Record<string, unknown> {
  if (!isJsonObject(value))
    throw new Error(`${what} must be { ${Object.keys(shape).join(", ")} }, not ${shown(value)}.`);
  const [key, broken] = brokenRule(value, shape) ?? [];
  if (key) throw new Error(`${what}: ${key} must be ${broken?.wanted}, not ${shown(value[key])}.`);
}

/** Also refuses any other key, where a misspelt one would otherwise do nothing in silence. */
export function requireExactly(what: string, value: unknown, shape: Shape): void {
  requireShape(what, value, shape);
  const stray = Object.keys(value).find((key) => !Object.hasOwn(shape, key));
  if (stray) throw new Error(`${what} has "${stray}", but takes only ${Object.keys(shape).join(", ")}.`);
}

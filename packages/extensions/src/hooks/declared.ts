// Reads the `hooks` of a config or of one of Claude Code's settings files.
import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type Json } from "@pi2/ai";
import { didYouMean } from "@pi2/ai/text";
import { plainKey } from "../skills/fields.ts";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"] as const;
export type HookEvent = (typeof EVENTS)[number];

/** Claude Code's other events that could be taken for a misspelling of one of these. */
const LOOK_ALIKES = /^(Setup|Subagent|SessionEnd|StopFailure|PostToolBatch|UserPromptExpansion|(Pre|Post)Compact)/;
const OTHER_TYPES = ["prompt", "agent", "http", "mcp_tool"];
const KEYS = "matcher hooks type command args if timeout async asyncrewake unconfined description".split(" ");
const DEFAULT_SECONDS = 600;
/** The user is waiting for their prompt to be sent. */
const PROMPT_SECONDS = 30;

export interface ShellHook {
  event: HookEvent;
  /** For a tool's name, or for how a session has started. Without one, the hook always runs. */
  matcher?: string;
  /** A rule such as `Bash(git *)` that a call must match too. */
  condition?: string;
  command: string;
  /** With these, `command` is a program, and no shell reads it. */
  args?: string[];
  seconds: number;
  /** Nothing waits for it, or reads its answer. */
  background: boolean;
  unconfined: boolean;
}

/** A mistake costs only the hook that it is in. */
export function readHooks(declared: Json | undefined) {
  const [hooks, unused, problems] = [[] as ShellHook[], new Set<string>(), [] as string[]];
  if (declared && !isJsonObject(declared)) problems.push("hooks must give a list for each event, such as PreToolUse");
  for (const [name, groups] of Object.entries(isJsonObject(declared) ? declared : {})) {
    const event = EVENTS.find((each) => plainKey(each) === plainKey(name));
    if (!event) {
      const hint = LOOK_ALIKES.test(name) ? "" : didYouMean(name, EVENTS);
      if (hint) problems.push(`hooks.${name} is no event.${hint}`);
      else unused.add(`hooks on ${name}`);
      continue;
    }
    for (const group of listOf(groups).map(byPlainKey)) {
      // One hook may stand for a group of one.
      for (const hook of group.hooks === undefined ? [group] : listOf(group.hooks).map(byPlainKey)) {
        try {
          const type = String(hook.type ?? "command")
            .trim()
            .toLowerCase();
          if (OTHER_TYPES.includes(type)) unused.add(`hooks of the type ${type}`);
          else if (type !== "command") throw new Error(`has the type ${type}, where it should have command`);
          else hooks.push(shellHook(event, group.matcher, hook));
          for (const key of type === "command" ? Object.keys({ ...group, ...hook }) : [])
            if (!KEYS.includes(key)) unused.add(`the key ${key} of a hook`);
        } catch (error) {
          problems.push(`a hook on ${event} ${messageOf(error)}`);
        }
      }
    }
  }
  return { hooks, unused: [...unused], problems };
}

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : value ? [value] : []);

function byPlainKey(value: Json): Record<string, Json | undefined> {
  if (!isJsonObject(value)) return { command: value };
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [plainKey(key), item]));
}

function shellHook(event: HookEvent, given: Json | undefined, hook: Record<string, Json | undefined>): ShellHook {
  const { command, args, timeout, async, asyncrewake, unconfined } = hook;
  if (typeof command !== "string" || !command.trim()) throw new Error("needs a command, as text");
  const seconds = Number(timeout ?? (event === "UserPromptSubmit" ? PROMPT_SECONDS : DEFAULT_SECONDS));
  if (!(seconds > 0)) throw new Error("needs a timeout that is a number of seconds");
  const matcher = event === "Stop" || event === "UserPromptSubmit" ? "" : listOf(given).join("|").trim();
  try {
    matchingName({ matcher }, [""]);
  } catch {
    throw new Error(`has the matcher ${matcher}, which is not a regular expression`);
  }
  const isSet = (flag: Json | undefined) => /^(true|yes)$/i.test(String(flag));
  return {
    event,
    matcher,
    condition: hook.if ? String(hook.if) : undefined,
    command,
    args: Array.isArray(args) ? args.map(String) : undefined,
    seconds,
    background: isSet(async) || isSet(asyncrewake),
    unconfined: isSet(unconfined),
  };
}

/** The first of `names` that the hook is for. Plain words are whole names, and anything else is a regular expression. */
export function matchingName({ matcher }: Pick<ShellHook, "matcher">, names: readonly string[]): string | undefined {
  if (!matcher || matcher === "*") return names[0];
  if (!/^[\w\s,|-]+$/.test(matcher)) return names.find((name) => new RegExp(matcher).test(name));
  const wanted = matcher.toLowerCase().split(/\s*[,|]\s*/);
  return names.find((name) => wanted.includes(name.toLowerCase()));
}

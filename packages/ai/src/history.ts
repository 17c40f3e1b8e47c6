import type { ModelInfo, ModelRequest, ToolSpec } from "./contract.ts";
import { MAX_DEPTH, nestsDeeperThan } from "./depth.ts";
import { memoized } from "./memoized.ts";
import {
  type AssistantMessage,
  type ContentPart,
  callsOf,
  type Message,
  type ReplyPart,
  type ToolResult,
} from "./messages.ts";
import { ProviderError } from "./provider-error.ts";

export interface HistoryRules {
  /** The call ids that the service accepts. Any other becomes nine alphanumerics, which suits every wire. */
  callId: RegExp;
  /** Its signatures hold only while all that came before them is unchanged. */
  bindsThinking?: boolean;
}

const NO_RESULT = "This call has no result; it may or may not have run.";
const NO_IMAGES = "[An image is left out here: this model cannot see images.]";

/** The cached input and output of the last rewrite of a conversation's history. */
interface HistoryCache {
  under: string;
  sources: readonly Message[];
  history: Message[];
  usedIds: Set<string>;
}

const rewritten = new WeakMap<readonly Message[], HistoryCache>();

/**
 * Rewrites any history into one that every service accepts: it starts and ends with the user's side, each call
 * is followed by exactly one result, ids are unique, nothing is blank, and signatures go only to their origin.
 * Each message depends only on those before it, so a longer history extends a shorter one and caches hit.
 * For a list that has only grown since the last call, only the new messages are rewritten; so change none in place.
 */
export function portableHistory(request: ModelRequest, target: ModelInfo, rules: HistoryRules): Message[] {
  const { messages } = request;
  const { provider, wire, model, images } = target;
  const under = JSON.stringify([
    provider,
    wire,
    model,
    images,
    `${rules.callId}`,
    rules.bindsThinking && request.epochStart,
  ]);
  const last = rewritten.get(messages);
  const { sources, history, usedIds }: Omit<HistoryCache, "under"> =
    last?.under === under && goesOn(messages, last.sources) ? last : { sources: [], history: [], usedIds: new Set() };

  for (let index = sources.length; index < messages.length; index++) {
    const message = messages[index];
    if (message?.role === "user") {
      const content = portableContent(message.content, target);
      if (content.length > 0) history.push({ role: "user", content });
    } else if (message?.role === "assistant" && message.stopReason !== "aborted") {
      const stale = rules.bindsThinking && index < (request.epochStart ?? 0);
      const content = portableReply(message.content, !stale && sameOrigin(message, target));
      if (content.every((part) => part.type === "thinking")) continue;
      history.push(...usersTurn(history));
      const results = resultsAfter(messages, index);
      const reply = { ...message, content };
      history.push(reply);
      for (const call of callsOf(reply)) {
        const at = results.findIndex((result) => result.callId === call.id);
        const [result] = at < 0 ? [] : results.splice(at, 1);
        call.id = uniqueId(call.id, rules.callId, usedIds);
        const output = portableContent(result?.content ?? [{ type: "text", text: NO_RESULT }], target);
        if (output.length === 0) output.push({ type: "text", text: "(no output)" });
        history.push({
          role: "tool",
          callId: call.id,
          name: call.name,
          content: output,
          isError: result?.isError ?? true,
        });
      }
    }
  }
  rewritten.set(messages, { under, sources: [...messages], history, usedIds });
  return history.concat(usersTurn(history));
}

/** A result that has come late changes what was written for its call. */
function goesOn(messages: readonly Message[], sources: readonly Message[]): boolean {
  return (
    sources.every((source, index) => source === messages[index]) &&
    resultsAfter(messages, sources.length - 1).length === 0
  );
}

function usersTurn(history: Message[]): Message[] {
  const last = history.at(-1);
  return last && last.role !== "assistant" ? [] : [{ role: "user", content: [{ type: "text", text: "Continue." }] }];
}

const isTooDeep = memoized(({ parameters }: ToolSpec) => nestsDeeperThan(MAX_DEPTH, parameters));

/** In a fixed order, so that the order of registration cannot break a cached prefix. Refuses a schema too deep to walk. */
export function sortedTools(tools: readonly ToolSpec[] = []): ToolSpec[] {
  const deep = tools.find(isTooDeep);
  if (deep)
    throw new ProviderError(
      "other",
      `The schema of the tool ${deep.name} is nested more than ${MAX_DEPTH} levels deep.`,
    );
  return tools.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

function sameOrigin({ origin }: AssistantMessage, target: ModelInfo): boolean {
  return origin.provider === target.provider && origin.wire === target.wire && origin.model === target.model;
}

function resultsAfter(messages: readonly Message[], index: number): ToolResult[] {
  const results: ToolResult[] = [];
  for (let next = index + 1; next < messages.length; next++) {
    const message = messages[next];
    if (message?.role === "assistant") break;
    if (message?.role === "tool") results.push(message);
  }
  return results;
}

function portableContent(content: readonly ContentPart[], target: ModelInfo): ContentPart[] {
  return content.flatMap((part): ContentPart | [] => {
    if (part.type === "image") return target.images ? part : { type: "text", text: NO_IMAGES };
    return /\S/.test(part.text) ? { type: "text", text: part.text.toWellFormed() } : [];
  });
}

function portableReply(content: readonly ReplyPart[], own: boolean): ReplyPart[] {
  return content.flatMap((part): ReplyPart | [] => {
    const replay = own ? part.replay : undefined;
    if (part.type === "thinking") return own ? part : [];
    if (part.type === "text")
      return /\S/.test(part.text) || replay ? { ...part, text: part.text.toWellFormed(), replay } : [];
    return { ...part, replay, name: part.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed" };
  });
}

function uniqueId(id: string, accepted: RegExp, used: Set<string>): string {
  let unique = id;
  for (let salt = used.size; !accepted.test(unique) || used.has(unique); salt++) {
    unique = process
      .getBuiltinModule("node:crypto")
      .createHash("sha256")
      .update(`${salt} ${id}`)
      .digest("hex")
      .slice(0, 9);
  }
  used.add(unique);
  return unique;
}

import { callsOf, type Message, textOf, type UserMessage } from "@pi2/ai";
import { opensTurn } from "../conversation.ts";
import type { HookContext } from "../hooks.ts";
import { checkInput, toolNamed } from "../input.ts";
import { clipToTokens, estimateTokens } from "../tokens.ts";

/**
 * Replaces the compacted messages. Only `summary` is written by a model, so the other fields cannot be dropped by one.
 */
export type Recap = {
  summary: string;
  /** Of the messages that no summary covers. The next summary takes them in. */
  excerpts?: string[];
  /** The user's earlier requests, oldest first. */
  requests: string[];
  read: string[];
  changed: string[];
};

const NAMESPACE = "pi2.recap";
const VERSION = 1;
/** Stored sessions identify a recap by this text, so it must not change. */
const OPENING = "[Earlier messages were replaced by this recap to save room.]";
/** Of the window, for each of the three lists. */
const LIST_SHARE = 0.04;

export function isRecap(message: Message): boolean {
  const [first] = message.content;
  return (
    message.role === "user" && message.injected === true && first?.type === "text" && first.text.startsWith(OPENING)
  );
}

/** The last recap, with the requests and files of `gone` added. */
export async function nextRecap(context: HookContext, gone: readonly Message[], window: number): Promise<Recap> {
  const { custom, messages } = context.conversation;
  const last = messages.some(isRecap)
    ? (custom.findLast(({ namespace, version }) => namespace === NAMESPACE && version === VERSION)?.data as Recap)
    : undefined;
  const { summary = "", excerpts, requests = [], read = [], changed = [] } = structuredClone(last) ?? {};
  const tokens = window * LIST_SHARE;
  requests.push(...gone.filter(opensTurn).map((message) => clipToTokens(textOf(message), tokens / 2)));

  const failed = new Set(gone.flatMap((message) => (message.role === "tool" && message.isError ? message.callId : [])));
  for (const call of gone.flatMap((message) => (message.role === "assistant" ? callsOf(message) : []))) {
    const tool = failed.has(call.id) ? undefined : toolNamed(context.setup.tools ?? [], call.name);
    const effects =
      tool &&
      (await checkInput(tool, call.input)
        .then((input) => tool.effects?.(input))
        .catch(() => []));
    for (const effect of effects ?? []) {
      if (effect.kind === "write") changed.push(effect.path);
      else if (effect.kind === "read" && !effect.tree) read.push(effect.path);
    }
  }
  // The first request is usually the task, and later ones only amend it.
  const [first, ...later] = requests;
  return {
    summary,
    ...(excerpts && { excerpts }),
    requests: first ? [first, ...newest(later, tokens / 2)] : [],
    read: newest(read, tokens),
    changed: newest(changed, tokens),
  };
}

/** Logs the recap, so that the next one can build on it, and words it for the model. */
export async function recapMessage(context: HookContext, recap: Recap): Promise<UserMessage> {
  await context.record({ type: "custom", namespace: NAMESPACE, version: VERSION, data: recap });
  const sections = [
    ["Earlier requests", recap.requests.join("\n---\n")],
    ["Summary", recap.summary],
    [
      "Excerpts of steps that have no summary (look at the files to see where things stand)",
      recap.excerpts?.join("\n"),
    ],
    ["Files read", recap.read.join("\n")],
    ["Files changed", recap.changed.join("\n")],
  ];
  const text = [OPENING, ...sections.flatMap(([title, body]) => (body ? `## ${title}\n${body}` : []))].join("\n\n");
  return { role: "user", content: [{ type: "text", text }], injected: true };
}

/** As many of the last distinct items as fit. */
function newest(items: string[], tokens: number): string[] {
  let left = tokens;
  const fitting = [...new Set(items.toReversed())].filter((item) => {
    left -= estimateTokens(item);
    return left >= 0;
  });
  return fitting.reverse();
}

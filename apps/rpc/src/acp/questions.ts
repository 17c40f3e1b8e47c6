// A session's questions, put to the editor. Whatever is not a plain yes is a no.

import { randomUUID } from "node:crypto";
import {
  type AgentContext,
  CreateElicitationResponse,
  type PermissionOption,
  type ToolCall,
  type ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import type { EventOf } from "@pi2/client";
import { oneLine, rulesText } from "@pi2/client";
import type { Command } from "@pi2/sdk";
import { verbatim } from "./content.ts";
import { diffContent } from "./tool-calls.ts";
import type { Updates } from "./updates.ts";

/** Resolves to the id of the option that the user chose, if any. */
export type Ask = (toolCall: ToolCallUpdate, options: PermissionOption[]) => Promise<string | undefined>;

const KINDS = { confined: "allow_always", outside: "allow_once" } as const;

export async function askPermission(
  event: EventOf<"permission_request">,
  updates: Updates,
  ask: Ask,
): Promise<Command> {
  const { permission_id, prompt, rules = [], options: further = [], diff, running } = event;
  // A command that is already running has its output for content, which would replace the question.
  const call = running ? undefined : updates.callOf(event);
  const always = { optionId: "always", name: `Always allow ${rulesText(event)}`, kind: "allow_always" } as const;
  const options: PermissionOption[] = [
    { optionId: "yes", name: "Allow", kind: "allow_once" },
    ...(rules.length > 0 ? [always] : []),
    ...further.map(({ decision, label }) => ({ optionId: decision, name: label, kind: KINDS[decision] })),
    { optionId: "no", name: "Refuse", kind: "reject_once" },
  ];
  const content = [...verbatim(prompt), ...(diff ? diffContent(diff, call?.effects ?? []) : [])];
  const chosen = await (call
    ? ask({ ...call.shown, status: "pending", content }, options)
    : askWithoutCall({ title: event.tool, rawInput: event.input, content }, options, updates, ask));
  const decision = (["yes", "always", "confined", "outside"] as const).find((each) => each === chosen) ?? "no";
  if (call && decision !== "no")
    updates.change({ toolCallId: call.shown.toolCallId, status: "in_progress", content: [] });
  return { type: "permission", permission_id, decision };
}

/** Every editor can show a permission request, so other questions take that form too. `typed` takes any text. */
export async function askQuestion(
  event: EventOf<"question">,
  updates: Updates,
  ask: Ask,
  typed?: () => Promise<Command>,
): Promise<Command> {
  const { question_id, prompt } = event;
  const needsText = event.free_text && event.options.length === 0;
  if (needsText && typed) return typed();
  const options = needsText ? [""] : event.options;
  const offered = options.map(
    (name, index): PermissionOption => ({
      optionId: String(index),
      name: needsText ? "Leave it empty, since this editor takes no typed answer" : name,
      kind: name === "no" ? "reject_once" : "allow_once",
    }),
  );
  if (typed) offered.push({ optionId: "typed", name: "Something else", kind: "allow_once" });
  if (!options.includes("no")) offered.push({ optionId: "none", name: "None of these", kind: "reject_once" });
  const title = oneLine(prompt);
  const chosen = await askWithoutCall(
    { title, content: title === prompt ? [] : verbatim(prompt) },
    offered,
    updates,
    ask,
  );
  if (typed && chosen === "typed") return typed();
  return { type: "answer", question_id, choice: options[Number(chosen)] };
}

/** For an editor that shows forms. */
export async function askForText(
  { question_id, prompt: message }: EventOf<"question">,
  editor: AgentContext,
  sessionId: string,
  signal: AbortSignal,
): Promise<Command> {
  const requestedSchema = { type: "object", properties: { answer: { type: "string", title: "Answer" } } } as const;
  const response = await editor
    .request(
      "elicitation/create",
      { mode: "form", sessionId, message, requestedSchema },
      { cancellationSignal: signal, stopWaitingOnCancel: true },
    )
    .catch(() => undefined);
  const accepted = response && !signal.aborted && CreateElicitationResponse.isAccept(response);
  return { type: "answer", question_id, choice: accepted ? String(response.content?.answer ?? "") : undefined };
}

/** ACP can ask only about a tool call, so any other question gets a placeholder call. */
async function askWithoutCall(
  shown: Pick<ToolCall, "title" | "content" | "rawInput">,
  options: PermissionOption[],
  updates: Updates,
  ask: Ask,
) {
  const toolCall = { toolCallId: randomUUID(), kind: "other", status: "pending", ...shown } as const;
  updates.send({ sessionUpdate: "tool_call", ...toolCall });
  const chosen = await ask(toolCall, options);
  updates.change({ toolCallId: toolCall.toolCallId, status: chosen === undefined ? "failed" : "completed" });
  return chosen;
}

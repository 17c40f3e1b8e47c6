import { randomUUID } from "node:crypto";
import type { SessionUpdate, ToolCall, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { type EventOf, oneLine, remarkOn } from "@pi2/client";
import type { SessionEvent } from "@pi2/sdk";
import { textBlock, verbatim } from "./content.ts";
import { describeCall, type Effect, resultContent } from "./tool-calls.ts";

/** An update replaces a call's content, so live output is sent as its tail, and no more often than this. */
const OUTPUT_EVERY_MS = 100;
const OUTPUT_CHARS = 8000;

interface OpenCall {
  shown: ToolCall;
  start: EventOf<"tool_start">;
  effects: Effect[];
  output: string;
  timer?: NodeJS.Timeout;
}

/** Turns the events of one session into ACP's updates. */
export class Updates {
  /** The effects of calls that are about to start, by their ids. */
  readonly planned: Map<string, Effect[]> = new Map();
  readonly send: (update: SessionUpdate) => void;
  readonly #takesNotices: boolean;
  readonly #calls = new Map<string, OpenCall>();
  /** Some servers number the calls of each reply from 1, and an editor would take those for one call. */
  readonly #usedIds = new Set<string>();
  #messageId: string = randomUUID();

  constructor(send: (update: SessionUpdate) => void, { takesNotices }: { takesNotices: boolean }) {
    this.send = send;
    this.#takesNotices = takesNotices;
  }

  event(event: SessionEvent): void {
    const [title, severity = "info"] = noticeOf(event) ?? [];
    if (title && this.#takesNotices) this.send({ sessionUpdate: "notice", severity, title });
    else if (title) this.quote(title);
    else if (event.type === "step_start") this.#messageId = randomUUID();
    else if (event.type === "delta") this.#delta(event);
    else if (event.type === "tool_start") this.#start(event);
    else if (event.type === "tool_update") this.#output(event);
    else if (event.type === "tool_end") this.#end(event);
    else if (event.type === "checklist") {
      const entries = event.steps.map(({ step, status }) => ({ content: step, status, priority: "medium" as const }));
      this.send({ sessionUpdate: "plan", entries });
    }
  }

  /** The running call that a permission request is about. */
  callOf({ tool, input }: EventOf<"permission_request">): OpenCall | undefined {
    return [...this.#calls.values()].findLast(({ start }) => start.name === tool && start.input === input);
  }

  /** Sends pi2's own text as a separate message. */
  say(text: string): void {
    this.send({ sessionUpdate: "agent_message_chunk", content: textBlock(text), messageId: randomUUID() });
  }

  /** Sets a remark apart from the model's text. */
  quote(text: string | undefined): void {
    if (text) this.say(`\n\n> ${text.replaceAll("\n", "\n> ")}\n\n`);
  }

  change(update: ToolCallUpdate): void {
    this.send({ sessionUpdate: "tool_call_update", ...update });
  }

  /** Ends the calls that have no result, as in a session that was killed. */
  abandonCalls(): void {
    for (const { start } of this.#calls.values())
      this.#end({ ...start, type: "tool_end", is_error: true, ms: 0, content: "Interrupted.", view: undefined });
  }

  #delta({ kind, text, agent_id }: EventOf<"delta">): void {
    if (agent_id !== undefined || kind === "tool_input") return;
    const sessionUpdate = kind === "text" ? "agent_message_chunk" : "agent_thought_chunk";
    this.send({ sessionUpdate, content: textBlock(text), messageId: `${this.#messageId}-${kind}` });
  }

  #start(start: EventOf<"tool_start">): void {
    const effects = this.planned.get(start.id) ?? [];
    this.planned.delete(start.id);
    const toolCallId = this.#usedIds.has(start.id) ? `${start.id}#${this.#usedIds.size}` : start.id;
    this.#usedIds.add(toolCallId);
    const shown = { toolCallId, ...describeCall(start, effects) };
    this.#calls.set(start.id, { shown, start, effects, output: "" });
    this.send({ sessionUpdate: "tool_call", status: "in_progress", ...shown });
  }

  #output({ id, text }: EventOf<"tool_update">): void {
    const call = this.#calls.get(id);
    if (!call) return;
    call.output = (call.output + text).slice(-OUTPUT_CHARS);
    call.timer ??= setTimeout(() => {
      call.timer = undefined;
      this.change({ toolCallId: call.shown.toolCallId, content: verbatim(call.output.toWellFormed()) });
    }, OUTPUT_EVERY_MS);
  }

  #end(end: EventOf<"tool_end">): void {
    const call = this.#calls.get(end.id);
    if (!call) return;
    this.#calls.delete(end.id);
    clearTimeout(call.timer);
    this.change({
      toolCallId: call.shown.toolCallId,
      status: end.is_error ? "failed" : "completed",
      title: end.view?.title && oneLine(end.view.title),
      content: resultContent(end, call.effects),
    });
  }
}

function noticeOf(event: SessionEvent): ReturnType<typeof remarkOn> {
  if (event.type === "sign_in") return [`To sign in, open <${event.url}>`, "info"];
  // ACP cannot take text back.
  if (event.type === "discard") return ["The reply above broke off, and does not count.", "warning"];
  if (event.type === "progress" && event.done === event.total) return [`Downloaded ${event.label}.`, "info"];
  // The editor itself shows a cancellation.
  return event.type === "turn_complete" && event.outcome === "aborted" ? undefined : remarkOn(event);
}

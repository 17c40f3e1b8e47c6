// A session as a trajectory in Harbor's Agent Trajectory Interchange Format.
import { createHash } from "node:crypto";
import { type AssistantMessage, type ContentPart, callsOf, type ToolResult, textOf, type UserMessage } from "@pi2/ai";
import { type Ending, isSoundImage, type Line } from "../format.ts";
import { costOfReplies, metricsOf, modelName, type Spent, totalsOf } from "./atif-metrics.ts";
import type { Log } from "./logs.ts";

export interface TrajectoryOptions {
  /** Of the program that is named as the agent. */
  version?: string;
  /** Stores an image, and returns its path from the trajectory's folder. Without it, images are only mentioned. */
  saveImage?(name: string, bytes: Uint8Array): string;
}

type Content = string | object[];

interface Result {
  source_call_id?: string;
  content?: Content;
  subagent_trajectory_ref?: { trajectory_id: string }[];
  extra?: object;
}

interface Step {
  timestamp?: string;
  source: "system" | "user" | "agent";
  message: Content;
  tool_calls?: { tool_call_id: string; function_name: string; arguments: object }[];
  observation?: { results: Result[] };
  [field: string]: unknown;
}

const NOTES =
  "The steps are the session's current branch. final_metrics counts every request, also those that have no step: " +
  "failed requests, summaries, and other branches.";

/** In pieces, since a long session does not fit in one string. */
export function* atif(log: Log, options: TrajectoryOptions, rootId = log.id): Generator<string> {
  const { steps, model, tools } = new Steps(log, options);
  const head = {
    schema_version: "ATIF-v1.8",
    session_id: rootId,
    trajectory_id: log.id,
    agent: { name: "pi2", version: options.version ?? "unknown", model_name: model, tool_definitions: tools },
    notes: log.id === rootId ? NOTES : undefined,
    final_metrics: { ...totalsOf(log.spend), total_steps: steps.length },
  };
  yield `${json(head).slice(0, -1)},"steps":[`;
  for (const [index, step] of steps.entries()) yield `${index ? "," : ""}\n${json({ step_id: index + 1, ...step })}`;
  for (const [index, child] of log.children.entries()) {
    yield index ? ",\n" : '\n],"subagent_trajectories":[\n';
    yield* atif(child, options, rootId);
  }
  yield log.id === rootId ? "\n]}\n" : "\n]}";
}

/** Harbor's parser refuses half a surrogate pair, and a terminal would act on the controls that JSON leaves as they are. */
function json(value: object): string {
  return JSON.stringify(value).replace(/\\\\|\\ud[89a-f]\w\w|[\x7f-\x9f]/g, (found) => {
    if (found.length === 1) return `\\u00${found.charCodeAt(0).toString(16)}`;
    return found.length === 2 ? found : "\uFFFD";
  });
}

class Steps {
  readonly steps: Step[] = [];
  /** The first that was used. */
  model?: string;
  readonly #options: TrajectoryOptions;
  readonly #spent: Map<Line, Spent>;
  readonly #tools = new Map<string, object>();
  /** The sub-agents that no step refers to yet, oldest first. */
  #unplaced: Log[];
  /** The latest reply, whose calls the next results answer. */
  #reply?: Step;
  #system?: string;
  #reasoning?: string;

  constructor({ branch, children }: Log, options: TrajectoryOptions) {
    this.#options = options;
    this.#spent = costOfReplies(branch.filter((line) => typeof line !== "number"));
    this.#unplaced = children;
    for (const line of branch) {
      if (typeof line === "number") this.#note(undefined, `Line ${line} of the session is damaged.`);
      else this.#add(line);
    }
    this.#placeChildren(() => true);
    if (this.steps.length === 0) this.#note(undefined, "This branch of the session has no messages.");
  }

  get tools(): object[] | undefined {
    return this.#tools.size > 0 ? [...this.#tools.values()] : undefined;
  }

  #add(line: Line): void {
    const { time } = line;
    if (line.type === "setting") {
      for (const { name, description, parameters } of line.tools ?? [])
        this.#tools.set(name, { type: "function", function: { name, description, parameters } });
      if (line.reasoning !== undefined) this.#reasoning = line.reasoning ?? undefined;
      if (line.model) this.model ??= modelName(line.model);
      if (line.system && line.system !== this.#system) this.#addSystemPrompt(time, line.system);
    } else if (line.type === "compaction") {
      const isSummary = line.method === "summarised";
      const kept = line.messages.filter((message) => message.role === "user" && message.injected);
      this.#note(time, `The context was compacted here (${line.method}).`, {
        observation: isSummary ? { results: [{ content: kept.map(textOf).join("\n\n") }] } : undefined,
        extra: { context_management: { type: "compaction", ...(isSummary && { boundary: "replace" }) } },
      });
    } else if (line.type === "ending") {
      this.#placeChildren(({ created }) => created <= time);
      this.#addEnding(line);
    } else if (line.type === "message" || line.type === "goal_message") {
      const { message } = line;
      if (message.role !== "tool") this.#placeChildren(({ created }) => created < time);
      if (message.role === "tool") this.#addResult(time, message);
      else if (message.role === "assistant") this.#addReply(time, message, this.#spent.get(line));
      else this.#addPrompt(time, message);
    }
  }

  #addPrompt(time: string, { content, injected, generated, steering }: UserMessage): void {
    const extra = generated || steering ? { generated, steering } : undefined;
    this.#push(time, { source: injected ? "system" : "user", message: this.#content(content), extra });
  }

  /** The log has it after the prompt that it is first sent with. */
  #addSystemPrompt(time: string, message: string): void {
    const at = this.#system === undefined && !this.#reply ? 0 : this.steps.length;
    this.steps.splice(at, 0, { timestamp: this.steps[at]?.timestamp ?? isoTime(time), source: "system", message });
    this.#system = message;
  }

  #addReply(time: string, message: AssistantMessage, spent: Spent | undefined): void {
    const thinking = message.content.flatMap((part) => (part.type === "thinking" && part.text) || []);
    const calls = callsOf(message).map(({ id, name, input, problem }) => ({
      tool_call_id: id,
      function_name: name,
      arguments: input,
      extra: problem === undefined ? undefined : { problem },
    }));
    this.model ??= modelName(message.origin);
    this.#reply = this.#push(time, {
      source: "agent",
      model_name: modelName(message.origin),
      reasoning_effort: this.#reasoning,
      message: textOf(message),
      reasoning_content: thinking.join("\n\n") || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
      metrics: metricsOf(spent ?? { usage: message.usage, cost: null }),
      llm_call_count: 1,
      extra: { stop_reason: message.stopReason },
    });
  }

  /** ATIF keeps a result in the step of its call. */
  #addResult(time: string, { callId, name, content, isError }: ToolResult): void {
    const result = { content: this.#content(content), extra: isError ? { is_error: true } : undefined };
    const calls = this.#reply?.tool_calls ?? [];
    const call = calls.find(({ tool_call_id }) => tool_call_id === callId);
    if (!this.#reply || !call) {
      this.#note(time, `The result of a call of ${name} that is lost.`, { observation: { results: [result] } });
      return;
    }

    // Calls run side by side, and a log does not name its call, but a sub-agent's prompt begins with the call's task.
    this.#reply.observation ??= { results: [] };
    const { results } = this.#reply.observation;
    const later = calls.slice(results.length + 1);
    const asked = (one: typeof call, { prompt }: Log) =>
      Object.values(one.arguments).some((task) => typeof task === "string" && prompt.startsWith(`${task}\n\n`));
    const begun = this.#unplaced.filter(({ created }) => created <= time);
    const own = begun.find((child) => asked(call, child));
    const children = own ? [own] : begun.filter((child) => !later.some((other) => asked(other, child)));
    results.push({ source_call_id: callId, ...result, subagent_trajectory_ref: this.#take(children) });
  }

  /** A turn that ended with an answer needs no step. */
  #addEnding(ending: Ending & { time: string }): void {
    const { of, outcome, reason, time } = ending;
    if (of === "turn" && outcome === "done") return;
    const extra = { of, outcome, ...(ending.of === "goal" && { report: ending.report, diff: ending.diff }) };
    this.#note(time, `The ${of} ended: ${outcome}.${reason ? ` ${reason}` : ""}`, { extra });
  }

  /** Those that no call began, such as a goal's agents in their checkouts. */
  #placeChildren(isDue: (child: Log) => boolean): void {
    const children = this.#unplaced.filter(isDue);
    if (children.length === 0) return;
    const observation = { results: [{ subagent_trajectory_ref: this.#take(children) }] };
    this.#note(children[0]?.created, "pi2 gave work to agents with a context of their own.", { observation });
  }

  #take(children: Log[]): Result["subagent_trajectory_ref"] {
    this.#unplaced = this.#unplaced.filter((child) => !children.includes(child));
    return children.length > 0 ? children.map(({ id }) => ({ trajectory_id: id })) : undefined;
  }

  #content(parts: ContentPart[]): Content {
    const { saveImage } = this.#options;
    const converted = parts.map((part) => {
      if (part.type !== "image") return { type: "text", text: part.text };
      if (!isSoundImage(part)) return { type: "text", text: "(a damaged image)" };
      // Harbor's validator takes a `data:` address for a missing file.
      if (!saveImage) return { type: "text", text: "(an image, which only an export to a file keeps)" };
      const bytes = Buffer.from(part.data, "base64");
      const name = `${createHash("sha256").update(bytes).digest("hex").slice(0, 16)}.${part.mediaType.split("/")[1]}`;
      return { type: "image", source: { media_type: part.mediaType, path: saveImage(name, bytes) } };
    });
    return converted.some(({ source }) => source) ? converted : converted.map(({ text }) => text).join("\n");
  }

  #note(time: string | undefined, message: string, more: Partial<Step> = {}): void {
    this.#push(time, { source: "system", message, ...more });
  }

  #push(time: string | undefined, fields: Step): Step {
    const step = { timestamp: isoTime(time), ...fields };
    this.steps.push(step);
    return step;
  }
}

const isoTime = (time = "") => new Date(time).toJSON() ?? undefined;

// How an editor is shown a call. All of it comes from the call's effects and its tool's view, never from its name.
import type { ToolCall, ToolCallContent, ToolKind } from "@agentclientprotocol/sdk";
import { callSubject, type EventOf, oneLine } from "@pi2/client";
import type { Session } from "@pi2/sdk";
import { textBlock, verbatim } from "./content.ts";

type Tool = Session["state"]["tools"][number];
export type Effect = Awaited<ReturnType<Required<Tool>["effects"]>>[number];

/** A call is of the first kind that any of its effects has. */
const KINDS: [ToolKind, (effect: Effect) => boolean | undefined][] = [
  ["execute", ({ kind }) => kind === "run"],
  ["edit", ({ kind }) => kind === "write"],
  ["fetch", ({ kind }) => kind === "network"],
  ["search", (effect) => effect.kind === "read" && effect.tree],
  ["read", ({ kind }) => kind === "read"],
];

export function describeCall(
  { name, input, view }: EventOf<"tool_start">,
  effects: Effect[],
): Omit<ToolCall, "toolCallId"> {
  const [command] = effects.flatMap((effect) => (effect.kind === "run" ? effect.command : []));
  return {
    title: oneLine(view?.title ?? command ?? `${name} ${callSubject(input)}`),
    name,
    kind: KINDS.find(([, matches]) => effects.some(matches))?.[0] ?? "other",
    locations: effects.flatMap((effect) =>
      "path" in effect && !("tree" in effect && effect.tree) ? { path: effect.path } : [],
    ),
    rawInput: input,
  };
}

export function resultContent(
  { content, details, view, is_error }: EventOf<"tool_end">,
  effects: Effect[],
): ToolCallContent[] {
  if (view?.body !== undefined)
    return view.language === "markdown"
      ? [{ type: "content", content: textBlock(view.body) }]
      : verbatim(view.body, view.language);
  const diffs = typeof details?.diff === "string" ? diffContent(details.diff, effects) : [];
  // An error beside a diff is about a change that was made, such as a formatter's complaint.
  return diffs.length > 0 && !is_error ? diffs : [...diffs, ...verbatim(content)];
}

/** ACP has no patches, only an old and a new text, so each hunk of a unified diff becomes such a pair. */
export function diffContent(diff: string, effects: Effect[]): ToolCallContent[] {
  const [path, ...others] = effects.flatMap((effect) => (effect.kind === "write" ? effect.path : []));
  const [, ...hunks] = `\n${diff}`.split("\n@@ ");
  if (path === undefined || others.length > 0 || hunks.length === 0) return verbatim(diff, "diff");
  return hunks.map((hunk) => {
    const [header = "", ...lines] = hunk.split("\n");
    const side = (mark: string) =>
      lines.map((line) => (line[0] === " " || line[0] === mark ? `${line.slice(1)}\n` : "")).join("");
    return { type: "diff", path, oldText: header.startsWith("-0,0 ") ? null : side("-"), newText: side("+") };
  });
}

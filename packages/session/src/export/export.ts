import type { Message } from "@pi2/ai";
import { titleOf } from "../digest.ts";
import { type Ending, isSoundImage } from "../format.ts";
import type { Tree } from "../tree.ts";
import { atif, type TrajectoryOptions } from "./atif.ts";
import { html } from "./html.ts";
import { readLog } from "./logs.ts";
import { markdown } from "./markdown.ts";

export type ExportFormat = "markdown" | "html" | "atif";

export async function exportPieces(
  { tree, id, path }: { tree: Tree; id: string; path: string },
  format: ExportFormat,
  options: TrajectoryOptions,
): Promise<Iterable<string>> {
  if (format === "atif") return atif(await readLog(tree, id, path), options);
  return exportBranch(tree, { markdown, html }[format]);
}

/** Every message of the current branch, also those that a compaction replaced, one entry at a time. */
function* exportBranch(tree: Tree, renderer: Renderer): Generator<string> {
  const branch = tree.pathTo(tree.tip);
  yield renderer.start(title(tree));
  for (const node of branch) {
    const line = node.type === "spend" || node.type === "custom" ? null : tree.line(node);
    if (line === undefined) yield renderer.note(`Line ${node.number} of the session is damaged.`);
    else if (line?.type === "compaction") yield renderer.note(`The context was compacted here (${line.method}).`);
    else if (line?.type === "ending") yield endingText(line, renderer);
    else if (line?.type === "message" || line?.type === "goal_message") {
      const { message, time } = line;
      const speaker = message.role === "tool" ? undefined : { name: speakerOf(message), time };
      yield renderer.message(message.role, speaker, blocksOf(message));
    }
  }
  yield renderer.end;
}

/** A turn that ended with an answer needs no note. */
function endingText(ending: Ending & { time: string }, renderer: Renderer): string {
  const { of, outcome, reason, time } = ending;
  const text = printable(`The ${of} ended: ${outcome}.${reason ? ` ${reason}` : ""}`);
  if (ending.of !== "goal") return outcome === "done" ? "" : renderer.note(text);
  const { report, diff } = ending;
  const files = report.changed.map(({ path, change }) => `${change} ${path}`).join("\n");
  const blocks = [
    { label: `Files${report.branch ? ` on the branch ${report.branch}` : ""}`, code: printable(files), open: true },
    { label: diff?.truncated ? "The start of the diff" : "Diff", code: printable(diff?.patch ?? "") },
  ];
  return renderer.message("user", { name: "pi2", time }, [{ text }, ...blocks.filter(({ code }) => code)]);
}

function title(tree: Tree): string {
  const naming = tree.nodes.findLast((node) => node.type === "name");
  const named = naming && tree.line(naming);
  if (named?.type === "name" && named.name) return named.name;
  const first = tree.pathTo(tree.tip).find((node) => tree.opener(node));
  const opener = first && tree.opener(first);
  return (opener && titleOf(opener.message)) || "pi2 session";
}

function speakerOf(message: Exclude<Message, { role: "tool" }>): string {
  if (message.role === "user") return message.injected || message.generated ? "pi2" : "User";
  return `Assistant (${message.origin.model}${message.stopReason === "aborted" ? ", interrupted" : ""})`;
}

function blocksOf(message: Message): Block[] {
  return message.content.flatMap((part): Block | [] => {
    if (part.type === "image") {
      return isSoundImage(part)
        ? { image: `data:${part.mediaType};base64,${part.data}` }
        : { text: "(a damaged image)" };
    }
    if (part.type === "tool_call") return { label: `Call: ${part.name}`, code: inputText(part.input), open: true };
    const text = printable(part.text);
    if (message.role === "tool")
      return { label: `${message.isError ? "Error" : "Result"}: ${message.name}`, code: text };
    if (!text.trim()) return [];
    return part.type === "thinking" ? { label: "Thinking", code: text } : { text };
  });
}

/** Commands and file contents read better as they are than as JSON strings. */
function inputText(input: object): string {
  const fields = Object.entries(input).map(([key, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
    return `${key}:${text.includes("\n") ? "\n" : " "}${text}`;
  });
  return printable(fields.join("\n"));
}

/** An export may be printed to a terminal, where control characters would act. */
function printable(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

export type Block =
  | { text: string }
  /** A `data:` address. */
  | { image: string }
  /** Folded where the format can fold, unless `open`. */
  | { label: string; code: string; open?: boolean };

/** Turns the pieces of a log into text. Whatever it is given may hold anything. */
export interface Renderer {
  start(title: string): string;
  message(role: Message["role"], speaker: { name: string; time: string } | undefined, blocks: Block[]): string;
  note(text: string): string;
  end: string;
}

// A tool call in a line. It goes by the shape of the input and the result, so it fits any tool.
import { oneLine, shownRule } from "@pi2/ai/text";
import type { PermissionQuestion, SessionEvent } from "@pi2/sdk";
import { counted, duration } from "./figures.ts";
import { changedLines } from "./patch.ts";

export type EventOf<Type extends SessionEvent["type"]> = Extract<SessionEvent, { type: Type }>;

export interface ResultSummary {
  /** Such as `exit 1`, `+3 −1` or `12 lines`. It may be empty. */
  outcome: string;
  /** The line that says what went wrong, or else empty. */
  error: string;
  /** Empty for a quick call, and for a replayed one, which has no time. */
  time: string;
  /** The call has ended, but its command goes on as a job. */
  running: boolean;
}

const ANSWER_CHARS = 30;
const SHORT_SENTENCE = /^[A-Z][\w ]{1,38}(?=\.(\s|$))/;

/** The argument that says most about a call: its command, pattern or path, or else the first. */
export function callSubject(input: Record<string, unknown>): string {
  const subject = input.command ?? input.pattern ?? input.path ?? Object.values(input)[0] ?? "";
  return [subject]
    .flat()
    .map((part) => (typeof part === "string" ? part : JSON.stringify(part)))
    .join(" ");
}

/** Pass `isCommand` for a replayed call of a shell, whose result has no details to show that. */
export function summariseResult(
  end: EventOf<"tool_end">,
  isCommand = "exitCode" in (end.details ?? {}),
): ResultSummary {
  const text = end.is_error ? end.content.trim() : "";
  const running = end.details?.running === true;
  return {
    outcome: outcomeOf(end, isCommand),
    // A command's output ends with how it failed; any other error starts with that.
    error: isCommand ? text.slice(text.lastIndexOf("\n") + 1) : text,
    time: !running && end.ms >= (isCommand ? 1 : 1000) ? duration(end.ms) : "",
    running,
  };
}

function outcomeOf({ name, details = {}, is_error, content, view }: EventOf<"tool_end">, isCommand: boolean): string {
  const { exitCode, signal, timedOut, job, running } = details;
  if (running) return name === "job" ? "was still running" : `goes on as job ${job}`;
  if (exitCode !== undefined) return timedOut ? "timed out" : String(signal ?? `exit ${exitCode}`);
  const diff = view?.language === "diff" ? view.body : details.diff;
  if (typeof diff === "string" && diff) {
    const { added, removed } = changedLines(diff);
    return `+${added} −${removed}`;
  }
  if (is_error || view || isCommand) return "";
  if (name === "ask_user") return content.startsWith("[No answer.") ? "no answer" : oneLine(content, ANSWER_CHARS);
  const lines = content.trimEnd().split("\n").length;
  // "1 line" would read as one match where the line says that there is none.
  return (lines === 1 && SHORT_SENTENCE.exec(content)?.[0]) || counted(lines, "line");
}

/** What "always" would allow. A rule for just the command in question does not repeat it. */
export function rulesText({ rules = [], input: { command } }: Pick<PermissionQuestion, "rules" | "input">): string {
  const unquoted = (text: string) => text.replace(/['"\\]/g, "").trim();
  const isJustThis = (rule: string) =>
    typeof command === "string" && !/(?<!\\)\*/.test(rule) && unquoted(rule) === `bash(${unquoted(command)})`;
  return rules.map((rule) => (isJustThis(rule) ? "this exact command" : shownRule(rule))).join(" and ");
}

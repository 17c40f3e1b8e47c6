import { oneLine } from "@pi2/ai/text";
import { callSubject, type EventOf, footer, remarkOn, summariseResult } from "@pi2/client/events";
import { EscapeFilter, type SessionEvent, stripEscapes } from "@pi2/sdk";
import { jsonLine } from "@pi2/sdk/protocol";
import type { Output } from "./output.ts";

export type Printer = (event: SessionEvent) => void;

const STEP_MARKS = { pending: "[ ]", in_progress: "[>]", completed: "[x]" };

export function jsonPrinter(output: Output): Printer {
  return (event) => output.out(jsonLine(event));
}

/** The model's text on stdout, and all else on stderr. */
export function textPrinter(
  output: Output,
  { footers, keepsJobs }: { footers: boolean; keepsJobs?: boolean },
): Printer {
  const printText = process.stdout.isTTY ? streamedText(output) : wholeReplies(output);
  const showProgress = progressBar(output);
  const refused = new Set<string>();
  const jobs = new Map<number, string>();

  return (event) => {
    // Of a sub-agent or a worker, only the calls are shown.
    if (!event.agent_id) printText(event);
    const [remark, severity] = remarkOn(event) ?? [];
    if (remark) output.note(remark, severity === "warning" ? "yellow" : "dim");
    switch (event.type) {
      case "tool_start":
        return output.note(
          `${event.agent_id ? `  [${oneLine(event.agent_id, 16)}] ` : ""}› ${oneLine(event.view?.title ?? `${event.name} ${callSubject(event.input)}`)}`.trimEnd(),
          "dim",
        );
      case "tool_denied":
        refused.add(event.id);
        return output.note(
          `  Refused: ${event.reason}${event.remedy ? ` To allow it: ${event.remedy}` : ""}`,
          "yellow",
        );
      case "tool_end":
        if (event.is_error && !refused.delete(event.id))
          output.note(`  ✗ ${event.name}: ${oneLine(summariseResult(event).error)}`, "dim");
        return;
      case "job_start":
        jobs.set(event.job_id, event.command);
        return output.note(`  Running as job ${event.job_id}.`, "dim");
      case "job_end":
        return void jobs.delete(event.job_id);
      case "checklist":
        return void event.steps.forEach(({ step, status }) => {
          output.note(`  ${STEP_MARKS[status]} ${step}`, status === "in_progress" ? undefined : "dim");
        });
      case "progress":
        return showProgress(event);
      case "sign_in":
        return void import("./browser.ts").then(({ visit }) => output.note(visit(event.url, event.code)));
      case "error":
        return output.problem(event.message);
      case "turn_complete":
        for (const [id, command] of footers && !keepsJobs ? jobs : [])
          output.note(`Job ${id} is still running, and ends when pi2 does: ${oneLine(command)}`, "dim");
        if (footers && event.usage.input + event.usage.output > 0) output.note(footer(event), "dim");
    }
  };
}

/** Redraws one line on a terminal; a log gets a line for each tenth. */
function progressBar(output: Output) {
  let shown = "";
  return ({ label, done, total }: EventOf<"progress">) => {
    const share = Math.min(1, done / total || 0);
    const bar = "█".repeat(Math.floor(share * 20)).padEnd(20, "░");
    const text = `${bar} ${Math.floor(share * 100)}% of ${Math.ceil(total / 1e6)} MB ${oneLine(label, 40)}`;
    const step = process.stderr.isTTY ? text : `${label} ${Math.floor(share * 10)}`;
    if (step !== shown) output.note(text, "dim", process.stderr.isTTY && share < 1 ? "\r" : "\n");
    shown = step;
  };
}

function streamedText(output: Output): Printer {
  let filter = new EscapeFilter();
  let last = "\n";
  const write = (text: string) => {
    output.out(text);
    last = text.at(-1) ?? last;
  };
  return (event) => {
    if (event.type === "delta" && event.kind === "text") write(filter.push(event.text));
    if (event.type !== "message" && event.type !== "discard") return;
    write(filter.end());
    if (last !== "\n") write("\n");
    filter = new EscapeFilter();
  };
}

/** A pipe cannot take text back, so it gets a reply only once that has arrived whole. */
function wholeReplies(output: Output): Printer {
  return (event) => {
    if (event.type !== "message" || event.role !== "assistant" || !event.text.trim()) return;
    const text = stripEscapes(event.text);
    output.out(text.endsWith("\n") ? text : `${text}\n`);
  };
}

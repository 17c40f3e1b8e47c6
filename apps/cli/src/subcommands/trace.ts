import { dollars, oneLine, tokens } from "@pi2/client";
import { stripEscapes } from "@pi2/sdk";
import { readTrace, type Trace, type TracedSpan } from "@pi2/sdk/manage";
import type { SubcommandContext, SubcommandResult } from "./run.ts";

/** A call that took this much longer than its tool ran was waiting, as for an approval. */
const WAITING_MS = 200;

/** A row for each span: how long it took, when, and what it was. The words come last, so they need no alignment. */
function waterfall({ trace_id, session_id, spans }: Trace, columns: number): string {
  const began = Date.parse(spans[0]?.start ?? "");
  const startOf = (span: TracedSpan) => Date.parse(span.start) - began;
  const total = spans.reduce((most, span) => Math.max(most, startOf(span) + (span.duration_ms ?? 0)), 1);
  const width = Math.min(40, Math.max(8, Math.floor(columns / 5)));
  const cell = (ms: number) => Math.min(width, Math.max(0, Math.round((ms / total) * width)));

  function bar(span: TracedSpan): string {
    const start = startOf(span);
    const from = Math.min(width - 1, cell(start));
    const length = Math.max(1, cell(span.duration_ms === null ? total : start + span.duration_ms) - from);
    const silent = Math.min(length - 1, Math.max(0, cell(start + (firstTokenMs(span) ?? 0)) - from));
    const fill = span.status === "mark" ? "◆" : span.status === "unfinished" ? "┄" : "█";
    return (" ".repeat(from) + "░".repeat(silent) + fill.repeat(length - silent)).padEnd(width);
  }

  const rows = inTreeOrder(spans).map(({ span, depth }) => {
    const took = span.duration_ms === null || span.status === "mark" ? "" : duration(span.duration_ms);
    const head = `${took.padStart(8)} │${bar(span)}│ ${"  ".repeat(depth)}`;
    return head + oneLine(describe(span), Math.max(24, columns - head.length));
  });
  const when = new Date(began).toLocaleString("sv");
  return [`Trace ${trace_id}, ${when}`, `Session ${session_id}`, "", ...rows].join("\n");
}

/** A span whose parent's lines are lost goes under the first. */
function inTreeOrder([root, ...rest]: TracedSpan[]): { span: TracedSpan; depth: number }[] {
  if (!root) return [];
  const top: TracedSpan[] = [];
  const children = new Map<string | null, TracedSpan[]>([[root.span_id, top]]);
  for (const span of rest) {
    (children.get(span.parent_span_id) ?? top).push(span);
    children.set(span.span_id, []);
  }
  const walk = (span: TracedSpan, depth: number): { span: TracedSpan; depth: number }[] => [
    { span, depth },
    ...(children.get(span.span_id) ?? []).flatMap((child) => walk(child, depth + 1)),
  ];
  return walk(root, 0);
}

/** What matters most comes first, since the row is cut to the terminal. */
function describe(span: TracedSpan): string {
  const { name, status, error, attributes, duration_ms } = span;
  const figure = (key: string) => (typeof attributes[key] === "number" ? attributes[key] : undefined);
  const shown = (value: number | undefined, text: (value: number) => string) => value !== undefined && text(value);
  const ran = figure("pi2.run_ms");
  const cost = figure("pi2.cost_usd");
  const facts = [
    [name.replace(/^(invoke_agent|invoke_workflow|execute_tool) /, ""), attributes["pi2.task"]]
      .filter(Boolean)
      .join(" "),
    status === "error" ? `✗ ${attributes["error.type"]}` : status !== "ok" && status !== "mark" && status,
    shown(firstTokenMs(span), (ms) => `first token ${duration(ms)}`),
    shown(figure("pi2.checks"), (all) => `${figure("pi2.checks_passing")} of ${all} checks pass`),
    shown(figure("gen_ai.usage.input_tokens"), (input) => {
      const usage = `↑${tokens(input)} ↓${tokens(figure("gen_ai.usage.output_tokens") ?? 0)}`;
      return cost === undefined ? usage : `${usage} ${dollars(cost)}`;
    }),
    ran !== undefined && (duration_ms ?? 0) - ran > WAITING_MS && `ran ${duration(ran)}`,
    shown(figure("pi2.delay_ms"), (ms) => `after ${duration(ms)}`),
    shown(
      figure("pi2.tokens_before"),
      (before) => `${tokens(before)} → ${tokens(figure("pi2.tokens_after") ?? 0)} tok`,
    ),
    ...["pi2.method", "pi2.target", "pi2.why"].map((key) => attributes[key]),
    oneLine(subjectOf(span), error ? 40 : 200),
    error,
  ];
  // One by one, since an unfinished escape sequence would swallow what follows it.
  return facts.flatMap((fact) => (fact ? stripEscapes(String(fact)) : [])).join(" · ");
}

/** The prompt of a turn, or the input of a call. */
function subjectOf({ attributes }: TracedSpan): string {
  const prompt = attributes["gen_ai.input.messages"] as { parts?: { content?: string }[] }[] | undefined;
  const input = attributes["gen_ai.tool.call.arguments"] ?? prompt?.[0]?.parts?.[0]?.content ?? "";
  const values = typeof input === "object" ? Object.values(input).flat() : [input];
  return values.filter((value) => typeof value === "string").join(" ");
}

function firstTokenMs({ attributes }: TracedSpan): number | undefined {
  const seconds = attributes["gen_ai.response.time_to_first_chunk"];
  return typeof seconds === "number" ? seconds * 1000 : undefined;
}

function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 100_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 6_000_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

export async function showTrace({ setup, argument, output }: SubcommandContext): Promise<SubcommandResult> {
  const trace = readTrace(await setup(), argument);
  if (trace.damaged > 0)
    output.note(`${trace.file} is damaged: ${trace.damaged} of this trace's lines could not be read.`, "yellow");
  return { text: waterfall(trace, process.stdout.columns || 160), data: trace };
}

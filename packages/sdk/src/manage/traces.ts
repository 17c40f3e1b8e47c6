import { messageOf } from "@pi2/agent-core/internal";
import type { JsonObject } from "@pi2/ai";
import { UsageError } from "@pi2/ai/text";
import type { Setup } from "../setup/setup.ts";
import { dayFiles, type SpanStatus, type TraceLine, traceFolder } from "../traces/format.ts";
import { type Found, TraceFile } from "../traces/trace-file.ts";

export interface TracedSpan {
  span_id: string;
  parent_span_id: string | null;
  name: string;
  start: string;
  /** Null if it has no end: it is still running, or its process was killed. */
  duration_ms: number | null;
  status: SpanStatus | "unfinished" | "mark";
  error?: string;
  attributes: JsonObject;
}

export interface Trace {
  trace_id: string;
  session_id: string;
  file: string;
  /** How many of its lines could not be read. */
  damaged: number;
  /** In the order in which they began. The first holds all the others. */
  spans: TracedSpan[];
}

/** So that a short name for a session is not taken for the start of some trace's id. */
const SHORTEST_PREFIX = 4;

/** The latest trace of the session `id`, or whose own id starts so; without one, the latest of this project. */
export function readTrace(setup: Setup, id = ""): Trace {
  const folder = traceFolder(setup);
  const wanted = ({ trace_id, session_id, attributes }: TraceLine) =>
    id
      ? session_id === id || (id.length >= SHORTEST_PREFIX && trace_id.startsWith(id.toLowerCase()))
      : attributes["pi2.project"] === setup.places.root;
  let trace: Trace | undefined;
  const newer = new Set<string>();
  try {
    for (const day of dayFiles(folder)) trace ??= latestIn(day, wanted, (path) => newer.add(path));
  } catch (error) {
    throw new UsageError(`Cannot read the traces in ${folder}: ${messageOf(error)}.`);
  }
  // Whose that trace is cannot be told, so only one that was asked for by its own id is sure to be the right one.
  const [unreadable] = id && trace?.trace_id.startsWith(id.toLowerCase()) ? [] : newer;
  if (unreadable)
    throw new UsageError(
      `${unreadable} has a later trace from a newer pi2. Use that pi2, or give an earlier trace's id.`,
    );
  if (trace) return trace;
  throw new UsageError(
    id
      ? `${folder} has no trace of "${id}". Give a session's id, or at least ${SHORTEST_PREFIX} characters from the start of a trace's.`
      : `${setup.places.root} has no trace in ${folder}. Run pi2 with --trace, or set trace.enabled in the config.`,
  );
}

function latestIn(
  path: string,
  wanted: (root: TraceLine) => boolean,
  onNewer: (path: string) => void,
): Trace | undefined {
  const file = new TraceFile(path);
  try {
    for (const { at, line, newer } of file.backwards('"parent_span_id":null')) {
      if (newer) onNewer(path);
      if (line?.event !== "start" || line.parent_span_id !== null || !wanted(line)) continue;
      const { trace_id, session_id } = line;
      return { trace_id, session_id, file: path, ...gather(line, file.forwards(`"trace_id":"${trace_id}"`, at)) };
    }
  } finally {
    file.close();
  }
}

function gather(root: TraceLine, found: Iterable<Found>): Pick<Trace, "damaged" | "spans"> {
  const spans = new Map<string, TracedSpan>();
  let damaged = 0;
  for (const { line } of found) {
    if (!line) damaged++;
    if (line?.trace_id !== root.trace_id) continue;
    const { span_id, parent_span_id, name, event, time, error, duration_ms = 0 } = line;
    const begun = spans.get(span_id);
    spans.set(span_id, {
      span_id,
      parent_span_id,
      name,
      start: begun?.start ?? new Date(Date.parse(time) - duration_ms).toISOString(),
      duration_ms: event === "start" ? null : duration_ms,
      status: event === "mark" ? "mark" : (line.status ?? "unfinished"),
      error,
      attributes: { ...begun?.attributes, ...line.attributes },
    });
    if (event === "end" && span_id === root.span_id) break;
  }
  return { damaged, spans: [...spans.values()] };
}

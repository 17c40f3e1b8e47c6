import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "@pi2/ai";
import type { Setup } from "../setup/setup.ts";

export type SpanStatus = "ok" | "error" | "aborted";

/** Fields and attributes can be added within a version. */
export const TRACE_VERSION = 1;

/** A span has a line for its start and one for its end, so that a killed process still shows what it was doing. */
export interface TraceLine {
  version: typeof TRACE_VERSION;
  time: string;
  /** A mark is something that takes no time. */
  event: "start" | "end" | "mark";
  name: string;
  trace_id: string;
  span_id: string;
  parent_span_id: string | null;
  session_id: string;
  duration_ms?: number;
  status?: SpanStatus;
  error?: string;
  attributes: JsonObject;
}

export const traceFolder = ({ config, places }: Setup) => config.trace?.dir ?? join(places.data, "traces");

export const errorFolder = ({ places }: Setup) => join(places.data, "logs");

/** The paths of a folder's `<prefix>YYYY-MM-DD.jsonl` files, newest first. Like the writer, it passes links by. */
export function dayFiles(folder: string, prefix = ""): string[] {
  const named = new RegExp(`^${prefix}[\\d-]{10}\\.jsonl$`);
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const days = entries.filter((entry) => entry.isFile() && named.test(entry.name));
  return days
    .map(({ name }) => join(folder, name))
    .sort()
    .reverse();
}

/** `YYYY-MM-DD`, in local time. */
export function dayOf(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
